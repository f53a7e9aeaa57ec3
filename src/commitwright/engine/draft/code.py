"""Subjects for edits inside functions: a new check, argument or call, a changed number, a reworded message."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from commitwright.changes.secrets.expressions import STRING
from commitwright.changes.words import words
from commitwright.engine.draft.definitions import definition
from commitwright.engine.draft.edits import Edit, Swap
from commitwright.engine.draft.outline import IDENTIFIER, Outline, Subject, is_most, label, listed, placed
from commitwright.engine.draft.settings import verb_for_value

_SMALL_LINES = 60
_MAX_NAMED = 2
_MIN_NAME_CHARS = 3
_KEYWORDS = frozenset(
    """and any as async await bool break case catch char const continue def elif else err except false for func function
    if in instanceof int is isinstance len let nil none not null or return self size_t sizeof str string switch this
    throw true try typeof undefined unsigned var void while redacted length""".split()
)
_PATH = r"[A-Za-z_$][\w$]*(?:(?:\??\.|->)[A-Za-z_$][\w$]*)*"
_CONDITION = re.compile(r"\s*(?:\} *)?(?:else +)?(?:if|elif|unless)\b")
_EXIT = re.compile(r"\b(return|throw|raise|continue)\b")
_MESSAGE = re.compile(r"(?i)(error|exception|throw|raise|warn)")


def small_edit(outline: Outline) -> Iterator[Subject]:
    """Sure only if every edit is of the one kind that the subject names."""
    if outline.form != "code" or not outline.swaps or outline.size > _SMALL_LINES:
        return
    described: dict[str, list[Edit]] = {}
    edits = [edit for edit in outline.edits if edit.swaps]
    for edit in edits:
        phrases = {_describe_swap(swap, outline.code) for swap in edit.swaps}
        phrase = phrases.pop() if len(phrases) == 1 else ""
        phrase = phrase or _describe_lines(edit, outline.code)
        if phrase and all(map(outline.quotable, re.findall("\0(.*?)\0", phrase))):
            described.setdefault(phrase.replace("\0", ""), []).append(edit)
    for phrase, found in sorted(described.items(), key=lambda item: -sum(edit.size for edit in item[1])):
        share = sum(edit.size for edit in found) / sum(edit.size for edit in edits)
        sure = outline.focused and is_most(share, 1) and not phrase.startswith(("change", "update the", "check"))
        if 3 * share >= 1:
            named_already = all(edit.place and edit.place in IDENTIFIER.findall(phrase) for edit in found)
            yield from placed(phrase, "" if named_already else outline.where(found), sure)


def _describe_swap(swap: Swap, code: Callable[[str], str]) -> str:
    """What a few swapped tokens in a line do. Names stand between NULs, so that they can be checked."""

    def name(text: str) -> str:
        return code(f"\0{_last(text)}\0")

    if not (swap.before or swap.after):
        return ""
    old, new, before, after = (_joined(tokens) for tokens in swap[:4])
    left, right = _end(rf"({_PATH})$", before), _start(rf"({_PATH})", after)
    callee = _open_call(swap.before)
    if sum(map(swap.before.count, "\"'`")) % 2:
        noun = _MESSAGE.search(" ".join([*swap.edit.above[-1:], before]))
        return f"reword {'a warning' if noun[0].lower() == 'warn' else 'an error message'}" if noun else ""
    if (verb := verb_for_value(old, new)) and (key := _end(r"(\w+)(?::|=)$", before)):
        return f"{verb} {name(key)}"
    if (old, new) == (".", "?.") and left:
        return f"handle missing {name(left)}"
    if "await" in (old, new) and not (old and new) and right:
        return f"{'await' if new else 'stop awaiting'} {name(right)}"
    if "export" in (old, new) and not (old and new) and (found := definition((swap.edit.new or [""])[0])):
        return f"{'export' if new else 'stop exporting'} {name(found.name)}"
    in_condition = bool({"if", "elif", "while"} & {*swap.before})
    if not old and left and not in_condition and (fallback := _start(rf"(?:\?\?|\|\||or )({_PATH})?", new, whole=True)):
        return f"add a fallback for {name(left)}" if fallback else ""
    if in_condition and re.search(r"^(?:&&|\|\||and |or )|(?:&&|\|\|| and| or)$", old or new) and not (old and new):
        if checked := _telling(old or new):
            return f"{'also check' if new else 'stop checking'} {name(checked)}"
    if (
        re.match(r"->|:", new)
        and not old
        and any(map(definition, [*swap.edit.above[-1:], *swap.edit.new]))
        or re.match("->", new)
        and before.endswith(")")
    ):
        return "add type annotations"
    if callee and not (old and new) and "," in ((old or new)[0], (old or new)[-1]):
        argument = _start(r",?\{?\*{0,2}(\w+)", old or new)
        if len(argument) >= _MIN_NAME_CHARS and argument.lower() not in _KEYWORDS and not argument[0].isdigit():
            if any((found := definition(line)) and found.name == callee for line in swap.edit.new):
                return (
                    f"{'add' if new else 'remove'} {name(argument)} parameter {'to' if new else 'from'} {name(callee)}"
                )
            argument = _last(_start(rf",?\{{?\*{{0,2}}({_PATH})", old or new))
            return f"{'pass' if new else 'stop passing'} {name(argument)} to {name(callee)}"
    if not (old and new) and re.fullmatch(r"--\w[\w-]+", "".join(swap.old or swap.new)):
        return f"{'add' if new else 'remove'} {code(chr(0) + ''.join(swap.old or swap.new) + chr(0))} flag"
    return ""


def _describe_lines(edit: Edit, code: Callable[[str], str]) -> str:
    """What whole lines do that are added, removed or wrapped in a block."""

    def name(text: str) -> str:
        return code(f"\0{text}\0")

    before, after = ([re.sub(STRING, '""', line).strip() for line in lines] for lines in (edit.old, edit.new))
    old, new = [line for line in before if line not in after], [line for line in after if line not in before]
    kept = [line for line in after if line in before and IDENTIFIER.search(line)]
    if any(map(definition, edit.old + edit.new)):
        return ""
    if new and re.match(r"try\b", new[0]) and not any("try" in line for line in old):
        called = _calls(kept)
        caught = any(re.search(r"\b(?:catch|except)\b", line) for line in new)
        return "" if not caught else f"catch errors from {name(called[0])}" if called else "catch errors"
    if new and _CONDITION.match(new[0]) and (checked := _telling(new[0])):
        if any(map(_CONDITION.match, old)):
            fresh = _telling(new[0], known=" ".join(old))
            return f"check {name(fresh)}" if fresh else f"change the {name(checked)} check"
        if kept and not old and (called := _calls(kept)):
            return f"check {name(checked)} before calling {name(called[0])}"
        exits = not old and _EXIT.search(" ".join(new[:3]))
        absent = re.fullmatch(
            rf"if ?\(? ?(?:(?:!|not )({_PATH})|({_PATH}) (?:is None|===? (?:null|undefined|nil|NULL))) ?[):{{].*",
            new[0],
        )
        if exits and absent and not re.match(r"is|has|should|can", missing := _last(absent[1] or absent[2])):
            return f"handle missing {name(missing)}"
        if exits and exits[1] in ("throw", "raise"):
            return f"validate {name(checked)}"
        return f"check {name(checked)}"
    if old and not new and _CONDITION.match(old[0]) and (checked := _telling(old[0])):
        return f"remove the {name(checked)} check"
    lines = old or new
    if bool(old) != bool(new) and not kept and (len(lines) == 1 or lines[0].endswith(("(", "{", ","))):
        if call := _start(rf"(?:await )?({_PATH}) ?\(", lines[0]):
            call = ".".join(re.split(r"\??\.|->", call.removeprefix("this.").removeprefix("self."))[-2:])
            return "" if call.lower() in _KEYWORDS else f"call {name(call)}" if new else f"remove the {name(call)} call"
        if key := _start(rf"({_PATH})(?:: .*,$| = )", lines[0]):
            return f"set {name(_last(key))}" if new else f"stop setting {name(_last(key))}"
    return ""


def edited_functions(outline: Outline) -> Iterator[Subject]:
    """For when no rule knows what the edits do: the functions that they are in, and the calls that they bring."""
    if outline.form != "code" or not outline.edits:
        return
    old, new = (
        [re.sub(STRING, '""', line) for edit in outline.edits for line in getattr(edit, side)]
        for side in ("old", "new")
    )
    context = [line for edit in outline.edits for line in edit.above + edit.below]

    def only_in(lines: list[str], others: list[str]) -> list[str]:
        known = {*IDENTIFIER.findall("\n".join(others)), *(found.name for found in map(definition, lines) if found)}
        counts = Counter(call for call in _calls(lines) if call not in known and len(words(call)) > 1)
        return [call for call, _ in counts.most_common() if outline.quotable(call)]

    def holding(call: str, side: str) -> list[Edit]:
        return [edit for edit in outline.edits if any(call in line for line in getattr(edit, side))]

    gained, lost = only_in(new, old + context), only_in(old, new + context)
    places = list(map(outline.code, outline.places[:_MAX_NAMED]))
    in_places = sum(edit.size for edit in outline.edits if edit.place in outline.places[:_MAX_NAMED])
    whole = listed(places) if places and 2 * in_places >= outline.size else ""
    if gained and lost and set(holding(gained[0], "new")) & set(holding(lost[0], "old")):
        text = f"use {outline.code(gained[0])} instead of {outline.code(lost[0])}"
        yield from placed(text, outline.where(holding(gained[0], "new")))
    if len(old) > 2 * len(new) and len(old) - len(new) > _MAX_NAMED:
        if len(lost) == 1:
            yield from placed(f"stop using {outline.code(lost[0])}", outline.where(holding(lost[0], "old")))
        if whole or len(outline.main_files) == 1:
            yield Subject(f"simplify {whole or label(outline.main_files[0])}")
    if gained and outline.size <= _SMALL_LINES and (where := outline.where(holding(gained[0], "new"))):
        yield Subject(f"use {outline.code(gained[0])}{where}")
    if whole:
        yield Subject(f"update {whole}")
    if places:
        yield Subject(f"update {places[0]}" + " and related code" * (len(outline.places) > 1))


def _joined(tokens: tuple[str, ...]) -> str:
    """With a space only between two words."""
    return re.sub(r" (?![\w$])|(?<![\w$]) ", "", " ".join(tokens))


def _start(pattern: str, text: str, whole: bool = False) -> str:
    found = re.match(pattern, text)
    return found[0 if whole else 1] if found else ""


def _end(pattern: str, text: str) -> str:
    found = re.search(pattern, text[-_SMALL_LINES:])
    return found[1] if found else ""


def _last(path: str) -> str:
    return re.split(r"\.|->", path)[-1]


def _open_call(tokens: tuple[str, ...]) -> str:
    """The function whose arguments the tokens end among."""
    depth = 0
    for number in range(len(tokens) - 1, 0, -1):
        depth += (tokens[number] in ")]}") - (tokens[number] in "([{")
        if depth < 0:
            name = tokens[number - 1]
            return name if tokens[number] == "(" and IDENTIFIER.fullmatch(name) and name not in _KEYWORDS else ""
    return ""


def _calls(lines: list[str]) -> list[str]:
    return [call for call in re.findall(r"([A-Za-z_$][\w$]*)\(", "\n".join(lines)) if call.lower() not in _KEYWORDS]


def _telling(condition: str, known: str = "") -> str:
    """The value that a condition is about: of those that it reads, the one with the most words in its name."""
    found = []
    for path, called in re.findall(rf"({_PATH})(\(?)", condition):
        parts = re.split(r"\??\.|->", path)
        parts = parts[:-1] if called else parts
        found += [part for part in parts if len(part) >= _MIN_NAME_CHARS and part.lower() not in _KEYWORDS][-1:]
    fresh = [part for part in found if part not in IDENTIFIER.findall(known) and part not in ("Array", "Object")]
    return max(fresh, key=lambda part: (not part.isupper(), len(words(part))), default="")
