"""Recognises the commits whose messages a tool dictates: releases, dependency bumps, merges and reverts."""

import re

from commitwright.patterns import lazy_regex

_PREFIX = r"(?:[\w -]{1,20}(?:\([^()]*\))?!?: |:\w+: |[^\w\s]{1,4} ?)?"
_VERSION = r"v?\d+\.\d+"
_ROUTINE = lazy_regex(
    "|".join(
        (
            r"(?:release|bump)(?:\([^()]*\))?: (?:\S+ )?(?:version )?\S*\d+\.\d+",
            r"\w+\((?:deps|deps-dev|dev-deps|release)\): (?:update|upgrade|bump|pin|lock|publish|v?\d)",
            rf"{_PREFIX}(?:(?:release|publish|start|prepare|version) ){{0,2}}(?:\S+@)?{_VERSION}\S*$",
            rf"{_PREFIX}(?:bump|upgrade|update|pin) (?:\S+ ){{1,4}}(?:from \S+ )?to [`^~]?v?\d",
            rf"{_PREFIX}(?:bump|upgrade|update) (?:all |dev |non-major )*(?:dep(?:endencie)?s|version|lock ?file)$",
            r"merge (?:branch|pull request|remote|tag|commit)",
            r'(?:revert:? "|fixup! |squash! |amend! )',
        )
    ),
    re.IGNORECASE,
)


def is_routine(subject: str) -> bool:
    return _ROUTINE.match(subject) is not None
