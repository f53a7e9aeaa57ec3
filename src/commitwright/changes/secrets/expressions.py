"""The string literals that an expression can take its value from, in any language with quotes and brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from commitwright.changes.secrets.names import Secrecy, holds_value, is_attribute, is_variant, secrecy_of
from commitwright.changes.secrets.values import Span, is_wordlike
from commitwright.patterns import lazy_regex

STRING = (
    r'"(?:[^"\\\n]|\\.)*+"|`[^`\n]*+`'
    r"|(?:(?<![\w&<])|(?<=\b[bBrRuUfFNEL]))'(?:[^'\\\n]|\\.|'')*+'"
)
"""An apostrophe within a word opens no string, nor does that of a Rust lifetime."""
STRING_OVER_LINES = r'"""[^\0]*?(?:"""|(?=\0)|\Z)' r"|'''[^\0]*?(?:'''|(?=\0)|\Z)|`[^`\0]*+`"
HEREDOC = r"""<<<?[-~]?['"]?(?P<label>\w+)['"]?\n(?P<body>(?:(?!<<)[^\0])*?)\n[ \t]*(?P=label)\b"""
KEYWORD = lazy_regex(r"""\s*["':]?(?P<key>\w+)["']?[ \t]*(?:=>|=(?!=)|:(?=[ \t"']))""")
"""What names an argument or a field."""

_MAX_TOKENS, _MAX_DEPTH = 400, 12

_TOKEN = lazy_regex(
    rf"""[ \t]*+(?:
      (?P<skipped>
          (?://|\#(?=[ ])|--[ ]).*                  # a comment
        | <[\w:, ]+>(?=[("'])                       # type arguments, or a cast
        | lambda: | \(\)[ ]?[=-]> | Some(?=[ ]["']) # what only wraps the value
        | (?:match|when)[ ][\w.()]+(?=[ ]\{{)       # what a choice depends on
      )
    | (?:\{{[ ]?|<<)(?P<wrapped>{STRING})(?:[ ]?\}}|>>)           # a block or a binary of one string
    | (?:%[qQw]?|\bqq?|~[sS])(?P<bracketed>\{{[^{{}}\n]*\}}|\([^()\n]*\)|\[[^\[\]\n]*\])
    | \[(?P<long>\[[^\[\]\s"',]+\])\]
    | (?:(?:[bBrRuUfFNEL]|[rb][rb]|u8|r\#+|[@$]{{1,2}}|~[sc])(?=["']))?
      (?P<string> {STRING_OVER_LINES} | {STRING} | ["'].+ )       # git cuts the line in a hunk's heading short
    | (?P<word>[\w$]+!?)
    | (?P<mark> [=!]==? | => | -> | && | \|\| | \?\? | \?[:.] | :: | \|\w*\| | \n\s* | \S )
    )""",
    re.X,
)
_STRINGS = ("string", "wrapped", "bracketed", "long")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_JOINS_LINES = ("", "+", "||", "??", "?", "?:", ":", "\\", ".", "or")
_CARRIES_ON = lazy_regex(r"\+|\|\||\?|: |\.\w")
_AFTER_KEY = lazy_regex(r"""[ \t]*(?:=>|=(?!=)|:(?=[\s"'\[{]))""")
_AFTER_OPERAND = lazy_regex(r" ?[=!]=")
_BETWEEN_VALUES = ("or", "else", "if", "then", "new", "await", "as", "to", "not", "is", "in")
_ENDS = (";", "=", "=>", "<", ">", "|", "\0", "function", "lambda", "return")
# The first argument of these says where to find the value. A later one is what to use when it is not there.
_LOOKUP = lazy_regex(r"get(?!bytes)|env|fetch|config|setting|option|propert|lookup|^var$|^pop$|param|^arg|value$", re.I)
_NO_VALUE = lazy_regex(
    r"""^(?: read|load|open|input|prompt|ask|question|require|import|find|query|select|resolve|inject  # fetch it
           | join|split|r?strip|trim|replace|sub|slice|format|header|cookie|attr|symbol|path|file      # take it apart
           | match|test|search|starts|ends|includes|contains|index|has(?!h)|is|min|max|regex|typeof    # check it
           | create|generate|new.|random|exec|run|call                                                 # make one up
           | describe|print|log|error|expect )
    | (?:field|column|error|exception|token)$
    | ^(?:_|\$?t|gettext\w*|getpass|tostring|digest)$""",
    re.I | re.X,
)
"""No argument of these functions is the value."""


@dataclass
class _Bracket:
    level: Secrecy
    """For the literal that comes next."""
    later: Secrecy
    """For those after a comma."""
    is_call: bool = False
    key: str = ""
    """The name of the argument or field that is being read."""
    open_conditions: int = 0
    """How many `?` still wait for their `:`."""


def content(text: str, span: Span) -> Span:
    """Inside the quotes of a string, which may be unclosed."""
    start, end = span
    width = 3 if text[start : start + 3] in ('"""', "'''") else 1
    closed = end - start >= 2 * width and text[end - width : end] == text[start : start + width]
    return start + width, end - width * closed


def items(text: str, start: int) -> Iterator[int]:
    """Where each of the comma-separated items from `start` begins, up to the end of their bracket or statement."""
    yield start
    depth, last = 0, ","
    for token in islice(_tokens(text, start), _MAX_TOKENS):
        mark = token["mark"] or ""
        depth += (mark in _OPENERS) - (mark in _CLOSERS)
        if depth < 0 or mark in (";", "\0") or (not depth and mark.startswith("\n") and last != ","):
            return
        if not depth and mark == ",":
            yield token.end()
        last = mark


def literals(text: str, start: int, level: Secrecy, *, several: bool = False) -> Iterator[tuple[Span, Secrecy]]:
    """The strings of the expression at `start`, each with the secrecy that its place leaves it.

    `wrap("a")`, `env.X || "a"` and `getenv("X", "a")` give "a" its full level; a subscript or a lookup's key has none.
    With `several`, the expression is a list or a mapping of any length, whose items all count.
    """
    stack, budget = [_Bracket(level, level)], _MAX_TOKENS
    last: re.Match[str] | None = None
    for token in _tokens(text, start):
        top, mark = stack[-1], token["mark"] or ""
        budget -= not several or len(stack) == 1
        may_be_key = token["word"] or (not mark and len(stack) > 1)
        is_key = bool(may_be_key and not top.open_conditions and _AFTER_KEY.match(text, token.end()))
        if not budget or len(stack) > _MAX_DEPTH or mark == "\0":
            return
        if len(stack) == 1 and (is_key or (mark == ":" and not top.open_conditions) or _ends(token, last)):
            return
        if mark.startswith("\n"):
            continue
        if is_key:
            top.key = _text(token).strip("\"'")
        elif token.lastgroup in _STRINGS and not _is_compared(token, last):
            yield _inside(token), _level(top, token, last, level, several)
        elif mark in _OPENERS:
            stack.append(_opened(mark, last, top, several))
        elif mark in _CLOSERS:
            stack.pop()
        elif mark == ",":
            top.level, top.key = top.later, ""
        elif mark in ("?", ":"):
            top.open_conditions = max(0, top.open_conditions + (1 if mark == "?" else -1))
        last = token


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    while token := _TOKEN.match(text, start):
        start = token.end()
        if not token["skipped"]:
            yield token


def _text(token: re.Match[str] | None) -> str:
    return token[token.lastgroup or 0] if token else ""


def _inside(token: re.Match[str]) -> Span:
    start, end = token.span(token.lastgroup or 0)
    return content(token.string, (start, end)) if token["string"] else (start + 1, end - 1)


def _ends(token: re.Match[str], last: re.Match[str] | None) -> bool:
    """Whether the expression is over at this token, which is outside all of its brackets."""
    value, previous = _text(token), _text(last)
    if value.startswith("\n"):
        return previous not in _JOINS_LINES and not _CARRIES_ON.match(token.string, token.end())
    if value in (*_ENDS, *_CLOSERS, ","):
        return True
    if not last:
        return value == "/"  # a regular expression
    if token["wrapped"] or {value, previous} & set(_BETWEEN_VALUES):
        return False
    return value == "{" or not (token["mark"] or last["mark"])


def _is_compared(token: re.Match[str], last: re.Match[str] | None) -> bool:
    """In `mode == "dev" ? a : b`, the string belongs to the condition."""
    return _text(last) in ("==", "===", "!=", "!==") or bool(_AFTER_OPERAND.match(token.string, token.end()))


def _opened(bracket: str, last: re.Match[str] | None, outer: _Bracket, several: bool) -> _Bracket:
    inherited, doubtful = outer.level, min(outer.level, Secrecy.GENERATED)
    owner = _text(last) if last and (last["word"] or last["mark"] in (")", "]")) else ""
    if bracket == "{":
        return _Bracket(inherited, inherited) if several else _Bracket(doubtful, doubtful)
    if not owner or owner in _BETWEEN_VALUES:
        return _Bracket(inherited, inherited)
    if bracket == "[":
        return _Bracket(Secrecy.NONE, Secrecy.NONE)
    if _NO_VALUE.search(owner):
        return _Bracket(doubtful, doubtful, is_call=True)
    if _LOOKUP.search(owner) and not re.search(r"(?i)or_?(?:else(?:get)?|default)$", owner):
        return _Bracket(doubtful, inherited, is_call=True)
    return _Bracket(inherited, min(inherited, Secrecy.ONE_WORD), is_call=True)  # a later phrase is a description


def _level(
    bracket: _Bracket, token: re.Match[str], last: re.Match[str] | None, whole: Secrecy, several: bool
) -> Secrecy:
    is_choice = is_variant(bracket.key) or (_text(last) in ("=>", "->") and not is_attribute(bracket.key))
    if holds_value(bracket.key) or (is_choice and not bracket.is_call):
        return whole
    doubtful = min(bracket.level, Secrecy.GENERATED)
    if not bracket.is_call:
        return doubtful if several and is_attribute(bracket.key) else bracket.level
    value = _text(token)[1:-1]
    has_value_after = token.string.startswith((', "', ", '"), token.end())
    is_name = secrecy_of(value) and is_wordlike(value) and (value.isupper() or has_value_after)
    return doubtful if bracket.key or is_name else bracket.level
