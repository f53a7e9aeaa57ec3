"""Tells a sentence that says what a change does ("fix the build") from one that says why ("Builds were failing")."""

import re

from commitwright.conventions.verbs import verb_of
from commitwright.patterns import lazy_regex

_ALSO_NOUNS = """
access address block build cache call change check clone compile copy export fail fetch filter format import install
limit link load log mark match merge note open parse pass print process record refresh release reload render report
retry return run save sort start support sync test transform trigger update upgrade watch write read
"""
_NOUN_STARTS = frozenset(_ALSO_NOUNS.split())
_AUXILIARY = lazy_regex(r"is|are|was|were|has|have|had|does|did|can|cannot|could|will|would|should|must|\w+n['\u2019]t")
_TROUBLE = lazy_regex(
    r"fail(?:s|ed)|br(?:oke|eaks)|crash(?:es|ed)|h(?:angs|ung)|t(?:akes|ook)|need(?:s|ed)|ke(?:eps|pt)|g(?:ets|ot)"
    r"|leak(?:s|ed)|thr(?:ows|ew)|gr(?:ows|ew)|went|became|stopped|doubled|regressed|timed|never|used"
)
_CLAUSE_BREAK = lazy_regex(
    r"[,;:(]|\b(?:when|whenever|if|unless|that|which|who|what|why|how|where|whether|because|since|so|as|while|until"
    r"|after|before|once|and|but|for|to)\b"
)
_DETERMINERS = frozenset(("a", "an", "the", "all", "each", "every", "any", "our", "its", "this", "these"))
# An update "updates the parser" far more often than updates do something.
_USUALLY_VERBS = frozenset(("update", "upgrade", "change", "support"))


def is_imperative(sentence: str) -> bool:
    """Other tenses count too, as in "Fixed the crash", as long as the sentence has no subject of its own."""
    if re.match(r"(?:do not|don['\u2019]t) \w", sentence, re.IGNORECASE):
        return True
    first, _, rest = sentence.lower().partition(" ")
    if not (verb := verb_of(first)):
        return False
    clause = re.findall(r"[\w'\u2019]+", _CLAUSE_BREAK.split(rest, maxsplit=1)[0])
    if not clause or clause[0] in _DETERMINERS:
        return True
    # "Use of eval ...", "Support asked for it"
    if _AUXILIARY.fullmatch(clause[0]) or clause[0] == "of" or re.fullmatch(r"\w{3,}ed", " ".join(clause)):
        return False
    if verb[0] not in _NOUN_STARTS and verb[1] != "past":
        return True
    if verb[1] == "present" and verb[0] not in _USUALLY_VERBS:
        return False
    return not is_statement(" ".join(clause), troubles=verb[0] in _NOUN_STARTS)


def is_statement(sentence: str, troubles: bool = True) -> bool:
    """Whether its main clause has a finite verb. Those of `troubles`, such as "failed", can be adjectives too."""
    clause = re.findall(r"[\w'\u2019]+", _CLAUSE_BREAK.split(sentence.lower(), maxsplit=1)[0])
    if clause[:1] in (["failed"], ["timed"]) and re.fullmatch(r"\w+s|out", "".join(clause[1:2])):
        clause = clause[1:]  # "retry failed uploads"
    return any(_AUXILIARY.fullmatch(word) or (troubles and _TROUBLE.fullmatch(word)) for word in clause)
