"""Whether the two sides of a patch mean the same, judged from its hunks alone."""

import re

from commitwright.changes.diff import FileChange
from commitwright.changes.syntax import Syntax, syntax_of
from commitwright.changes.tokens import Token, meaning, tokenize
from commitwright.patterns import lazy_regex

_HEADING = lazy_regex(r"@@ -(\d{1,12})(?:,\d+)? \+\d+(?:,\d+)? @@ ?(.*)")
_IN_BLOCK_COMMENT = lazy_regex(r"(?:[ \t]*\*(?: .*)?\n)*?(?:[ \t]*\*(?: .*)?\*/|[ \t]*\*/|\Z)")
_KEYWORDS = """abstract and as assert async await case class const declare def default del elif else enum except export
extends extern final fn for from func function go if impl implements import in instanceof interface internal is keyof
lambda let mut new not of or override private protected pub public raise range readonly return static struct throw
throws type typeof use val var void while with yield"""
_PLAIN_WORD = rf"\b(?!(?:{'|'.join(_KEYWORDS.split())})\b)[A-Za-z]+\b"
_SENTENCE = lazy_regex(rf"{_PLAIN_WORD} {_PLAIN_WORD} {_PLAIN_WORD}")
_MIN_USUAL_LINE_SHARE = 2 / 3


def same_meaning(file: FileChange, *, comments: bool) -> bool:
    """With `comments`, their words count too. It reads `raw`, since `hunks` hides control characters."""
    patch = re.sub(r"(?m)\r$", "", file.raw)
    syntax = syntax_of(file.path, patch)
    for hunk in re.split(r"\n(?=@@)", patch):
        heading, *lines = hunk.split("\n")
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] in ("", " ", sign)) for sign in "-+")
        if old == new and comments:  # only line endings differ
            continue
        if syntax.spacing == "data":
            return False
        tokenizations = [
            (tokenize(start + old, syntax), tokenize(start + new, syntax)) for start in _starts(heading, old, syntax)
        ]
        if not _at_top(heading) or syntax.spacing == "lines":
            tokenizations = [sides for sides in tokenizations if _looks_like_code(sides[0], syntax)]
        spacings = [syntax.spacing]
        if syntax.native and not re.search(syntax.native, old, re.MULTILINE):
            spacings.append("lines")
        meanings = [
            [meaning(side, spacing, comments=comments) for side in sides]
            for sides in tokenizations
            for spacing in spacings
        ]
        if not meanings or any(before != after for before, after in meanings):
            return False
    return True


def _at_top(heading: str) -> bool:
    found = _HEADING.match(heading)
    return found is not None and int(found[1]) <= 1


def _starts(heading: str, text: str, syntax: Syntax) -> list[str]:
    """Prefixes for each state that a hunk may begin in: plain code, an open comment or an open string."""
    if _at_top(heading):
        return [""]
    if r"/\*" in syntax.comment and text and _IN_BLOCK_COMMENT.match(text):
        return ["/*\n"]
    starts = [""]
    # Git's heading quotes an earlier line, which may be the one that opens a string.
    above = heading.split("@@", 2)[-1].strip()
    if (last := tokenize(f"{above}\n", syntax)[-1:]) and last[0].kind == "literal" and last[0].text.endswith("\n"):
        starts.append(f"{above}\n")
    for quote in syntax.long_quotes:
        code = (token.text for token in tokenize(text, syntax) if token.kind == "literal" and quote in token.text)
        if "\n" in next(code, ""):
            starts.append(f"{quote}\n")
    return starts


def _looks_like_code(tokens: list[Token], syntax: Syntax) -> bool:
    """Whether the tokens look like code, rather than the inside of a string that opens and closes outside the hunk."""
    if not syntax.usual_line:
        return True
    code = "".join(token.gap + {"code": token.text, "literal": "()", "comment": ""}[token.kind] for token in tokens)
    lines = [line.rstrip() for line in code.split("\n") if line.strip()]
    if syntax.spacing == "lines":
        return all(re.match(syntax.usual_line, line) or line.strip() == "()" for line in lines)
    usual = sum(bool(re.match(syntax.usual_line, line)) for line in lines)
    return usual >= _MIN_USUAL_LINE_SHARE * len(lines) and not _SENTENCE.search(code)
