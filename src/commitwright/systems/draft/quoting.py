"""Which names the draft may quote."""

from functools import lru_cache

from commitwright.changes.strings import outside_values
from commitwright.systems.draft.view import IDENTIFIER, View


def quotable(view: View, name: str) -> bool:
    """False for a word that the change has only in the values of strings."""
    return _names(view).issuperset(IDENTIFIER.findall(name))


@lru_cache(maxsize=1)
def _names(view: View) -> frozenset[str]:
    return frozenset(IDENTIFIER.findall(outside_values(view.files)))
