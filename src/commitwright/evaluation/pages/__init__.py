"""HTML pages that are one file each and load nothing: the template engine, charts, and diffs made ready to show."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from commitwright.evaluation.table import labelled

GENERATOR = '<meta name="generator" content="Commitwright">'


def render(template: str, **values: Any) -> str:
    """Every value is escaped, since diffs, messages and names are other people's text."""
    return _environment().get_template(template).render(generator=GENERATOR, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"number": _number, "p_value": _p_value, "counted": counted, "labelled": labelled}
    return environment


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _number(value: float | None, places: int = 2) -> str:
    return "n/a" if value is None else f"{value:z,.{places}f}"


def _p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else _number(value, 3)
