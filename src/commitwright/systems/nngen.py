"""NNGen: the nearest diff's message, as it stands."""

from commitwright.systems.case import Case


def write(case: Case) -> list[str]:
    return [case.example.message if case.example else ""]
