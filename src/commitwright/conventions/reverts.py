"""Words the first line of a revert as a project does."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from commitwright.conventions import CONVENTIONS, angular
from commitwright.conventions.check import problems
from commitwright.conventions.emoji import EMOJI
from commitwright.conventions.style import Style

_RECENT_REVERTS = 5
_BY_GIT = 'Revert "{line}"'
_QUOTING = (
    rf"(?:(?P<lead>{EMOJI} ?|[a-z]+: )|(?P<area>\S+: |\[\S+\] ))?"
    r"""(?P<opening>[Rr]evert[:,]? (?P<quote>["'`])).+(?P=quote)"""
)
_TYPED = r"(?P<type>[Rr]evert)(?:\([^()]*\))?: (?P<rest>.+)"


def revert_line(reverted: str, earlier: Iterable[str], style: Style) -> str:
    """Takes the first line of the reverted commit, and the project's subjects, newest first."""
    forms = (_form_of(subject, style) for subject in earlier if "evert" in subject)
    usual = Counter(islice(filter(None, forms), _RECENT_REVERTS)).most_common(1)
    header = style.parse(reverted)
    if usual and usual[0][0] != _BY_GIT and (header or "{area}" not in usual[0][0]):
        line = usual[0][0].format(
            line=reverted,
            subject=header.subject if header else reverted,
            scope=f"({header.scope})" if header and header.scope else "",
            area=reverted.partition(header.subject)[0] if header else "",
        )
        if not (style.prescribed and problems(line, style)):
            return line
    again = re.fullmatch(r'Revert "(?!Revert ")(.+)"', reverted)
    return f'Reapply "{again[1]}"' if again else _BY_GIT.format(line=reverted)


def _form_of(subject: str, style: Style) -> str:
    """A template, if the subject is that of a revert and is not in its author's own words."""
    if found := re.fullmatch(_QUOTING, subject):
        if CONVENTIONS[style.convention].TYPE_IS_AREA and (found["lead"] or found["area"]):
            return f"{{area}}{found['opening']}{{subject}}{found['quote']}"
        lead = found["lead"] or re.sub(r"\(.*\)", "{scope}", re.sub(r"[{}]", "", found["area"] or ""))
        return f"{lead}{found['opening']}{{line}}{found['quote']}"
    if found := re.fullmatch(_TYPED, subject):
        is_whole = angular.parse(found["rest"]) or style.convention != "angular"
        return found["type"] + (": {line}" if is_whole else "{scope}: {subject}")
    return ""
