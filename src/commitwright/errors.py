"""The error that both front doors show as one plain message."""


class CommitwrightError(Exception):
    """A failure whose text names the cause and, where there is one, the remedy."""
