"""Summarises a change in about 150 tokens for a small model, by picking the lines with the most salient words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from commitwright.changes.diff import FileChange
from commitwright.changes.shorten import excerpts
from commitwright.changes.words import words
from commitwright.engine.small_model.analysis import ChangeAnalysis
from commitwright.engine.small_model.salience import salience_of, tokens

_FILES, _KEY_WORDS, _LINE_CHARS = 3, 8, 100
_ENCLOSING_NAMES, _TEST_TITLES, _PATH_CHARS = 2, 6, 60
_KEY_WORD_LENGTHS = range(2, 40)
_MAX_CHARS_READ = 2000
_WORDS_BEFORE_EDIT = 3
_LINE_OVERHEAD = 40
"""Added to a line's length when lines are compared, so that the shortest do not always win."""
_STATUS = {"added": "new ", "deleted": "deleted ", "renamed": "renamed ", "modified": ""}
_IMPORT = re.compile(r"import |from \S+ import |#include |export .* from ")
_FILLER = re.compile(r"^(?:(?:export|const|let|var) )+|\b(?:this|self)\.|\(?https?://\S+|^[\s})\]]+|[\s{(\[,;]+$")
_STOP_WORDS = frozenset(
    ("a", "an", "the", "to", "in", "for", "of", "on", "and", "with", "from", "is", "as", "by", "be")
)
_UNCHANGED_WEIGHT = 0.4
"""Multiplies a word's salience in an unchanged line."""
_REPEAT_WEIGHT = 0.3
"""Multiplies it each time that a chosen line of the same sign has the word."""


def digest(analysis: ChangeAnalysis, budget: int) -> str:
    """`budget` is the room for lines, in characters."""
    enclosing = (
        f"In: {', '.join(list(analysis.enclosing)[:_ENCLOSING_NAMES])[:_LINE_CHARS]}" if analysis.enclosing else ""
    )
    return "\n".join(filter(None, [f"Files: {_files(analysis)}", enclosing, *_best_lines(analysis, budget)]))


def key_words(analysis: ChangeAnalysis) -> list[str]:
    salience = salience_of(analysis)
    ranked = sorted(salience.vocabulary, key=salience.of_token, reverse=True)
    spelling = {name.lower(): name for file in analysis.files for name in re.findall(r"\b[a-z]+[A-Z]\w*", file.hunks)}
    shown = (
        word
        for word in ranked
        if word not in _STOP_WORDS and len(word) in _KEY_WORD_LENGTHS and word in analysis.evidence
    )
    return [spelling.get(word, word) for word, _ in zip(shown, range(_KEY_WORDS), strict=False)]


def _files(analysis: ChangeAnalysis) -> str:
    def name(file: FileChange) -> str:
        return (
            _STATUS[file.status]
            + "/".join(PurePosixPath(file.path).parts[-2 if file is analysis.main else -1 :])[-_PATH_CHARS:]
        )

    rest = sorted(
        analysis.change, key=lambda file: (file.by_tool, file.role != "source", -file.additions - file.deletions)
    )
    named = [analysis.main, *(file for file in rest[:_FILES] if file is not analysis.main)][:_FILES]
    more = len(analysis.change) - len(named)
    return ", ".join(map(name, named)) + f" and {more} more" * bool(more)


def _best_lines(analysis: ChangeAnalysis, budget: int) -> list[str]:
    """Picks lines greedily by salience per character, and returns them in the diff's order."""
    salience, lines = salience_of(analysis), list(dict.fromkeys(_candidate_lines(analysis)))
    words_in = {line: {(line[0], word) for word in (*tokens(line), *words(line))} for line in lines}
    weights = {
        (sign, word): salience.of_token(word) * (_UNCHANGED_WEIGHT if sign == " " else 1)
        for keys in words_in.values()
        for sign, word in keys
    }
    chosen = set()
    while words_in := {line: keys for line, keys in words_in.items() if len(line) < budget and line not in chosen}:
        best = max(
            words_in,
            key=lambda line: sum(map(weights.__getitem__, sorted(words_in[line]))) / (len(line) + _LINE_OVERHEAD),
        )
        chosen.add(best)
        budget -= len(best) + 1
        for key in words_in[best]:
            weights[key] *= _REPEAT_WEIGHT
    return [line for line in lines if line in chosen]


def _candidate_lines(analysis: ChangeAnalysis) -> Iterator[str]:
    """The lines to pick from. Moved lines and imports count only if no other line was edited.

    If source changed too, tests are represented by their titles.
    """
    has_source = bool(analysis.with_role("source"))
    found = []
    for file in analysis.files:
        if not (has_source and file.role == "test"):
            sides = {sign: [line.strip() for line in file.lines(sign)] for sign in "+-"}
            for line, ending in _with_endings(file):
                if line[:1] == " " and len(analysis.change) <= _FILES:
                    found.append((bool(_IMPORT.match(line[1:])), " " + _short(line.strip(), []), line))
                elif line[:1] in sides and tokens(line):
                    text, other = line[1:].strip(), sides["-" if line[0] == "+" else "+"]
                    minor = text in other or bool(_IMPORT.match(text))
                    found.append((minor, line[0] + _short(text, other), line + ending))
    only_minor_edits = all(minor for minor, _, line in found if line[0] != " ")
    yield from filter(
        tokens, _distinguishable([(short, line) for minor, short, line in found if only_minor_edits or not minor])
    )
    yield from (f"Test: {title[:_LINE_CHARS]}" for title in analysis.test_titles[:_TEST_TITLES] if has_source)


def _with_endings(file: FileChange) -> Iterator[tuple[str, str]]:
    """Each line, with a note on its line ending if the change alters that."""
    lines, ending = file.hunks.split("\n"), file.new_line_ending
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if below.startswith("\\"):
            yield line, " (no newline)"
        else:
            yield line, f" ({ending})" if ending and line.startswith("+") else ""


def _distinguishable(lines: list[tuple[str, str]]) -> list[str]:
    """Takes (short, full) pairs. Returns the short form, unless a removed and an added line would then look alike."""
    alike = defaultdict(set)
    for short, line in lines:
        if short[0] != " ":
            for form in (short[1:], " ".join(_parts(line[1:].strip()))):
                alike[form].add(line)
    ambiguous = (
        group
        for group in alike.values()
        if len({line[0] for line in group}) > 1 and len({line[1:] for line in group}) > 1
    )
    literal = excerpts([line for group in ambiguous for line in group], _LINE_CHARS)
    return [literal.get(line, short) for short, line in lines]


def _parts(line: str) -> list[str]:
    return _FILLER.sub("", line[:_MAX_CHARS_READ]).split()


def _short(line: str, other_side: list[str]) -> str:
    """Shortens a line. A long one is shown from just before its first word that the other side of the diff lacks."""
    parts = _parts(line)
    if sum(map(len, parts)) + len(parts) > _LINE_CHARS:
        known = Counter(" ".join(other_side).split())
        parts = parts[
            max(0, next((place for place, part in enumerate(parts) if part not in known), 0) - _WORDS_BEFORE_EDIT) :
        ]
    text = " ".join(parts)
    return text if len(text) <= _LINE_CHARS else text[:_LINE_CHARS].rpartition(" ")[0] or text[:_LINE_CHARS]
