"""Log-MNEXT, a METEOR variant fitted to commit messages."""

import unicodedata
from collections.abc import Callable, Container
from itertools import pairwise
from typing import Any, NamedTuple

from nltk.stem.porter import PorterStemmer

from commitwright.evaluation.metrics.tokens import spaced

_PUNCTUATION = "!()-[]{};:'\"\\,<>./?@#$%^&*_~"
_GENERAL_PUNCTUATION = range(0x2000, 0x2070)
_STEM_WEIGHT, _SYNONYM_WEIGHT = 0.8, 0.6
_PRECISION_FACTOR, _RECALL_FACTOR = 0.85, 0.15  # alpha and 1 - alpha in the paper
_PENALTY_EXPONENT, _MAX_PENALTY = 2.35, 0.45  # beta and gamma
_stem = PorterStemmer().stem

_Words = dict[int, str]
_Pair = tuple[int, int]


class Parts(NamedTuple):
    f: float
    penalty: float

    @property
    def score(self) -> float:
        return self.f * (1 - self.penalty)


def log_mnext(hypothesis: str, reference: str, wordnet: Any, *, delete_punctuation: bool = False) -> Parts:
    """The thesis turns punctuation into spaces; the metric's authors delete it."""
    ours, theirs = (_words(text, "" if delete_punctuation else " ") for text in (hypothesis, reference))
    our_size, their_size = len(ours), len(theirs)

    exact = _match(ours, theirs, lambda word: {word})
    # As in the authors' script, words that match by stem remain available to the synonym stage.
    stems = _match(_stems(ours), _stems(theirs), lambda stem: {stem})
    synonyms = _match(ours, theirs, lambda word: _synonyms(word, wordnet))
    synonyms_only = set(synonyms) - set(stems)
    weight = len(exact) + _STEM_WEIGHT * len(stems) + _SYNONYM_WEIGHT * len(synonyms_only)
    if not weight:
        return Parts(0.0, 0.0)
    precision, recall = weight / our_size, weight / their_size
    f = precision * recall / (_PRECISION_FACTOR * precision + _RECALL_FACTOR * recall)
    if len(exact) + len(stems) + len(synonyms_only) == our_size == their_size:
        return Parts(f, 0.0)
    pairs = sorted(exact + stems + synonyms, key=lambda pair: pair[0])
    chunks = 1 + sum(after != (before[0] + 1, before[1] + 1) for before, after in pairwise(pairs))
    return Parts(f, _MAX_PENALTY * (chunks / len(pairs)) ** _PENALTY_EXPONENT)


def _words(text: str, for_punctuation: str) -> _Words:
    text = spaced(text)
    marks = [*_PUNCTUATION, *filter(_is_punctuation_of_another_script, text)]
    return dict(enumerate(text.translate(str.maketrans(dict.fromkeys(marks, for_punctuation))).lower().split()))


def _is_punctuation_of_another_script(character: str) -> bool:
    """English's own curly quotes and dashes are not on the authors' list, and count as words in their values."""
    english = character.isascii() or ord(character) in _GENERAL_PUNCTUATION
    return not english and unicodedata.category(character).startswith("P")


def _match(ours: _Words, theirs: _Words, equals: Callable[[str], Container[str]]) -> list[_Pair]:
    """Greedy, from the last word backwards. Matched words are taken out of both sides."""
    pairs = []
    for place in reversed(list(ours)):
        accepted = equals(ours[place])
        partner = next((other for other in reversed(theirs) if theirs[other] in accepted), None)
        if partner is not None:
            pairs.append((place, partner))
            del ours[place], theirs[partner]
    return pairs


def _stems(words: _Words) -> _Words:
    return {place: _stem(word) for place, word in words.items()}


def _synonyms(word: str, wordnet: Any) -> set[str]:
    return {name for synset in wordnet.synsets(word) for name in synset.lemma_names() if "_" not in name}
