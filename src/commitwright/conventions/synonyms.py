"""What projects call the Angular types: `New` or `✨ feat` for `feat`."""

from collections.abc import Sequence

from commitwright.patterns import lazy_regex

_SYNONYMS = {
    "feat": ("feature", "new", "add", "added"),
    "fix": ("bugfix", "bug fix", "bug", "fixed", "hotfix"),
    "docs": ("doc", "documentation"),
    "test": ("tests", "testing"),
    "perf": ("performance",),
    "refactor": ("refactoring",),
    "style": ("format",),
    "chore": ("misc", "maintenance"),
}
_EMOJI = lazy_regex(r"^(?::\w+:)?\W*|\W+$")
_MEANINGS = {word: kind for kind, words in _SYNONYMS.items() for word in words}


def meaning(kind: str) -> str:
    """The Angular type that it stands for, or else its bare word."""
    word = _word(kind)
    return _MEANINGS.get(word, word)


def synonym(kind: str, types: Sequence[str]) -> str | None:
    """The one of `types` with the same word, or else with the same meaning."""
    matches = (other for key in (_word, meaning) for other in types if key(other) == key(kind))
    return next(matches, None)


def _word(kind: str) -> str:
    return _EMOJI.sub("", kind).lower() or kind
