"""The words of code and prose, as search, classification and ranking all count them."""

from commitwright.patterns import lazy_regex

_WORD = lazy_regex(r"[A-Z]?[a-z]{2,24}|[A-Z]{2,12}(?![a-z])|[^\x00-\x7f\W]{1,24}")


def words(text: str) -> list[str]:
    """Lower-cased, with identifiers split at humps and underscores."""
    return " ".join(_WORD.findall(text)).lower().split()
