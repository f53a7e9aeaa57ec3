"""NNGen's retrieval: the five nearest diffs by bag-of-words cosine, re-ranked by BLEU."""

from collections.abc import Iterator, Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from commitwright.papers.retrieval import MAX_DIFF_CHARS

_SHORTLIST = 5


def nearest(pool: Sequence[str], queries: Sequence[str], allowed: Sequence[Sequence[int]]) -> Iterator[int | None]:
    """For each query, the best of the pool's rows that it is allowed to see."""
    diffs = [diff[:MAX_DIFF_CHARS] for diff in (*pool, *queries)]
    bags = normalize(CountVectorizer(token_pattern=r"\w+|[^\w\s]").fit_transform(diffs))
    known = bags[: len(pool)]
    bleu = BLEU(effective_order=True)
    for row, visible in enumerate(allowed, len(pool)):
        rows = np.asarray(visible, dtype=int)
        similarity = (known @ bags[row].toarray().ravel())[rows]
        shortlist = rows[np.argsort(-similarity, kind="stable")[:_SHORTLIST]].tolist()
        overlap = {other: bleu.sentence_score(diffs[other], [diffs[row]]).score for other in shortlist}
        yield max(overlap, key=overlap.__getitem__, default=None)
