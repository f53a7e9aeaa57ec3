"""`Remove the unused parser`"""

from commitwright.conventions.header import Header

TYPES: tuple[str, ...] = (
    *("add", "fix", "remove", "update", "ignore", "use", "move", "prepare"),
    *("improve", "revert", "handle", "rename", "allow", "set", "replace"),
)
PATTERN = "a verb, then its object"


def parse(line: str) -> Header | None:
    verb, _, rest = line.partition(" ")
    return Header(verb.lower(), "", rest.strip()) if verb.lower() in TYPES and rest.strip() else None


def format(header: Header) -> str:
    return f"{header.type} {header.subject}"


def default_type(intent: str, area: str) -> str:
    return {"feat": "add", "fix": "fix", "perf": "improve"}.get(intent, "update")
