"""Says what one edit inside a function does: a new check, argument or call, or a changed number."""

import re
from typing import NamedTuple

from commitwright.changes.secrets.expressions import STRING
from commitwright.changes.words import words
from commitwright.engine.draft.definitions import NAME, definition
from commitwright.engine.draft.edits import Edit, Swap
from commitwright.engine.draft.settings import verb_for_value
from commitwright.patterns import lazy_regex

_RESERVED = """
and any array as async await bool break case catch char const continue def elif else err except false for func function
if in instanceof int is isinstance len length let nil none not null object or redacted return self size_t sizeof str
string switch this throw true try typeof undefined unsigned var void while import new make super
type_checking
"""
_KEYWORDS = frozenset(_RESERVED.split())
_MIN_NAME_CHARS = 3
_MAX_STATEMENT_LINES = 6
_NEARBY_TOKENS = 12
_PATH = rf"{NAME}(?:(?:\??\.|->){NAME})*"
_CONDITION = lazy_regex(r"(?:\} *)?(?:else +)?(?:if|elif|unless)\b")
_ABSENCE = rf"if ?\(? ?(?:(?:!|not )({_PATH})|({_PATH}) (?:is None|===? (?:null|undefined|nil|NULL))) ?[):{{]"
_CAST = r"\((?:const |unsigned |struct )*(?:\w+\*+|char|int|long|\w+_t)\)"
_QUALIFIERS = ("const", "static", "volatile")
_STATEMENTS = {
    rf"(?:(?:const|let|var) )?({_PATH})(?: :?= |: )": "change the value of {}",
    rf"(?:await |return )?({_PATH})\(": "change the {} call",
}
_LOGICAL = ("&&", "||", "and", "or")


class Phrase(NamedTuple):
    wording: str
    """With `{}` for each name."""
    names: tuple[str, ...] = ()
    exact: bool = True
    """False if it only hints at what the edit does."""


def describe(edit: Edit) -> Phrase | None:
    phrases = set(map(_of_swap, edit.swaps))
    return (phrases.pop() if len(phrases) == 1 else None) or _of_lines(edit)


def rewritten(edit: Edit) -> Phrase | None:
    """For a statement that is still there in another form. It says less than `describe`."""
    if not (edit.old and edit.new) or edit.size > _MAX_STATEMENT_LINES:
        return None
    for pattern, wording in _STATEMENTS.items():
        old, new = (re.match(pattern, lines[0].strip()) for lines in (edit.old, edit.new))
        if old and new and old[1] == new[1] and is_name(_last(new[1])):
            return Phrase(wording, (_last(new[1]),), exact=False)
    return None


def is_name(word: str) -> bool:
    return len(word) >= _MIN_NAME_CHARS and not is_keyword(word) and not word[0].isdigit()


def is_keyword(word: str) -> bool:
    return word.lower() in _KEYWORDS


def without_strings(line: str) -> str:
    return re.sub(STRING, '""', line)


def calls(lines: list[str]) -> list[str]:
    return list(filter(is_name, re.findall(rf"\b({NAME})\(", "\n".join(lines))))


def _of_swap(swap: Swap) -> Phrase | None:
    if swap.in_string or not (swap.before or swap.after):
        return None
    if swap.old and swap.new:
        return _of_replacement(swap)
    return _of_keyword(swap) or _of_operand(swap) or _of_argument(swap)


def _of_replacement(swap: Swap) -> Phrase | None:
    verb, (key, sign) = verb_for_value("".join(swap.old), "".join(swap.new)), ("", "", *swap.before)[-2:]
    if verb and sign in (":", "=") and is_name(key):
        return Phrase(f"{verb} {{}}", (re.split(r"[^\w$-]", _joined(swap.before[-_NEARBY_TOKENS:-1]))[-1],))
    if (swap.old, swap.new) == ((".",), ("?.",)) and is_name(sign):
        return Phrase("handle missing {}", (sign,))
    return None


def _of_keyword(swap: Swap) -> Phrase | None:
    tokens, following = swap.old or swap.new, re.match(_PATH, _joined(swap.after[:_NEARBY_TOKENS]))
    if tokens == ("await",) and following:
        return Phrase("await {}" if swap.new else "stop awaiting {}", (_last(following[0]),))
    if tokens[0] in _QUALIFIERS and len(tokens) == 1 and not swap.edit.file.path.endswith((".js", ".ts")):
        return Phrase("add {} qualifiers" if swap.new else "remove {} qualifiers", tokens)
    if swap.old and re.fullmatch(_CAST, _joined(tokens)) and swap.edit.file.path.endswith((".c", ".h", ".cpp")):
        return Phrase("remove casts")
    return None


def _of_operand(swap: Swap) -> Phrase | None:
    tokens = swap.old or swap.new
    in_condition = {"if", "elif", "while"} & {*swap.before} and (tokens[0] in _LOGICAL or tokens[-1] in _LOGICAL)
    if not (in_condition and (checked := _checked(_joined(tokens)))):
        return None
    if checked in (*swap.before, *swap.after):
        return Phrase("adjust the {} check", (checked,), exact=False)
    return Phrase("also check {}" if swap.new else "stop checking {}", (checked,))


def _of_argument(swap: Swap) -> Phrase | None:
    tokens, callee = swap.old or swap.new, _open_call(swap.before)
    found = re.match(rf",?\{{?\*{{0,2}}({_PATH})(?![\w.(])", _joined(tokens))
    whole = "," in (tokens[0], tokens[-1]) or swap.before[-1:] + swap.after[:1] == ("(", ")")
    if not (callee and found and whole and is_name(argument := _last(found[1]))):
        return None
    if not _in_signature(swap):
        return Phrase("pass {} to {}" if swap.new else "stop passing {} to {}", (argument, callee))
    if re.match(rf"{NAME} ", found.string[found.start(1) :]):  # a type, which stands before the name
        return None
    return Phrase("add {} parameter to {}" if swap.new else "remove {} parameter from {}", (argument, callee))


def _of_lines(edit: Edit) -> Phrase | None:
    """For whole lines that are added, removed or wrapped in a block."""
    before, after = ([without_strings(line).strip() for line in lines] for lines in (edit.old, edit.new))
    old, new = [line for line in before if line not in after], [line for line in after if line not in before]
    kept = [line for line in after if line in before and re.search(r"\w", line)]
    if any(map(definition, edit.old + edit.new)) or not (old or new):
        return None
    if new and re.match(r"try\b", new[0]) and not old and re.search(r"\b(?:catch|except)\b", " ".join(new)):
        return Phrase("catch errors from {}", (called[0],)) if (called := calls(kept)) else Phrase("catch errors")
    if new and _CONDITION.match(new[0]):
        return _of_condition(old, new, kept)
    if old and not new and _CONDITION.match(old[0]) and (checked := _checked(old[0])):
        return Phrase("remove the {} check", (checked,), exact=False)
    lines = old or new
    one_statement = len(lines) == 1 or (lines[0].endswith(("(", "{", ",")) and len(lines) <= _MAX_STATEMENT_LINES)
    if (old and new) or kept or not one_statement:
        return None
    if (call := re.match(rf"(?:await )?(?:this\.|self\.)?({_PATH})\(", lines[0])) and is_name(_last(call[1])):
        return Phrase("call {}" if new else "remove the {} call", (call[1],), exact=False)
    if len(lines) == 1 and (member := re.fullmatch(rf"({_PATH}),", lines[0])) and is_name(_last(member[1])):
        return Phrase("add {}" if new else "remove {}", (member[1],), exact=False)
    if (key := re.match(rf"({_PATH})(?:: .*,$| = )", lines[0])) and is_name(_last(key[1])):
        return Phrase("set {}" if new else "stop setting {}", (_last(key[1]),), exact=False)
    return None


def _of_condition(old: list[str], new: list[str], kept: list[str]) -> Phrase | None:
    if not (checked := _checked(new[0])):
        return None
    if any(map(_CONDITION.match, old)):
        fresh = _checked(new[0], known=" ".join(old))
        if fresh:
            return Phrase("use {}" if f"{fresh}(" in new[0] else "take {} into account", (fresh,), exact=False)
        return Phrase("adjust the {} check", (checked,), exact=False)
    if not old and (called := calls(kept)):
        return Phrase("check {} before calling {}", (checked, called[0]))
    leaves = not old and re.search(r"\b(?:return|throw|raise|continue|goto)\b", " ".join(new[:3]))
    absent = re.match(_ABSENCE, new[0])
    if leaves and absent and not re.match(r"is|has|should|can|ok|\w+ed$", missing := _last(absent[1] or absent[2])):
        return Phrase("handle missing {}", (missing,))
    if leaves and leaves[0] in ("throw", "raise"):
        return Phrase("validate {}", (checked,), exact=False)
    return Phrase("add a check for {}", (checked,), exact=False)


def _in_signature(swap: Swap) -> bool:
    return len(swap.edit.new) == 1 and (found := definition(swap.edit.new[0])) is not None and found.kind == "function"


def _joined(tokens: tuple[str, ...]) -> str:
    """With a space only between two words."""
    return re.sub(r" (?![\w$])|(?<![\w$]) ", "", " ".join(tokens))


def _last(path: str) -> str:
    return re.split(r"\.|->", path)[-1]


def _open_call(tokens: tuple[str, ...]) -> str:
    """The function among whose arguments the tokens end."""
    depth = 0
    for number in range(len(tokens) - 1, 0, -1):
        depth += (tokens[number] in ")]}") - (tokens[number] in "([{")
        if depth < 0:
            name = tokens[number - 1]
            return name if tokens[number] == "(" and re.fullmatch(NAME, name) and is_name(name) else ""
    return ""


def _checked(condition: str, known: str = "") -> str:
    """The value that a condition is about: of those that it reads, the one with the most words in its name."""
    found, old = [], re.findall(NAME, known)
    for path, called in re.findall(rf"({_PATH})(\(?)", without_strings(condition)):
        parts = re.split(r"\??\.|->", path)
        found += list(filter(is_name, parts[:-1] if called and len(parts) > 1 else parts))[-1:]
    fresh = (part for part in found if part not in old)
    return max(fresh, key=lambda part: (not part[0].isupper(), len(words(part))), default="")
