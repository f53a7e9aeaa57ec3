"""Turns a sentence that the author wrote elsewhere into a subject, if its grammar is plain enough."""

import re
from collections.abc import Callable

from commitwright.conventions.verbs import VERBS, inflect
from commitwright.patterns import lazy_regex

_MORE_VERBS = """
abandon accumulate adapt allocate assume attribute bundle calculate cap clamp coalesce coerce complete compress
confine connect consider continue count debug deduce delegate derive destroy discover display distinguish download
dump elide embed evaluate execute fall favor favour finish flag flatten fold follow free gather give grant group hold
hydrate identify indicate intercept interpret isolate join kill leave locate lock look lower maintain map mock mount
mutate notify offer pad place populate postpone precompute prioritize produce prompt protect prune purge query rebuild
recognise recognize recompute reconnect recreate redirect refuse relax repeat request rerun restart resume reveal roll
scan schedule select shadow signal silence spawn stay stream stub suggest surface swallow take terminate throttle
tolerate translate turn unescape unlock unregister unset upload widen yield
"""
_VERBS = VERBS | frozenset(_MORE_VERBS.split())
_THIRD_PERSON = {inflect(verb, "present"): verb for verb in _VERBS}
_PAST = {inflect(verb, "past"): verb for verb in ("add", "fix", "remove", "drop", "deprecate", "rename", "improve")}
_MODAL = r"(?i)(?:(?:it|we) )?(?:should|must) "
_NEGATION = lazy_regex(r"(?:(?:it|we) )?(?:(?:should|must|does|do|will) not|(?:should|does|do)n't|never) ", re.I)
_ADVERB = r"(?i)(?:always|only|correctly|properly|gracefully|automatically|also) "
_FINITE = lazy_regex(
    r"is|are|was|were|has|have|does|do|can|cannot|will|should|must|would|may|might|works?|fails|throws|\w+n't"
)
_CLAUSE_START = (
    r",? (?=(?:when|whenever|if|unless|that|which|whose|where|because|since|so|while|until|after|before|once|even|but"
    r"|otherwise|instead|rather|without|during|to avoid|to prevent|to ensure)\b)"
    r"|[;:] |, (?!.*\b(?:and|or)\b)| \(| - "  # a comma in a list ends no clause
)
_PHRASE_START = r" (?=(?:in|for|with|via|from|on) )"
_DETERMINERS = ("a", "an", "the", "all", "any", "no", "its", "their", "multiple", "of", "for", "with", "in", "on", "to")
_LATE_PHRASE = lazy_regex(r"(?<!ed) (?=(?:in|for|via) )")
_UNFINISHED = (
    r"(?:\b(?:the|an?|to|of|and|or|but|is|are|so|even|only|ensure|check|sure|for|in|with|when|if|rather|both)"
    r"|,|\b(?:e\.g|i\.e)\.?)$"
)
_CONDITION = r"(?i)\b(?:if|unless|when|whenever|while|until|except|only|provided)\b"
_RESTRICTION = r"(?i)\b(?:but|that|whose|where|with|without|after|before|once|during|in|for|on)\b|(?<!,) which\b"
_EXPLANATION = r"\b(?:because|since|so|instead|rather|to avoid|to prevent|to ensure|by)\b|, (?:which|\w+ing)\b"
_CREDENTIAL = lazy_regex(
    r"pass(?:word|wd|phrase|code)|secret|credential|token|\b(?:pwd?|creds|bearer|otp|pin (?:code|is|\d+))\b"
    r"|(?:api|access|private|licen[sc]e|auth|ssh|signing)[ _-]?key"
    r"|\b(?:log|sign)(?:s|ged|ed)? ?in (?:as|with|using)\b|\w:[^\s:]",
    re.I,
)
_ABBREVIATION = lazy_regex(r"\b(?:[eE]\.g|[iI]\.e|vs|cf|approx|incl)\.|\betc\.(?= [a-z])")
_INNER_DOT = "\N{ONE DOT LEADER}"
_MIN_CUT_CHARS = 25
_NO_ACTION = ("return", "be", "have", "work", "still", "stay", "continue", "pass", "test", "exist", "see")


def mentions_credential(text: str) -> bool:
    """The words around such a mention may be the secret itself, in a shape that no pattern finds."""
    return _CREDENTIAL.search(text) is not None


def with_abbreviations(split: Callable[[list[str]], list[str]], lines: list[str]) -> list[str]:
    """The sentences that `split` finds in the lines, none of which ends at the dot of "e.g." or the like."""
    hidden = [_ABBREVIATION.sub(lambda found: found[0].replace(".", _INNER_DOT), line) for line in lines]
    return [sentence.replace(_INNER_DOT, ".") for sentence in split(hidden)]


def keeps_restrictions(shortened: str, sentence: str) -> bool:
    """Without its condition, a sentence claims more than its author did."""
    lost = sentence.removeprefix(shortened)
    return not (re.search(_CONDITION, lost) or re.search(_RESTRICTION, re.split(_EXPLANATION, lost)[0]))


def as_imperative(sentence: str, *, past: bool = False) -> str:
    """Gives "do not throw" for "should not throw", and nothing if the sentence does not open with its verb."""
    lead, certain = "", False
    if opening := (negation := _NEGATION.match(sentence)) or re.match(_MODAL, sentence):
        lead, certain, sentence = "do not " * bool(negation), True, sentence[opening.end() :]
    if adverb := re.match(_ADVERB, sentence):
        lead, sentence = lead + adverb[0].lower().replace("also ", ""), sentence[adverb.end() :]
    first, _, rest = sentence.partition(" ")
    word = first.lower()
    verb = word if certain or word in _VERBS else _THIRD_PERSON.get(word) or (past and _PAST.get(word))
    if not (verb and rest) or verb in _NO_ACTION:
        return ""
    if not certain:
        # "build fails" and "imports of types" open with a noun that is spelled like a verb.
        noun_first = verb == word and rest.split()[0] in _THIRD_PERSON
        if rest.startswith("of ") or is_statement(f"it {rest}", only_auxiliaries=not noun_first):
            return ""
        if verb != word:
            rest = re.sub(r"\b(and|but|or|then) (\w+)(?= )", _second_verb, rest)
    return f"{lead}{verb} {rest}"


def is_command(sentence: str) -> bool:
    """Whether it opens with a bare verb or its negation. In a comment, "Uses ..." only describes."""
    return (
        bool(_NEGATION.match(sentence) or re.match(_ADVERB, sentence)) or sentence.partition(" ")[0].lower() in _VERBS
    )


def _second_verb(found: re.Match[str]) -> str:
    """In "logs errors and skips the file". Before any other word than a determiner, it may be a plural noun."""
    following = found.string[found.end() :].split()[0]
    is_verb = found[2] == "does" or following in (*_DETERMINERS[:7], "it", "them", "when", "if")
    return f"{found[1]} {_THIRD_PERSON.get(found[2], found[2]) if is_verb else found[2]}"


def is_statement(sentence: str, *, only_auxiliaries: bool = False) -> bool:
    """Whether its main clause has a subject and then a finite verb."""
    words = re.split(_CLAUSE_START, sentence)[0].lower().split()
    if any(map(_FINITE.fullmatch, words[1:])):
        return True
    return not only_auxiliaries and any(
        word in _THIRD_PERSON
        and previous not in _DETERMINERS
        and following not in ("of", "and", "or", "in", "with", "for")
        for previous, word, following in zip(words, words[1:], words[2:], strict=False)
    )


def as_fact(statement: str) -> str:
    """Without "should", which cannot follow "ensure" or "check that". Empty if that takes more than the verb."""
    found = re.fullmatch(r"(.+?) (?:should|must)( not|n't)? (\w+)(.*)", statement)
    if not found:
        return re.sub(r"^(?:The|An?)\b", lambda article: article[0].lower(), statement)
    subject, negated, verb, rest = found.groups()
    head = re.split(_PHRASE_START, subject)[0]
    plural = re.search(r"[^su]s$", head) is not None
    if verb == "be":
        return f"{subject} {'are' if plural else 'is'}{' not' * bool(negated)}{rest}"
    if negated:
        return f"{subject} {'do' if plural else 'does'} not {verb}{rest}"
    return f"{subject} {verb if plural else inflect(verb, 'present')}{rest}" if verb in (*_VERBS, "work") else ""


def shortenings(sentence: str, min_words: int) -> list[str]:
    """The sentence, and then without each of its closing clauses. A negation keeps the condition that limits it."""
    ends = [found.start() for found in re.finditer(_CLAUSE_START, sentence)]
    if re.search(r"\b(?:not|only|never)\b", sentence):
        ends = [
            end for end in ends if not re.match(r",? (?:when|if|unless|that|while|until|after|before)", sentence[end:])
        ]
    if not re.search(r"\b(?:not|only|never|ensure)\b", sentence):
        ends += [found.start() for found in _LATE_PHRASE.finditer(sentence, _MIN_CUT_CHARS)]
    forms = [sentence, *(sentence[:end] for end in sorted(ends, reverse=True))]
    return [
        form
        for form in forms
        if len(form.split()) >= min_words
        and form.count("`") % 2 == 0
        and form.count("(") == form.count(")")
        and not re.search(_UNFINISHED, form)
    ]
