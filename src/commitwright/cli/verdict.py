"""Decides on a message: by the project's linter if it has one, and otherwise by its style."""

import atexit
import re
import signal
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from commitwright.cli import say
from commitwright.conventions.check import problems
from commitwright.conventions.linters import Finding
from commitwright.conventions.style import Style
from commitwright.settings.linters import MALFORMED
from commitwright.settings.linters.config import Config

if TYPE_CHECKING:
    from multiprocessing.pool import Pool

_PATTERN_SECONDS = 2
_TOO_SLOW = f"its pattern took over {_PATTERN_SECONDS} seconds"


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
            return _in_time(partial(config.linter.lint, message, comment))
        except (TimeoutError, re.error, *MALFORMED) as error:
            say(f"{config.file} is not enforced: {error}")
            self._failed.add(config.file)
            return None


def rejects(findings: list[Finding]) -> bool:
    return any(finding.is_error for finding in findings)


def _in_time(lint: Callable[[], list[Finding]]) -> list[Finding]:
    """A regular expression holds the interpreter, so no thread could end it. A signal can, but Windows has none."""
    if not hasattr(signal, "SIGALRM"):
        return _in_another_process(lint)

    def stop(*_: object) -> None:
        raise TimeoutError(_TOO_SLOW)

    previous = signal.signal(signal.SIGALRM, stop)
    signal.alarm(_PATTERN_SECONDS)
    try:
        return lint()
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)


def _in_another_process(lint: Callable[[], list[Finding]]) -> list[Finding]:
    result = _worker().apply_async(lint)
    result.wait(_PATTERN_SECONDS)
    if not result.ready():
        _worker().terminate()
        _worker.cache_clear()
        raise TimeoutError(_TOO_SLOW)
    return result.get()


@cache
def _worker() -> "Pool":
    import multiprocessing

    pool = multiprocessing.get_context("spawn").Pool(1)
    atexit.register(pool.terminate)
    pool.apply(rejects, ([],))  # waits for its start and its imports, which are no pattern's fault
    return pool
