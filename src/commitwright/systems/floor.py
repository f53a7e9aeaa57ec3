"""The predicted prefix and the word "update": what a system scores while saying nothing."""

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.header import Header
from commitwright.systems.case import Case


def write(case: Case) -> list[str]:
    return [CONVENTIONS[case.convention].format(Header(case.type, case.scope, "update"))]
