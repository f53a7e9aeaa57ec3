"""Secrets whose name stands far above them: in a column of a table, or in the data of a Kubernetes Secret."""

import re
from base64 import b64decode
from collections.abc import Iterator

from commitwright.changes.secrets.expressions import STRING, content
from commitwright.changes.secrets.names import Secrecy, secrecy_of
from commitwright.changes.secrets.values import Span, secret_parts

_CHILD = re.compile(r"\n*(?P<indent>[ \t]*)(?P<item>- +)?(?P<line>[^\n\0]*)")
_ENTRY = re.compile(r"""["']?(?P<key>[\w./-]+)["']?:(?: +|$)""")
_VALUE = re.compile(rf"(?P<string>{STRING})|.*?(?=[ \t]+#|,?[ \t]*$)", re.M)
_DATA = re.compile(r"""^(?P<indent>[ \t]*)["']?(?P<key>stringData|data)["']?:[ \t]*(?P<flow>\{(?=.*\}))?\{?""", re.M)
_KIND = re.compile(r"""^[ \t-]*["']?kind["']?: *["']?(\w+)""", re.M)
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=|==)")
_INSERT = re.compile(r"(?i)\(([\w\s,`\"]{1,1000})\)\s*values\s*((?:\((?:[^()\0]|\([^()]*\))*+\)[\s,]*)+)")
_ROW = re.compile(r"\(((?:[^()\0]|\([^()]*\))*+)\)")


def secret_cells(text: str, path: str) -> Iterator[Span]:
    suffix = path.lower().rpartition(".")[2]
    if suffix in ("csv", "tsv"):
        rows = [line.span() for line in re.finditer(r"[^\n\0]+", text)]
        yield from _columns(text, rows, r",;\t") if rows else ()
    elif "data" in text.lower():
        yield from _kubernetes(text)
    for insert in _INSERT.finditer(text) if "values" in text.lower() else ():
        yield from _columns(text, [insert.span(1), *(row.span(1) for row in _ROW.finditer(text, *insert.span(2)))], ",")


def children(text: str, start: int, indent: int, scalar: bool = False) -> Iterator[tuple[str, Span]]:
    """The keys and values of the YAML lines from `start` that lie deeper than `indent`. A list's item has no key.

    The lines of a `scalar` block are all values.
    """
    while (child := _CHILD.match(text, start)) and child.end() > start:
        start = child.end()
        if not child["line"].strip():
            continue
        if len(child["indent"]) + bool(child["item"]) <= indent:
            return
        if scalar:
            yield "", (child.end("indent"), child.end())
        elif not child["line"].startswith("#"):
            entry = _ENTRY.match(text, child.start("line"), child.end())
            value = _VALUE.match(text, entry.end() if entry else child.start("line"), child.end())
            if value:
                yield entry["key"] if entry else "", content(text, value.span()) if value["string"] else value.span()


def _kubernetes(text: str) -> Iterator[Span]:
    """A hunk often lacks the line with the kind. Then `stringData` gives a Secret away, and so does base64."""
    for document in re.finditer(r"(?:(?!\n ?---).)+", text, re.S) if "ata" in text else ():
        kinds = set(_KIND.findall(document[0]))
        for data in _DATA.finditer(text, *document.span()):
            sure = "Secret" in kinds or data["key"] == "stringData"
            if data["flow"]:
                found = re.compile(r"""(?<=:) *["']?([^,{}"'\n]+)""").finditer(
                    text, data.end(), text.find("}", data.end())
                )
                spans = [value.span(1) for value in found]
            else:
                spans = [span for _, span in children(text[: document.end()], data.end(), len(data["indent"]))]
            for start, end in spans:
                if sure or (not kinds and _is_encoded_text(text[start:end])):
                    is_name = re.fullmatch(r"[\d.]+|\w+://\S+|true|false", text[start:end])
                    yield from [(start, end)] if is_name else secret_parts(text, (start, end), "", Secrecy.ANY)


def _is_encoded_text(value: str) -> bool:
    return bool(_BASE64.fullmatch(value)) and bool(re.fullmatch(rb"[ -~]{3,}\n?", b64decode(value)))


def _columns(text: str, rows: list[Span], separators: str) -> Iterator[Span]:
    """The first row names the columns."""
    cell = re.compile(rf"[ \n]*({STRING}|(?:[^{separators}(]|\([^()]*\))*)[^{separators}]*(?:[{separators}]|$)")
    names = [found[1] for found in cell.finditer(text, *rows[0])]
    secret = {place: name for place, name in enumerate(names) if secrecy_of(name) >= Secrecy.ONE_WORD}
    for row in rows[1:] if secret else ():
        for place, found in enumerate(cell.finditer(text, *row)):
            if place in secret and found[1]:
                span = content(text, found.span(1)) if found[1][0] in "\"'" else found.span(1)
                yield from secret_parts(text, span, secret[place], secrecy_of(secret[place]))
