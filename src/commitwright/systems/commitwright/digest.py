"""A change in about a hundred and fifty tokens, for a small model: the lines that hold the likeliest words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from commitwright.changes.diff import FileChange
from commitwright.changes.shorten import excerpts
from commitwright.changes.words import words
from commitwright.systems.draft.ranker import salience_of
from commitwright.systems.draft.salience import tokens
from commitwright.systems.draft.view import View

_FILES, _KEY_WORDS, _LINE_CHARS = 3, 8, 100
_STATUS = {"added": "new ", "deleted": "deleted ", "renamed": "renamed ", "modified": ""}
_IMPORT = re.compile(r"import |from \S+ import |#include |export .* from ")
_FILLER = re.compile(r"^(?:(?:export|const|let|var) )+|\b(?:this|self)\.|\(?https?://\S+|^[\s})\]]+|[\s{(\[,;]+$")
_COMMON = frozenset(("a", "an", "the", "to", "in", "for", "of", "on", "and", "with", "from", "is", "as", "by", "be"))
_UNCHANGED = 0.4
"""What a word is worth in a line that the change leaves as it is."""
_REPEAT = 0.3
"""What a word is worth when a chosen line of the same sign has it already."""


def digest(view: View, budget: int) -> str:
    """`budget` is the room for lines, in characters."""
    places = f"In: {', '.join(list(view.places)[:2])[:_LINE_CHARS]}" if view.places else ""
    return "\n".join(filter(None, [f"Files: {_files(view)}", places, *_chosen(view, budget)]))


def key_words(view: View) -> list[str]:
    salience = salience_of(view)
    ranked = sorted(salience.vocabulary, key=salience.of_token, reverse=True)
    spelling = {name.lower(): name for file in view.files for name in re.findall(r"\b[a-z]+[A-Z]\w*", file.hunks)}
    shown = (word for word in ranked if word not in _COMMON and 1 < len(word) < 40 and word in view.evidence)
    return [spelling.get(word, word) for word, _ in zip(shown, range(_KEY_WORDS), strict=False)]


def _files(view: View) -> str:
    def name(file: FileChange) -> str:
        return _STATUS[file.status] + "/".join(PurePosixPath(file.path).parts[-2 if file is view.main else -1 :])[-60:]

    rest = sorted(view.change, key=lambda file: (file.by_tool, file.role != "source", -file.additions - file.deletions))
    named = [view.main, *(file for file in rest[:_FILES] if file is not view.main)][:_FILES]
    more = len(view.change) - len(named)
    return ", ".join(map(name, named)) + f" and {more} more" * bool(more)


def _chosen(view: View, budget: int) -> list[str]:
    """Greedily, by what a line adds for its length. They keep the diff's order."""
    salience, lines = salience_of(view), list(dict.fromkeys(_lines(view)))
    held = {line: {(line[0], word) for word in (*tokens(line), *words(line))} for line in lines}
    worth = {
        (sign, word): salience.of_token(word) * (_UNCHANGED if sign == " " else 1)
        for keys in held.values()
        for sign, word in keys
    }
    chosen = set()
    while held := {line: keys for line, keys in held.items() if len(line) < budget and line not in chosen}:
        best = max(held, key=lambda line: sum(map(worth.__getitem__, sorted(held[line]))) / (len(line) + 40))
        chosen.add(best)
        budget -= len(best) + 1
        for key in held[best]:
            worth[key] *= _REPEAT
    return [line for line in lines if line in chosen]


def _lines(view: View) -> Iterator[str]:
    """Beside source, a test is only its title. Moved lines and imports are left out, unless they are all there is."""
    beside_source = bool(view.having("source"))
    found = []
    for file in view.files:
        if not (beside_source and file.role == "test"):
            sides = {sign: [line.strip() for line in file.lines(sign)] for sign in "+-"}
            for line, ending in _with_endings(file):
                if line[:1] == " " and len(view.change) <= _FILES:
                    found.append((True if _IMPORT.match(line[1:]) else None, " " + _short(line.strip(), []), line))
                elif line[:1] in sides and tokens(line):
                    text, other = line[1:].strip(), sides["-" if line[0] == "+" else "+"]
                    minor = text in other or bool(_IMPORT.match(text))
                    found.append((minor, line[0] + _short(text, other), line + ending))
    dull = all(flag is not False for flag, _, _ in found)
    yield from filter(tokens, _told_apart([(short, line) for flag, short, line in found if dull or not flag]))
    yield from (f"Test: {title[:_LINE_CHARS]}" for title in view.titles[:6] if beside_source)


def _with_endings(file: FileChange) -> Iterator[tuple[str, str]]:
    """Each line, and words for how it ends if that is part of the change."""
    lines, ending = file.hunks.split("\n"), file.new_line_ending
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if below.startswith("\\"):
            yield line, " (no newline)"
        else:
            yield line, f" ({ending})" if ending and line.startswith("+") else ""


def _told_apart(lines: list[tuple[str, str]]) -> list[str]:
    """Takes each line's short and full form. The short one serves unless it hides how the two sides differ."""
    alike = defaultdict(set)
    for short, line in lines:
        if short[0] != " ":
            for form in (short[1:], " ".join(_parts(line[1:].strip()))):
                alike[form].add(line)
    hiding = (
        group
        for group in alike.values()
        if len({line[0] for line in group}) > 1 and len({line[1:] for line in group}) > 1
    )
    literal = excerpts([line for group in hiding for line in group], _LINE_CHARS)
    return [literal.get(line, short) for short, line in lines]


def _parts(line: str) -> list[str]:
    return _FILLER.sub("", line[:2000]).split()


def _short(line: str, other_side: list[str]) -> str:
    """A long line starts shortly before its first word that the other side lacks."""
    parts = _parts(line)
    if sum(map(len, parts)) + len(parts) > _LINE_CHARS:
        known = Counter(" ".join(other_side).split())
        parts = parts[max(0, next((place for place, part in enumerate(parts) if part not in known), 0) - 3) :]
    text = " ".join(parts)
    return text if len(text) <= _LINE_CHARS else text[:_LINE_CHARS].rpartition(" ")[0] or text[:_LINE_CHARS]
