"""The part of a whole message that is scored and judged: what an author wrote, less what tools and forges add."""

from commitwright.conventions.message import body_of, subject_line


def joined(subject: str, body: str) -> str:
    return f"{subject}\n\n{body}" if body else subject


def own_words(message: str) -> str:
    """The whole message, without trailers and without a pull request's number."""
    return joined(subject_line(message), body_of(message))
