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
    foreign: str = ""
    """A pattern for a sign, anywhere in a patch, that comments or text near it are read by another program."""
    native: str = ""
    """For a file that may embed other languages, a pattern for a hunk that is in one where indentation is free."""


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
_YAML_SCALAR = rf"""{_BLOCK_SCALAR}|(?<=[:-] )(?:"(?s:\\.|[^"\\])*"|'[^']*')|(?<=[^\s:,-])[ \t]{{2,}}(?=[^\s#:])"""
_FOREIGN_BLOCK = (
    r"""<(?P<block>script|template|style)\b[^>]*\b(?:lang|type)=(?!["']?(?:\w+/)?"""
    r"""(?:[jt]sx?|(?:java|type)script|module|html|s?css|less|postcss)["'\s>])(?s:.*?)(?:</(?P=block)>|\Z)"""
)
_TAG_OR_BRACES = (
    r"\A(?:(?!</(?:script|template|style)>)(?s:.))*?(?:^[ \t]*</?(?!script|template|style)\w|(?:\) \{|;)$|<script\b)"
)
# The preamble of cgo, and the expected output of an example.
_GO_FOREIGN = r'"C"$|^.\s*(?://|/\*)?\s*#\s?(?:cgo|include|define|if|endif)|//.*;$|//export |// (?:Unordered o|O)utput:'
_SCRIPT_METADATA = r"""^.# (?:///|\s*["'].*["'],$|[\w-]+ = [\["'])"""  # PEP 723
_CODE_LINE = (
    r".*[=(){}\[\];|&]|.*(?:[,:]|\w<)$|\s*(?:[@#.?:]|[\w ]+\??: |\w+(?:\.\w+)+$"
    r"|(?:import|from|return|pass|break|continue|raise|package)\b)"
)

_C = Syntax("free", _SLASHES, literal=f"{_DIRECTIVE}|{_RAW_STRING}")
_JAVA = Syntax("free", _SLASHES, ('"""',), _RAW_STRING, _CODE_LINE)
_JAVASCRIPT = Syntax("statements", _SLASHES, ("`",), _REGEX, _CODE_LINE)
_JSX = replace(_JAVASCRIPT, spacing="words", usual_line=rf"{_CODE_LINE}|.*[<>]")
_SCRIPT = Syntax("words", _HASH, ('"', "'"), f"{_HEREDOC}|{_REGEX}", foreign=r"__(?:END|DATA)__$")
_RUBY_LINE = rf"{_CODE_LINE}|\s*(?:end|def|class|module|if|unless|else|elsif|when|begin|rescue|private)\b|.* do$"
_HTML = Syntax("words", _MARKUP, ("`",), f"{_PREFORMATTED}|{_FOREIGN_BLOCK}", native=_TAG_OR_BRACES)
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
    "go": replace(_JAVASCRIPT, literal="", foreign=_GO_FOREIGN),
    "kt kts swift dart groovy gradle": Syntax("words", _SLASHES, _TRIPLE, usual_line=_CODE_LINE),
    "scala sass styl fs zig": Syntax("lines", _SLASHES, _TRIPLE),
    "py pyi bzl": Syntax("python", r"#.*", _TRIPLE, usual_line=_CODE_LINE, foreign=_SCRIPT_METADATA),
    "css": Syntax("css", _BLOCK),
    "scss less": Syntax("css", rf"(?<!\S)//.*|{_BLOCK}"),
    "sh bash zsh pl pm r": _SCRIPT,
    "rb": replace(_SCRIPT, usual_line=_RUBY_LINE),
    "php": Syntax("words", f"{_SLASHES}|# .*", ('"', "'"), _HEREDOC, _CODE_LINE),
    "html htm": _HTML,
    "xml svg": replace(_HTML, native=""),
    "vue svelte astro": replace(
        _JSX, comment=rf"{_MARKUP}|(?<!\S)//.*|{_BLOCK}", literal=f"{_HTML.literal}|{_REGEX}", native=_TAG_OR_BRACES
    ),
    "sql": Syntax("words", rf"--.*|{_BLOCK}", ("'", "$$")),
    "lua hs elm": Syntax("lines", r"--(?: .*|$)", literal=r"\[=*\[(?s:.*?)(?:\]=*\]|\Z)"),
    "toml": Syntax("statements", _HASH, _TRIPLE, usual_line=_CODE_LINE),
    "yml yaml": Syntax("lines", _HASH, literal=_YAML_SCALAR, usual_line=r"""\s*(?:-|---|[^\s:]+:)(?:\s|$)"""),
    "makefile gnumakefile mk": _MAKE,
    "md mdx markdown": _PROSE,
    "rst adoc txt": Syntax("prose"),
    "csv tsv snap patch diff properties golden": Syntax("data"),
}
_BY_SUFFIX = {suffix: syntax for suffixes, syntax in _BY_SUFFIXES.items() for suffix in suffixes.split()}


def syntax_of(path: str, text: str) -> Syntax:
    """By the file's suffix, or its name if it has none. The patch `text` shows what else the file has in it."""
    syntax = _BY_SUFFIX.get(re.split(r"[./]", path.lower())[-1], _OTHER)
    if syntax.foreign and re.search(syntax.foreign, text, re.MULTILINE):
        return Syntax("data")
    return _JSX if syntax is _JAVASCRIPT and ("</" in text or "/>" in text) else syntax
