"""Decides on a message: by the project's linter if it has one, and otherwise by its style."""

import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from commitwright.cli import say
from commitwright.conventions.check import problems
from commitwright.conventions.linters import Finding
from commitwright.conventions.style import Style
from commitwright.settings.linters import MALFORMED
from commitwright.settings.linters.config import Config

_PATTERN_SECONDS = 2


@dataclass
class Checker:
    style: Style
    configs: list[Config]
    """Those of the project's linters."""
    advise: bool
    """Whether to warn of what a linter accepts and the style does not."""
    _failed: set[str] = field(default_factory=set)

    def findings(self, message: str, comment: str | None, stored: Callable[[str], str] = str) -> list[Finding]:
        """`stored` gives the message as git will keep it.

        With two linters nothing says which of them guards commits, so it takes both to reject.
        """
        by_style = [Finding(problem) for problem in problems(stored(message), self.style)]
        if not self.configs:
            return by_style
        verdicts = [self._lint(config, message, comment) for config in self.configs]
        found = [finding for verdict in verdicts for finding in verdict or ()]
        if all(rejects(verdict or []) for verdict in verdicts) and not any(
            config.why_unenforced for config in self.configs
        ):
            return found
        found = found or (by_style if self.advise or None in verdicts else [])
        return [replace(finding, is_error=False) for finding in found]

    def _lint(self, config: Config, message: str, comment: str | None) -> list[Finding] | None:
        if config.linter is None or config.file in self._failed:
            return None
        try:
            with _time_limit(_PATTERN_SECONDS):
                return config.linter.lint(message, comment)
        except (TimeoutError, re.error, *MALFORMED) as error:
            say(f"{config.file} is not enforced: {error}")
            self._failed.add(config.file)
            return None


def rejects(findings: list[Finding]) -> bool:
    return any(finding.is_error for finding in findings)


@contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    """By a signal, because a regular expression holds the interpreter and no thread could end it."""
    if not hasattr(signal, "SIGALRM"):
        yield
        return

    def stop(*_: object) -> None:
        raise TimeoutError(f"its pattern took over {seconds} seconds")

    previous = signal.signal(signal.SIGALRM, stop)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)
