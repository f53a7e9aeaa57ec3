"""One place where a name that means a secret stands, and the ways to read a value for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from commitwright.changes.secrets.expressions import literals
from commitwright.changes.secrets.files import Syntax
from commitwright.changes.secrets.names import Secrecy, is_plural
from commitwright.changes.secrets.values import Span, secret_parts
from commitwright.patterns import lazy_regex

LOOK_AROUND = 300
"""How many characters a rule may read around a name. This keeps the search linear."""

_LINE = lazy_regex(r"[^\n]+")
_QUOTE_NEXT = lazy_regex(r"""[ \t]*["']""")


@dataclass(frozen=True)
class Mention:
    text: str
    syntax: Syntax
    name: str
    level: Secrecy
    start: int
    end: int
    """After the name, and after its closing quote if it has one."""
    before: str
    """What precedes it on its line."""
    quoted: bool

    @property
    def line_start(self) -> int:
        return self.start - len(self.before)

    @property
    def last_part(self) -> str:
        """`equals` in `password.equals`."""
        return self.name.rpartition(".")[2]

    @property
    def is_unmistakable(self) -> bool:
        """`password` and `apiToken` are, but a bare `token` may belong to a parser."""
        return self.level == Secrecy.ANY or bool(re.search(r"[a-z][A-Z]|_", self.last_part))

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Matches what follows the name."""
        return pattern.match(self.text, self.end)

    def at_most(self, level: Secrecy) -> "Mention":
        return replace(self, level=min(self.level, level))

    def doubted_unless(self, sure: object) -> "Mention":
        return self if sure else self.at_most(Secrecy.GENERATED)

    def in_expression(self, start: int) -> Iterator[Span]:
        """The secrets among the strings of the expression at `start`."""
        for span, level in literals(self.text, start, self.level, several=is_plural(self.name)):
            yield from replace(self, level=level).in_lines(span)
            if self.syntax == "data" and _QUOTE_NEXT.match(self.text, start):
                return  # what follows is another argument of a command

    def in_lines(self, span: Span) -> Iterator[Span]:
        for line in _LINE.finditer(self.text, *span):
            yield from self.in_literal(line.span())

    def in_literal(self, span: Span) -> Iterator[Span]:
        return secret_parts(self.text, span, self.name, self.level)
