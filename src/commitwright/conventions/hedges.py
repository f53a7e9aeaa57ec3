"""Whether the words around a statement deny it, doubt it or put it off."""

import re

_DOUBT = (
    r"maybe|perhaps|possibly|probably|hopefully|likely|unlikely|unsure|unclear|unknown|not sure|tbd|todo"
    r"|partly|partially|mostly|in part|in theory|i (?:think|hope|guess|believe|doubt)"
)
_CONDITION = (
    r"if|whether|unless|once|when|after|until|then|next|later|eventually|follow-?up|will|would|should|might|may"
)
_FILLER = (
    r"that|for|so|yet|at|as|in|here|i|we|to|really|expected|known|intended|planned|anticipated|whatsoever|because"
    r"|since|afaik|this time|(?:a |api )?(?:breaking|changes?)"
)
_END = r" *(?:[.,;:!?()\n\u2013\u2014]|-+ |\Z)"

DENIAL = (
    rf"(?i:[\s:-]*(?:(?:{_DOUBT}|there (?:are|is)|should be|definitely),? )*"
    rf"(?:(?:no|nope|none|not|nothing|never|n/?a|false|zero|0|{_DOUBT})(?:{_END}| (?:{_FILLER})\b)"
    r"|(?:i )?do(?: not|n['\u2019]t) (?:think|know)|\?))"
)
"""A pattern for an answer other than yes, such as "none for users". "No longer reads v1" is not one."""

_NEGATED = (
    r"(?:\b(?:not|no|non|never|without|avoids?|avoiding|partly|partially|may|might)|n['\u2019]t)"
    r"(?: (?:a|an|any|yet|fully|really|quite|be))* $"
)


def negates(before: str) -> bool:
    return re.search(_NEGATED, before, re.IGNORECASE) is not None


def doubts(words: str) -> bool:
    return re.search(rf"\b(?:{_DOUBT})\b", words, re.IGNORECASE) is not None


def postpones(words: str) -> bool:
    return re.search(rf"\b(?:{_CONDITION})\b", words, re.IGNORECASE) is not None


def takes_back(after: str) -> bool:
    """Whether the clause that follows a statement limits it, as in "fixes #22, but only on Linux"."""
    limit = rf"[ ,;:(\u2013\u2014-]*(?:\?|(?:{_DOUBT}|{_CONDITION}|but|though|although|except|only|not|no|or)\b(?!-))"
    return re.match(limit, after, re.IGNORECASE) is not None
