"""Secrets whose name stands far above them: in a column of a table, or in the data of a Kubernetes Secret."""

import re
from base64 import b64decode
from collections.abc import Iterator

from commitwright.changes.secrets.expressions import STRING, content
from commitwright.changes.secrets.names import Secrecy, secrecy_of
from commitwright.changes.secrets.values import Span, secret_parts
from commitwright.patterns import lazy_regex

_CHILD = lazy_regex(r"\n*(?P<indent>[ \t]*)(?P<item>- +)?(?P<line>[^\n\0]*)")
_ENTRY = lazy_regex(r"""["']?(?P<key>[\w./-]+)["']?:(?: +|$)""")
_VALUE = lazy_regex(rf"(?P<string>{STRING})|.*?(?<![ \t])(?=[ \t]++#|,?[ \t]*+$)", re.M)
_DATA = lazy_regex(r"""^(?P<indent>[ \t]*)["']?(?P<key>stringData|data)["']?:[ \t]*(?P<flow>\{(?=.*\}))?\{?""", re.M)
_KIND = lazy_regex(r"""^[ \t-]*["']?kind["']?: *["']?(\w+)""", re.M)
_BASE64 = lazy_regex(r"(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=|==)")
_FLOW_VALUE = lazy_regex(r"""(?<=:) *["']?([^,{}"'\n]+)""")
_DOCUMENT = lazy_regex(r"(?:(?!\n ?---).)++", re.S)
_ROW = rf"\((?P<cells>(?:{STRING}|[^()\0]|\([^()]*\))*+)\)"
_ROWS = lazy_regex(rf"\s*,?\s*(?:--.*\s*)*{_ROW}")
_INSERT = lazy_regex(r"\((?P<names>[\w\s,`\"\[\]]{1,1000})\)\s*values", re.I)
_LINE = lazy_regex(r"[^\n\0]+")
_MARKDOWN_TABLE = lazy_regex(r"^ *(?P<names>\|.*)\n+ *\|[ :|-]+(?P<rows>(?:\n+ *\|.*)+)", re.M)


def secret_cells(text: str, path: str) -> Iterator[Span]:
    if path.lower().endswith((".csv", ".tsv")):
        yield from _columns(text, [line.span() for line in _LINE.finditer(text)], r",;\t")
        return
    if "data" in text.lower():
        yield from _kubernetes(text)
    for insert in _INSERT.finditer(text) if "values" in text.lower() else ():
        yield from _columns(text, [insert.span("names"), *_inserted_rows(text, insert.end())], ",")
    for table in _MARKDOWN_TABLE.finditer(text) if "-|" in text or "- |" in text else ():
        rows = [row.span() for row in _LINE.finditer(text, table.start("names"), table.end())]
        yield from _columns(text, rows, "|", least=Secrecy.ANY)  # a column of "tokens" there is mostly a grammar's


def _inserted_rows(text: str, start: int) -> Iterator[Span]:
    while row := _ROWS.match(text, start):
        yield row.span("cells")
        start = row.end()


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
            if value := value_at(text, entry.end() if entry else child.start("line"), child.end()):
                yield entry["key"] if entry else "", value


def value_at(text: str, start: int, end: int) -> Span | None:
    """The value that fills the rest of a line, without its quotes or a comment."""
    value = _VALUE.match(text, start, end)
    return value and (content(text, value.span()) if value["string"] else value.span())


def _kubernetes(text: str) -> Iterator[Span]:
    """A hunk often lacks the line with the kind. Then `stringData` gives a Secret away, and so does base64."""
    for document in _DOCUMENT.finditer(text):
        kinds = set(_KIND.findall(document[0]))
        for data in _DATA.finditer(document[0]):
            sure = "Secret" in kinds or data["key"] == "stringData"
            for start, end in _data_values(document[0], data) if sure or not kinds else ():
                value, span = document[0][start:end], (document.start() + start, document.start() + end)
                if sure and re.fullmatch(r"[\d.]+|\w+://\S+|true|false", value):
                    yield span  # elsewhere these would stay
                elif sure or _is_encoded_text(value):
                    yield from secret_parts(text, span, "", Secrecy.ANY)


def _data_values(text: str, data: re.Match[str]) -> list[Span]:
    if data["flow"]:
        return [value.span(1) for value in _FLOW_VALUE.finditer(text, data.end(), text.find("}", data.end()))]
    return [span for _, span in children(text, data.end(), len(data["indent"]))]


def _is_encoded_text(value: str) -> bool:
    return bool(_BASE64.fullmatch(value)) and bool(re.fullmatch(rb"[ -~]{3,}\n?", b64decode(value)))


def _columns(text: str, rows: list[Span], separators: str, least: Secrecy = Secrecy.ONE_WORD) -> Iterator[Span]:
    """The first row names the columns."""
    cell = re.compile(rf"[ \n]*({STRING}|(?:[^{separators}(]|\([^()]*\))*)[^{separators}]*(?:[{separators}]|$)")
    names = [found[1] for found in cell.finditer(text, *rows[0])] if rows else []
    secret = {place: name for place, name in enumerate(names) if secrecy_of(name) >= least}
    for row in rows[1:] if secret else ():
        for place, found in enumerate(cell.finditer(text, *row)):
            if place in secret and found[1]:
                span = content(text, found.span(1)) if found[1][0] in "\"'`" else found.span(1)
                yield from secret_parts(text, span, secret[place], secrecy_of(secret[place]))
