"""Reads what the author typed as `--hint`: its text, its trailers, and whether the change is breaking."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from commitwright.changes.secrets import redact
from commitwright.conventions.hedges import DENIAL, doubts, negates, postpones, takes_back
from commitwright.conventions.trailers import BREAKING, COMMIT_ID, ISSUE, URL, announces_breaking
from commitwright.patterns import lazy_regex

# Most runs have no hint, and do not wait for these patterns to be compiled.
_TARGET = rf"(?:(?i:issue |bug |ticket )?{ISSUE}|https?://\S+[/=-]\d+\b(?![\w/#?-]))"
_KEYWORD = r"(?i:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|references)"
_LIST = r"(?:(?:,| and|, and)? {0})*"
_ANY_TARGET = rf"(?:{URL}|{_TARGET}|{COMMIT_ID}(?: \(\".*\"\))?)"
_CLAUSE_START = r"(?:^|(?<=[.,;!?] )|(?<=\())"
_TRAILER_START = (
    r"(?<![\w`'\"-])(?:"
    r"(?P<breaking>(?i:breaking[ -]changes?)(?: ?:| -(?= ))|BREAKING:"
    rf"|{_CLAUSE_START}(?:Breaking:|BREAKING[ -]CHANGES?(?= \w)))(?!{DENIAL})"
    rf"|(?P<closing>{_KEYWORD} {_TARGET}{_LIST.format(_TARGET)}"
    rf"|(?!fix:){_KEYWORD}: {_ANY_TARGET}{_LIST.format(_ANY_TARGET)})"
    r"|(?P<keyed>(?i:(?:[a-z]+-)+by|change-id): *(?=\S)"
    rf"|{_CLAUSE_START}(?:(?:[A-Z][A-Za-z]*-)+(?i:id|on|to|as|url|also|bug)|Cc|CC|DEPRECATED): (?=\S)"
    rf"|{_CLAUSE_START}(?i:link|bug|issue|ticket|jira|see|reverts): (?={_ANY_TARGET}|\d+\b))"
    # As for git, any `Key: value` counts among the last lines.
    r"|(?P<last>(?<=\n)[A-Za-z][\w-]*: .+(?=(?:\n(?:[\w-]+(?:: | #)|BREAKING|[ \t]).*)*\Z)(?:\n[ \t].*)*)"
    r")"
)
_SENTENCE_END = r"(?<!\b[A-Za-z])(?<!\b(?:Dr|Mr|Ms|Jr|St|vs))(?<!\betc)[.!?]"
# A further name in a list has an address, or two words at most. Anything longer is a clause.
_NAME = r"(?:and )?(?:the )?(?:[^<>\n,;]{1,60}<|[^\s,;]+(?: [^\s,;]+)?(?:[,;\n]|[.!?]\s| and |\Z))"
_VALUE_END = rf"(?<=>)(?!(?:[,;]| and) {_NAME})|{_SENTENCE_END}(?=\s|\Z)|(?:; |, (?=[a-z]))(?!{_NAME})|\n(?![ \t])|\Z"
_LEADS_ON = (
    r"(?i)\b(?:a|an|the|this|it|which|that|also|to|as|was|will|would|should|could|can|must|not|never|and|or|\w+ly)\s\Z"
)
_SENTENCE_GAP = lazy_regex(rf"({_SENTENCE_END}) +|\n")
_CALLED_BREAKING = r"(?:^|[,;(] ?|\b(?:is|it['\u2019]s) an? )breaking change(?=[.,;!)]|$| for | because )"
_JOINT = r"(?:[ ,;]+(?:and|-+|[\u2013\u2014]))?[ ,;]*\Z"
_CLAUSE_END = r" *(?:[.,;:!]+ *|-+ |(?=[\n)])|\Z)"

_HEX_ID = r"(?<![\w-])(?:I?[0-9a-f]{12,64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?!\w)"
_SHA1_DIGITS = 40
_ABOUT_SECRETS = r"secret|passw|token|credential|key|bearer|auth(?!or)|webhook"


class Hint(NamedTuple):
    text: str = ""
    """The hint without its trailers. A breaking note that is part of a sentence stays in the text too."""
    trailers: tuple[str, ...] = ()

    @property
    def breaking(self) -> bool:
        return any(map(announces_breaking, self.trailers))


@lru_cache(maxsize=8)
def read_hint(hint: str) -> Hint:
    if not hint:
        return Hint()
    text, trailers, position = "", [], 0
    while found := _next_trailer(hint, position):
        text += hint[position : found.start()]
        trailer, end = _trailer(hint, found)
        trailers.append(trailer)
        text, position = _take_out(text, hint, found, end)
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r" +$", "", text + hint[position:], flags=re.MULTILINE)).strip()
    if not any(map(announces_breaking, trailers)):
        trailers += [
            f"{BREAKING}: {sentence}"
            for sentence in sentences(text)
            if (called := re.search(_CALLED_BREAKING, sentence, re.IGNORECASE))
            and not (_is_open(sentence[: called.start()]) or sentence.endswith("?"))
            and not re.match(f",{DENIAL}", sentence[called.end() :])
        ]
    return Hint(text, tuple(trailers))


def first_sentence(text: str) -> tuple[str, str]:
    """The first sentence or line, and the rest."""
    gap = _SENTENCE_GAP.search(text)
    return (text[: gap.end()].strip(), text[gap.end() :].strip("\n")) if gap else (text, "")


def sentences(text: str) -> list[str]:
    return [line.strip() for line in _SENTENCE_GAP.sub(r"\1\n", text).split("\n") if line.strip()]


def mentions_closing(text: str) -> bool:
    """Whether it has words such as "fixes #22", as a trailer or not."""
    return re.search(rf"\b{_KEYWORD} {_TARGET}", text) is not None


def redact_hint(hint: str, is_commit: Callable[[str], bool]) -> str:
    """Without its secrets, but with the ids of commits and reviews, which look just as random."""
    in_trailers = "\n".join(trailer for trailer in read_hint(hint).trailers if not announces_breaking(trailer))
    ids: dict[str, str] = {}

    def set_aside(found: re.Match[str]) -> str:
        before = hint[: found.start()].rpartition("\n")[2]
        change_id = before.lower().endswith("change-id: ")
        likely = found[0] in in_trailers or len(found[0].removeprefix("I")) == _SHA1_DIGITS
        if not (change_id or (likely and not re.search(_ABOUT_SECRETS, before.lower())) or is_commit(found[0])):
            return found[0]
        # The stand-in is still redacted where it is the value of a password.
        stand_in = f"id{len(ids)}\ue000"
        ids[stand_in] = found[0]
        return stand_in

    redacted = redact(re.sub(_HEX_ID, set_aside, hint))
    return re.sub("id\\d+\ue000", lambda found: ids.get(found[0], found[0]), redacted)


def _next_trailer(hint: str, position: int) -> re.Match[str] | None:
    found = re.compile(_TRAILER_START, re.MULTILINE).finditer(hint, position)
    return next((one for one in found if _is_asserted(hint, one, position)), None)


def _is_asserted(hint: str, found: re.Match[str], position: int) -> bool:
    """`position` is where the trailer before it ended, if there is one."""
    before = hint[: found.start()]
    if negates(before):
        return False
    sentence = re.split(rf"{_SENTENCE_END} +|(?<!:)\n", before[position:])[-1]
    if found["breaking"]:
        return _stands_apart(before, found) or not _is_open(re.split(r"[,;]", sentence)[-1])
    if not found["closing"]:
        return True
    # "Once deployed, close #31" is an order for later, and "when offline it crashed, fixes #31" is a statement.
    is_order = re.match(r"(?i)(?:fix|close|resolve) ", found[0])
    if doubts(sentence) or (is_order and postpones(sentence)):
        return False
    follows_trailer = position > 0 and re.fullmatch(_JOINT, before[position:])
    return bool(follows_trailer or _starts_clause(before, found[0])) and _ends_clause(hint, found.end())


def _is_open(before: str) -> bool:
    """Whether the words make a question, a guess or a condition of what follows them."""
    return doubts(before) or bool(re.match(r"(?i)(?:is|are|was|does|any|if|unless)\b|.*\b(?:whether|think)\b", before))


def _starts_clause(before: str, words: str) -> bool:
    if re.search(r"(?:\A|\n\n|[.,;!?(>\u2013\u2014]| -+)\s*\Z", before):
        return True
    is_marked = before.endswith("\n") or re.match(r"[A-Z]\w+[sdSD]\b", words)
    return bool(is_marked) and not re.search(rf"{_LEADS_ON}|:\s*\Z", before)


def _ends_clause(hint: str, end: int) -> bool:
    joint = re.compile(r"[ ,;]*(?:and )?").match(hint, end)
    if joint and re.compile(_TRAILER_START, re.MULTILINE).match(hint, joint.end()):
        return True
    return bool(re.match(_CLAUSE_END, hint[end:])) and not takes_back(hint[end:])


def _trailer(hint: str, found: re.Match[str]) -> tuple[str, int]:
    """The trailer that starts there, and where it ends in the hint."""
    if found["closing"]:
        return found[0][0].upper() + re.sub(r"(?i) (?:issue|bug|ticket)(?= )", "", found[0][1:], count=1), found.end()
    if found["last"]:
        return found[0], found.end()
    start = end = found.end()
    while (following := _next_trailer(hint, end)) and not _stands_apart(hint[: following.start()], following):
        end = following.end()
    value = hint[start : following.start() if following else None]
    if found["keyed"]:
        is_id = found[0].lower().startswith("change-id")
        value = re.split(rf"[,;] |{_VALUE_END}" if is_id else _VALUE_END, value, maxsplit=1)[0]
    in_brackets = hint.count("(", 0, found.start()) > hint.count(")", 0, found.start())
    if in_brackets and (enclosed := re.match(r"(?:[^()]|\([^()]*\))*(?=\))", value)):
        value = enclosed[0]
    value = re.sub(_JOINT, "", value.rstrip().removesuffix("("))
    end = start + len(value)
    if found["keyed"]:
        return f"{found[0][0].upper()}{found[0][1:].rstrip()} {value}", end
    # Release tools ignore the note if it says nothing.
    return f"{BREAKING}: {value.strip() or hint[: found.start()].strip() or 'this change is breaking'}", end


def _stands_apart(before: str, found: re.Match[str]) -> bool:
    """Whether the trailer is no part of the clause before it, unlike the one in "it is a breaking change: use v2"."""
    if found["closing"] or re.search(r"(?:\A|[\n.,;:!?(>\u2013\u2014]| -+| and) *\Z", before):
        return True
    return not re.search(r"\b(?:a|an|the|this|it|which|that|also|to|as|was) \Z", before, re.IGNORECASE) and (
        found[0][0].isupper() or bool(found["keyed"])
    )


def _take_out(text: str, hint: str, found: re.Match[str], end: int) -> tuple[str, int]:
    """The text so far, and where the hint goes on after a trailer."""
    if text.endswith("(") and hint.startswith(")", end):
        return text[:-1].rstrip(" "), end + 1
    following = _next_trailer(hint, end)
    if following and re.fullmatch(_JOINT, hint[end : following.start()]):
        after = following.start()
    elif clause_end := re.match(_CLAUSE_END, hint[end:]):
        after = end + clause_end.end()
    else:
        after = None
    if after is None or not _stands_apart(text, found):
        return text + hint[found.start() : end], end
    if text.endswith("\n") or not text:
        return text, after + hint.startswith("\n", after)
    if following and after == following.start():
        return text, after
    text = re.sub(_JOINT, "", text)
    gap = "" if text.endswith((".", "!", "?", ":")) else hint[end:after].strip()
    return text + gap + " " * (not hint.startswith(")", after)), after
