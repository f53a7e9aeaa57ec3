"""Extracts definitions, test titles, comments, headings and list items from the lines of a diff.

A small model's prompt is made with these, and tuned models have learned it, so their results must stay as they are.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from commitwright.changes.diff import FileChange
from commitwright.patterns import lazy_regex

_MAX_LINE = 300
_NAME = r"[A-Za-z_$][\w$]*"
_DEFINITION = lazy_regex(
    rf"(?:\b(?:function\*?|def|class|interface|enum|struct|trait|fn|func(?: \([^)]*\))?) +({_NAME})"
    rf"(?= *(?:[(<{{:\[]|extends|implements|$))"
    rf"|^(?:export +)?(?:type|const|let|var) +({_NAME})(?= *[=:<])|^([A-Z][A-Z_0-9]{{2,}})(?= *[=:])"
    rf"|^[ \t]+(?:(?:async|static|public|private|protected|get) )*(?:[\w<>\[\]]+ )?"
    rf"(?!(?:if|for|while|switch|catch|function|return)\b)({_NAME}) ?\([^()]*\)(?:: [^;{{]+)? \{{$)"
)
_TITLE = lazy_regex(r"""\b(?:it|test|describe)(?:\.\w+(?:\([^()]*\))?)*\(\s*(["'`])(.{4,150}?)\1""")
_TEST_NAME = lazy_regex(r"\b(?:def|fn|func|void) +[tT]est_?(\w{4,})")
_COMMENT = lazy_regex(r"""\s*(?://+|#(?= )|/\*+|\*(?= |$)|\"\"\")\s*(.*?)\s*(?:\*/|\"\"\")?$""")
# After a single #, a small letter marks a comment in a block of code.
_HEADING = lazy_regex(r"(?:#{2,6} +|# +(?![a-z]))(.+?)(?: +\{#.*\}| +<.*>| +#+)?$")
_UNDERLINE = lazy_regex(r"([=~^-])\1{2,}$")
_ITEM = lazy_regex(r"\s*[-*] +(.+)")


def definitions(lines: Iterable[str]) -> list[str]:
    found = (_DEFINITION.search(line[:_MAX_LINE]) for line in lines)
    return _distinct(match[match.lastindex or 0] for match in found if match)


def enclosing(file: FileChange) -> dict[str, list[str]]:
    """The definitions or headings that edits lie in, each with its edited lines."""
    found: dict[str, list[str]] = {}
    prose, place, depth = file.role == "docs", "", 0
    for line in file.hunks.split("\n"):
        text = line.split("@@", 2)[-1][1:] if line.startswith("@") else line[1:]
        indent = len(text) - len(text.lstrip())
        leaves = bool(headings([text])) if prose else indent <= depth and text.strip()[:1] not in ("", ")", "{")
        if leaves or line.startswith("@"):
            place = ""
        if line.startswith(("+", "-")):
            if place:
                found.setdefault(place, []).append(text)
        elif nearer := headings([text]) if prose else definitions([text] if "(" in text or "class" in text else []):
            place, depth = nearer[0], indent
    return found


def titles(lines: Iterable[str]) -> list[str]:
    """The titles of tests, and the names of test functions split into words."""
    text = "\n".join(line[:_MAX_LINE] for line in lines)
    named = (re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower().strip() for name in _TEST_NAME.findall(text))
    return _distinct([*(title for _, title in _TITLE.findall(text) if "${" not in title and "%" not in title), *named])


def comments(lines: Iterable[str]) -> list[str]:
    """The sentences of the comments, with wrapped lines joined."""
    text = " ".join(match[1] or "." if (match := _COMMENT.match(line[:_MAX_LINE])) else "." for line in lines)
    return _distinct(sentence.strip(" .") for sentence in re.split(r"\.(?: |$)|[;:] | [-\u2014] | @", text))


def headings(lines: list[str]) -> list[str]:
    marked = [match[1] for line in lines if (match := _HEADING.match(line[:_MAX_LINE]))]
    underlined = [text for text, below in pairwise(lines) if _UNDERLINE.match(below) and len(text) == len(below)]
    return _distinct(plain(text) for text in marked + underlined)


def list_items(lines: list[str]) -> list[str]:
    """The first sentence of each bullet, as in a changelog."""
    joined = re.sub(r"\n +(?![-* ])", " ", "\n".join(line[:_MAX_LINE] for line in lines))
    items = (match[1] for line in joined.split("\n") if (match := _ITEM.match(line)))
    return _distinct(re.split(r"\.(?: |$)| \(\[?#| :(?:issue|pr):", plain(item))[0] for item in items)


def plain(text: str) -> str:
    """Without the marks of Markdown and reStructuredText, other than single backticks."""
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return re.sub(r"\*\*|:(?:class|func|meth|attr|data|mod):", "", text).replace("``", "`").replace("`~", "`").strip()


def _distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]
