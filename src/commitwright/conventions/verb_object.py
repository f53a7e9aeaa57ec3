"""`Remove the unused parser`"""

from collections.abc import Sequence

from commitwright.conventions.base import Convention
from commitwright.conventions.header import Header
from commitwright.conventions.verbs import verb_of

# Many plain sentences start with one of the verbs, so it takes nearly all of a history to show a rule.
_MIN_LINES, _MIN_SHARE = 10, 0.85


class VerbObject(Convention):
    PATTERN = "a verb, then its object"
    TYPES = (
        *("add", "fix", "remove", "update", "ignore", "use", "move", "prepare"),
        *("improve", "revert", "handle", "rename", "allow", "set", "replace"),
    )
    HAS_PREFIX = False

    def parse(self, line: str) -> Header | None:
        verb, _, rest = line.partition(" ")
        return Header(verb.lower(), "", rest.strip()) if verb.lower() in self.TYPES and rest.strip() else None

    def format(self, header: Header) -> str:
        return f"{header.type} {header.subject}"

    def default_type(self, intent: str, area: str) -> str:
        return {"feat": "add", "fix": "fix", "perf": "improve"}.get(intent, "update")

    def describes(self, lines: Sequence[str]) -> bool:
        return len(lines) >= _MIN_LINES and sum(map(self.accepts_subject, lines)) >= _MIN_SHARE * len(lines)

    def accepts_subject(self, subject: str) -> bool:
        return self.parse(subject) is not None

    def reword(self, header: Header) -> str | None:
        """A listed verb has to lead, and "update" is true of any change."""
        first, _, rest = header.subject.partition(" ")
        if first.lower() in self.TYPES:
            return None
        if verb := verb_of(first):
            return f"update code to {verb[0]} {rest}".strip()
        return f"{header.type or 'update'} {header.subject.strip()}"
