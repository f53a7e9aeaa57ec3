"""Which names the draft may quote."""

from functools import lru_cache

from commitwright.changes.strings import outside_values
from commitwright.engine.draft.analysis import IDENTIFIER, ChangeAnalysis


def quotable(analysis: ChangeAnalysis, name: str) -> bool:
    """False for a word that the change has only in the values of strings."""
    return _names(analysis).issuperset(IDENTIFIER.findall(name))


@lru_cache(maxsize=1)
def _names(analysis: ChangeAnalysis) -> frozenset[str]:
    return frozenset(IDENTIFIER.findall(outside_values(analysis.files)))
