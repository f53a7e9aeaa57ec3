"""B-Norm: smoothed, lower-cased sentence BLEU."""

import math
from collections import Counter

from nltk.util import ngrams

from commitwright.evaluation.metrics.tokens import tokens

_MAX_ORDER = 4


def b_norm(hypothesis: str, reference: str) -> float:
    """From 0 to 1."""
    ours, theirs = ([token.lower() for token in tokens(text)] for text in (hypothesis, reference))
    if not set(ours) & set(theirs):
        return 0.0
    log_precision = 0.0
    for order in range(1, _MAX_ORDER + 1):
        grams = Counter(ngrams(ours, order))
        matches = (grams & Counter(ngrams(theirs, order))).total()
        smoothing = order > 1
        log_precision += math.log(matches + smoothing) - math.log(grams.total() + smoothing)
    return math.exp(log_precision / _MAX_ORDER + min(0, 1 - (len(theirs) + 1) / (len(ours) + 1)))
