"""Where each kind of file has its comments and strings, and which of its whitespace means something."""

import re
from dataclasses import dataclass, replace
from typing import Literal

Spacing = Literal["free", "statements", "python", "css", "words", "lines", "prose", "data"]
"""What whitespace may change without changing the meaning.

free: any whitespace between tokens.
statements: any, except a line break that may end a statement.
python: any, except the line break and indentation before a statement.
css: whitespace beside a separator, and the width of a gap.
words: indentation, and the width of a gap.
lines: blank lines, and whitespace after the start of a line.
prose: as for lines, except a blank line that ends a paragraph.
data: only the kind of line ending.
"""


@dataclass(frozen=True)
class Syntax:
    spacing: Spacing
    comment: str = ""
    """A pattern for a whole comment."""
    long_quotes: tuple[str, ...] = ()
    """The delimiters of strings that may span lines."""
    literal: str = ""
    """A pattern for other text in which every character counts."""
    usual_line: str = ""
    """A pattern for a typical line of this language. It tells code from the inside of a long string."""


_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)"
_SLASHES = rf"//.*|{_BLOCK}"
_HASH = r"(?<!\S)#.*"
_MARKUP = r"<!--(?s:.*?)(?:-->|\Z)"
_TRIPLE = ('"""', "'''")
_HEREDOC = r"""<<[<~-]? ?["']?(?P<end>[A-Za-z_]\w*)(?s:.*?)(?:^[ \t]*(?P=end)\b|\Z)"""
_RAW_STRING = r"""(?:\b(?:u8|[LuUb])?[Rr]|@\$?)(?P<hashes>\#*)"(?s:.*?)(?:"(?P=hashes)(?=[;,)\n])|\Z)"""
_DIRECTIVE = r"\#[ \t]*(?:define|include|error|pragma)\b(?:.*\\\n)*.*\S"
# A slash opens a regular expression wherever no value stands before it.
_REGEX = r"(?:(?<=[=(,:;!&|?{\[>~\n])|(?<=return))[ \t]*/(?![/*])(?:\\.|\[(?:\\.|[^\]\n\\])*\]|[^/\n\\\[])+/"
_PREFORMATTED = r"<(?P<tag>pre|textarea)\b(?s:.*?)(?:</(?P=tag)>|\Z)"
_BLOCK_SCALAR = r"(?<=[:-] )[|>][-+\d]*[ \t]*(?:\#.*)?\n+(?P<margin> +).*(?:\n+(?P=margin).*|\n[ \t]+$)*"
_CODE_LINE = (
    r".*[=(){}\[\];|&]|.*(?:[,:]|\w<)$|\s*(?:[@#.?:]|[\w ]+\??: |\w+(?:\.\w+)+$"
    r"|(?:import|from|return|pass|break|continue|raise|package)\b)"
)

_C = Syntax("free", _SLASHES, literal=f"{_DIRECTIVE}|{_RAW_STRING}")
_JAVA = Syntax("free", _SLASHES, ('"""',), _RAW_STRING, _CODE_LINE)
_JAVASCRIPT = Syntax("statements", _SLASHES, ("`",), _REGEX, _CODE_LINE)
_JSX = replace(_JAVASCRIPT, spacing="words", usual_line=rf"{_CODE_LINE}|.*[<>]")
_SCRIPT = Syntax("words", _HASH, ('"', "'"), f"{_HEREDOC}|{_REGEX}")
_OTHER = Syntax("lines", r"(?<!\S)#(?: .*|$)", (*_TRIPLE, "`"), _HEREDOC)
_MAKE = Syntax("lines", r"^#.*", literal=r"^define (?s:.*?)(?:^endef|\Z)|^[^\t\n=]*=.*")
_PROSE = Syntax("prose", _MARKUP, literal=r"(?<=\S)  +$(?=\n[ \t]*\S)")

_BY_SUFFIXES = {
    "c h cc cpp cxx hpp hh m mm proto": _C,
    "java cs": _JAVA,
    "rs": replace(_JAVA, long_quotes=('"',)),
    "json jsonc json5": Syntax("free", _SLASHES),
    "js mjs cjs ts mts cts": _JAVASCRIPT,
    "jsx tsx": _JSX,
    "go": replace(_JAVASCRIPT, literal=""),
    "kt kts swift dart groovy gradle": Syntax("words", _SLASHES, _TRIPLE, usual_line=_CODE_LINE),
    "scala sass styl fs zig": Syntax("lines", _SLASHES, _TRIPLE),
    "py pyi bzl": Syntax("python", r"#.*", _TRIPLE, usual_line=_CODE_LINE),
    "css": Syntax("css", _BLOCK),
    "scss less": Syntax("css", rf"(?<!\S)//.*|{_BLOCK}"),
    "sh bash zsh rb pl pm r": _SCRIPT,
    "php": Syntax("words", f"{_SLASHES}|# .*", ('"', "'"), _HEREDOC, _CODE_LINE),
    "html htm xml svg": Syntax("words", _MARKUP, ("`",), _PREFORMATTED),
    "vue svelte astro": replace(_JSX, comment=rf"{_MARKUP}|(?<!\S)//.*|{_BLOCK}", literal=f"{_PREFORMATTED}|{_REGEX}"),
    "sql": Syntax("words", rf"--.*|{_BLOCK}", ("'", "$$")),
    "lua hs elm": Syntax("lines", r"--(?: .*|$)", literal=r"\[=*\[(?s:.*?)(?:\]=*\]|\Z)"),
    "toml": Syntax("statements", _HASH, _TRIPLE, usual_line=_CODE_LINE),
    "yml yaml": Syntax("lines", _HASH, literal=_BLOCK_SCALAR, usual_line=r"""\s*(?:-|[^\s:]+:)(?:\s|$)"""),
    "makefile gnumakefile mk": _MAKE,
    "md mdx markdown": _PROSE,
    "rst adoc txt": Syntax("prose"),
    "csv tsv snap patch diff properties golden": Syntax("data"),
}
_BY_SUFFIX = {suffix: syntax for suffixes, syntax in _BY_SUFFIXES.items() for suffix in suffixes.split()}


def syntax_of(path: str, text: str) -> Syntax:
    """By the file's suffix, or its name if it has none. `text` shows whether JavaScript has markup in it."""
    syntax = _BY_SUFFIX.get(re.split(r"[./]", path.lower())[-1], _OTHER)
    return _JSX if syntax is _JAVASCRIPT and ("</" in text or "/>" in text) else syntax
