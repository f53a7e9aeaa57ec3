"""The string literals that an expression can take its value from, in any language with quotes and brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from commitwright.changes.secrets.names import Secrecy, secrecy_of
from commitwright.changes.secrets.values import Span

STRING = (
    r'"(?:[^"\\\n]|\\.)*+"|`[^`\n]*+`'
    r"|(?:(?<![\w&<])|(?<=\b[bBrRuUfFNEL]))'(?:[^'\\\n]|\\.|'')*+'"
)
"""An apostrophe within a word opens no string, nor does that of a Rust lifetime."""
STRING_OVER_LINES = r'"""[^\0]*?(?:"""|(?=\0)|\Z)' r"|'''[^\0]*?(?:'''|(?=\0)|\Z)|`[^`\0]*+`"

_UNCLOSED = r"""["'].+"""  # git cuts the line in a hunk's heading short
_TOKEN = re.compile(
    r"[ \t]*(?:(?P<comment>(?://|#(?= )|-- ).*)"
    rf"""|(?:(?:[bBrRuUfFNEL]|[rb][rb]|u8|r\#+|[@$]{{1,2}}|~[sc])(?=["']))?"""
    rf"(?P<string>{STRING_OVER_LINES}|{STRING}|{_UNCLOSED})"
    r"|(?P<word>[\w$]+!?)(?P<keyed>[ \t]*(?:=(?![=>])|:(?=[ \t\"'])))?"
    r"|(?P<mark>[=!]==?|=>|->|&&|\|\||\?\?|\?[:.]|::|<[\w:, ]+>(?=\()|\n\s*|\S))"
)
_MAX_TOKENS = 400
_JOINS_LINES = ("", "+", "||", "??", "?", "?:", ":", "\\", ".", "or")
_CARRIES_ON = re.compile(r"(?:\+|\|\||\?|: |\.\w)")
_AFTER_KEY = re.compile(r" ?(?::|=>)")
_BETWEEN_VALUES = ("or", "else", "if", "new", "await", "as", "to")
_ENDS = (";", "&&", "=>", "<", ">", "|", "\0", "and", "function", "lambda", "return", "then")
# The first argument of these says where to find the value. A later one is what to use when it is not there.
_LOOKUP = re.compile(r"get|env|fetch|config|setting|option|propert|lookup|^var$|^pop$|param|^arg", re.I)
# No argument of these is the value.
_NO_VALUE = re.compile(
    r"^(?:read|load|open|input|prompt|ask|require|import|find|query|select|resolve|join|split|r?strip|trim|replace|sub"
    r"|slice|match|test|search|exec|run|call|starts|ends|includes|contains|index|has|is|header|cookie|attr|symbol|path"
    r"|file|inject|create|generate|make|new.|random|min|max|regex|describe|format|print|log|error|expect|typeof)"
    r"|(?:field|column|error|exception|token)$|^(?:_|\$?t|gettext\w*|getpass|encode|decode|tostring|digest|getbytes)$",
    re.I,
)
_DEFAULT = re.compile(r"default(?:_?value)?|value|fallback|initial", re.I)


@dataclass
class _Bracket:
    level: Secrecy
    """For the literal that comes next."""
    later: Secrecy
    """For those after a comma."""
    is_call: bool = False


def content(text: str, span: Span) -> Span:
    """Inside the quotes of a string, which may be unclosed."""
    start, end = span
    width = 3 if text[start : start + 3] in ('"""', "'''") else 1
    closed = end - start >= 2 * width and text[end - width : end] == text[start : start + width]
    return start + width, end - width * closed


def literals(text: str, start: int, level: Secrecy, *, several: bool = False) -> Iterator[tuple[Span, Secrecy]]:
    """The strings of the expression at `start`, each with the secrecy that its place leaves it.

    `wrap("a")`, `env.X || "a"` and `getenv("X", "a")` give "a" its full level; a subscript or a lookup's key has none.
    With `several`, the expression is a list or a mapping, whose items all count.
    """
    stack, last, last_kind, keyword = [_Bracket(level, level)], "", "", ""
    for token in islice(iter(_TOKEN.scanner(text, start).match, None), _MAX_TOKENS):  # type: ignore[attr-defined]
        kind = "word" if token["word"] else token.lastgroup
        value, top, outermost = token[kind], stack[-1], len(stack) == 1
        if kind == "comment":
            continue
        if value[0] == "\n":
            if outermost and last not in _JOINS_LINES and not _CARRIES_ON.match(text, token.end()):
                return
            continue
        adjacent = kind != "mark" and last_kind in ("word", "string") and not {value, last} & set(_BETWEEN_VALUES)
        is_pattern = value == "/" and not last
        if outermost and (value in _ENDS or is_pattern or adjacent or (token["keyed"] and last != "?")):
            return
        if kind == "string":
            span = content(text, token.span(kind))
            is_key = not outermost and last != "?" and _AFTER_KEY.match(text, token.end())
            if not is_key and not re.fullmatch(r"[=!]==?", last):
                yield span, _level(top, keyword, text[span[0] : span[1]], level)
        elif token["keyed"]:
            keyword = value if last != "?" else ""
        elif value in ("(", "[", "{"):
            if value == "{" and outermost and last:
                return
            stack.append(_opened(value, last if last_kind == "word" or last in (")", "]") else "", top, several))
        elif value in (")", "]", "}", ",") and outermost and not (several and value == ","):
            return
        elif value in (")", "]", "}"):
            stack.pop()
        elif value == ",":
            top.level, keyword = top.later, ""
        last, last_kind = value, kind


def _opened(bracket: str, after: str, outer: _Bracket, several: bool) -> _Bracket:
    inherited, doubtful = outer.level, min(outer.level, Secrecy.GENERATED)
    if bracket == "{":
        return _Bracket(inherited, inherited) if several else _Bracket(doubtful, doubtful)
    if not after:
        return _Bracket(inherited, inherited)
    if bracket == "[":
        return _Bracket(Secrecy.NONE, Secrecy.NONE)
    if _NO_VALUE.search(after):
        return _Bracket(doubtful, doubtful, True)
    return _Bracket(doubtful if _LOOKUP.search(after) else inherited, inherited, True)


def _level(bracket: _Bracket, keyword: str, value: str, whole: Secrecy) -> Secrecy:
    if _DEFAULT.fullmatch(keyword):
        return whole
    if not bracket.is_call:
        return bracket.level
    is_variable = value.isupper() and secrecy_of(value)
    return min(bracket.level, Secrecy.GENERATED if keyword or is_variable else Secrecy.ONE_WORD)
