"""Says what is wrong with a message, by a project's style."""

import re

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.style import Style
from commitwright.patterns import lazy_regex

_BY_TOOLS = lazy_regex(
    r'Merge |Merged (?:PR \d+:|in) |Revert "|Reapply "|fixup! |squash! |amend! |v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$'
)


def problems(message: str, style: Style) -> list[str]:
    """Empty for a good message, and for those that git, a forge or a release tool writes."""
    line, second, *_ = [*message.strip().split("\n"), ""]
    if not line:
        return ["the message is empty"]
    if _BY_TOOLS.match(line):
        return []
    found = []
    if (header := style.parse(line.strip())) is None:
        starts = f"; start with one of {', '.join(style.types)}" if style.types else ""
        found.append(f"the first line should be {CONVENTIONS[style.convention].PATTERN}{starts}")
    elif style.types and header.type and header.type not in style.types:
        found.append(f"the type '{header.type}' is not one of {', '.join(style.types)}")
    if header and not allows_scope(style, header.scope):
        unlisted = header.scope and style.scope_use != "forbidden"
        allowed = f"the scope '{header.scope}' is not one of {', '.join(style.scopes)}"
        found.append(allowed if unlisted else f"a scope is {style.scope_use}")
    if len(line.strip()) > style.max_length:
        found.append(f"the first line has {len(line.strip())} characters, and the limit is {style.max_length}")
    if second.strip():
        found.append("the second line should be blank")
    return found


def allows_scope(style: Style, scope: str) -> bool:
    if style.scope_use == ("forbidden" if scope else "required"):
        return False
    parts = {part.strip() for part in re.split(r"[,/]", scope)}
    return not (scope and style.scopes) or scope in style.scopes or parts <= set(style.scopes)
