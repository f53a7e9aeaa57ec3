"""ERICommitter's three scores. Its "BLEU" and "METEOR" are not those metrics, and serve only to compare with it."""

import re
import warnings
from collections import Counter
from math import hypot
from statistics import harmonic_mean

from nltk.translate.bleu_score import sentence_bleu
from rouge import Rouge
from sklearn.feature_extraction.text import CountVectorizer

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])")
_WORDS = CountVectorizer().build_analyzer()
_ROUGE = Rouge(metrics=["rouge-l"])


def eri_scores(message: str, reference: str) -> dict[str, float]:
    ours, theirs = _split_camel_case(message), _split_camel_case(reference)
    with warnings.catch_warnings(action="ignore"):  # nltk advises the smoothing that the paper does without
        bleu = sentence_bleu([theirs], ours)
    scorable = ours.strip(".") and theirs.strip(".")
    return {
        "eri_bleu": 100 * float(bleu),
        "eri_meteor": _cosine(ours, theirs) * harmonic_mean([len(ours), len(theirs)]),
        "eri_rouge_l": 100 * _ROUGE.get_scores(ours, theirs)[0]["rouge-l"]["f"] if scorable else 0.0,
    }


def _split_camel_case(text: str) -> str:
    mixed = (
        (word, len(word) > 1 and word not in (word.lower(), word.upper()) and "_" not in word) for word in text.split()
    )
    return " ".join(
        _CAMEL_CASE_BOUNDARY.sub(" ", word).lower() if is_camel_case else word for word, is_camel_case in mixed
    )


def _cosine(left: str, right: str) -> float:
    ours, theirs = Counter(_WORDS(left)), Counter(_WORDS(right))
    shared = sum(count * theirs[word] for word, count in ours.items())
    return shared / (hypot(*ours.values()) * hypot(*theirs.values())) if shared else 0.0
