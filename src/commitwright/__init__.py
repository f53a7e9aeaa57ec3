"""Writes the commit message a project's own maintainers would have written."""

TYPE_CHECKING = False  # as in `typing`, which takes longer to import than all of this
if TYPE_CHECKING:
    from commitwright.api import score, suggest
    from commitwright.engine.suggestion import Suggestion
    from commitwright.errors import CommitwrightError

__all__ = ["CommitwrightError", "Suggestion", "score", "suggest"]


def __getattr__(name: str) -> object:
    """The public names are imported on first use, so that `import commitwright` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'commitwright' has no attribute '{name}'")

    from importlib import import_module

    return getattr(import_module("commitwright.api"), name)


def __dir__() -> list[str]:
    return __all__
