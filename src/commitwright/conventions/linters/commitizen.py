"""What `cz check` says of a message."""

import re
from dataclasses import dataclass

from commitwright.conventions.linters import Finding, drop_comments


@dataclass(frozen=True)
class Commitizen:
    pattern: str
    expected: str
    """The pattern in words."""
    allowed_prefixes: tuple[str, ...]
    max_length: int

    def lint(self, message: str, comment: str | None) -> list[Finding]:
        if comment is None:
            # It reads a commit through `git log`, whose subject is the whole first paragraph on one line.
            subject, _, body = message.partition("\n\n")
            message = " ".join(line.rstrip() for line in subject.split("\n")) + f"\n\n{body}"
        else:
            message = drop_comments(message, "#")
        if not (message := message.strip()):
            return [Finding("the message is empty")]
        if message.startswith(self.allowed_prefixes):
            return []
        found = [] if re.match(self.pattern, message) else [Finding(f"the message should {self.expected}")]
        length = len(message.partition("\n")[0].strip())
        if 0 < self.max_length < length:
            # `cz check` rejects only for a limit given on its command line, and passes over the configured one.
            found.append(Finding(f"the first line has {length} characters, and the limit is {self.max_length}", False))
        return found
