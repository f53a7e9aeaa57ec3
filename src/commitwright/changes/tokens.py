"""Splits a piece of a file into tokens, and keeps only the significant whitespace between them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from commitwright.changes.syntax import Spacing, Syntax
from commitwright.patterns import lazy_regex

_STRING = r""""(?:\\.|\\\n|[^"\\\n])*"?|'(?:\\.|\\\n|[^'\\\n])*'?"""
_OPERATOR = r"\+\+|--|->|=>|::|\.\.+|\?\.|(?:\*\*|//|&&|\|\||\?\?|<<|>>>?|[=!]=|[-+*/%&|^<>=!:])=?"
_CODE = rf"\\[^\w]|\.?\d(?:[eE][-+]|[\w.])*|[\w$]+|{_OPERATOR}|[^ \t\n]"
# Comments that change what is built or run.
_DIRECTIVE = lazy_regex(
    r"#!|//go:|// ?\+build|/// ?<reference|#\s*(?:-\*-|(?:en)?coding[:=]|frozen_string_literal|syntax=)"
    r"|/[/*]+\s*(?:@jsx|@vite-|@vitest-|@jest-|[#@]__[A-Z_]+__|webpack[A-Z]|# sourceMappingURL)"
)
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_UNFINISHED = (*_OPENING, ",", ";", "=", "=>", "&&", "||", "?", ":", "+")
_CONTINUING = (*_CLOSING, ".", "?.", "?", ":", "&&", "||")


class Token(NamedTuple):
    kind: str
    """`comment`, `literal` or `code`."""
    text: str
    gap: str
    """The whitespace before it."""


def tokenize(text: str, syntax: Syntax) -> list[Token]:
    found, end = [], 0
    for match in _pattern(syntax).finditer(f"\n{text}"):
        kind, word = match.lastgroup or "", match[0].lstrip(" \t") or match[0]
        if kind == "comment":
            word = " ".join(word.split())
            kind = "literal" if _DIRECTIVE.match(word) else kind
        start = match.end() - len(match[0].lstrip(" \t") or match[0])
        found.append(Token(kind, word, match.string[end:start]))
        end = match.end()
    return found


def meaning(tokens: Sequence[Token], spacing: Spacing, *, comments: bool) -> list[tuple[str, str]]:
    """Each token with the significant whitespace before it. Equal for two texts that differ only in their layout."""
    found, previous, depth, skipped, directive = [], "", 0, "", False
    for token in tokens:
        if token.kind == "comment":
            found += [("", token.text)] * comments
            skipped += token.gap
            continue
        gap, skipped = skipped + token.gap, ""
        if "\n" in gap and (directive or token.text.startswith("#")) and spacing == "free":
            found.append(("\n", token.text))  # a preprocessor's line ends at its line break
        else:
            found.append((_significant_whitespace(gap, previous, token.text, spacing, bracketed=depth > 0), token.text))
        directive = token.text.startswith("#") if "\n" in gap else directive
        depth = max(0, depth + (token.text in _OPENING) - (token.text in _CLOSING))
        previous = token.text
    return found


def _significant_whitespace(gap: str, before: str, after: str, spacing: Spacing, *, bracketed: bool) -> str:
    _, line_break, indentation = gap.rpartition("\n")
    match spacing:
        case "free":
            return ""
        case "statements":
            braces = (before, after) in ((")", "{"), ("else", "{"), ("}", "else"), ("}", "catch"))
            return "" if braces or before in _UNFINISHED or after in _CONTINUING else line_break
        case "python":
            return line_break + indentation if line_break and not bracketed else ""
        case "css":
            return " " if gap and before not in ("", *"{};,:(>") and after not in (*"{};,)>",) else ""
        case "words":
            return line_break or " " * bool(gap)
        case "prose":
            return "\n" * min(gap.count("\n"), 2) + indentation
    return line_break + indentation


@cache
def _pattern(syntax: Syntax) -> re.Pattern[str]:
    long_strings = [rf"{quote}(?s:\\.|.)*?(?:{quote}|\Z)" for quote in map(re.escape, syntax.long_quotes)]
    # A prefix, such as Python's f, is part of its string.
    strings = "|".join(long_strings if syntax.spacing in ("lines", "prose") else [*long_strings, _STRING])
    literals = "|".join(filter(None, [syntax.literal, strings and rf"\w{{0,2}}(?:{strings})"]))
    kinds = {"comment": syntax.comment, "literal": literals, "code": _CODE}
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items() if pattern), re.M)
