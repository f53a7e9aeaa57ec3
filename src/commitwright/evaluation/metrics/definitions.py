"""Each metric's name, its formula over summed statistics, and the signature of its settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from sacrebleu.metrics.bleu import BLEU, BLEUScore

from commitwright.evaluation.metrics.statistics import BLEU_COUNTS, BLEU_ORDERS
from commitwright.evaluation.metrics.tokens import SIGNATURE as _SCRIPTS


@dataclass(frozen=True)
class Metric:
    columns: tuple[str, ...]
    formula: Callable[[Sequence[float], int], float]
    """From the columns' sums and the number of messages."""
    signature: str
    diagnostic: bool = False
    """A diagnostic explains a score; more of it is not better, so it gets no significance test."""


def _mean(name: str, signature: str, diagnostic: bool = False) -> tuple[str, Metric]:
    return name, Metric((name,), lambda sums, count: sums[0] / count, f"mean|{signature}", diagnostic)


def _of_bleu(name: str, source: str, pick: Callable[[BLEUScore], float]) -> tuple[str, Metric]:
    def formula(sums: Sequence[float], _: int) -> float:
        *ngrams, size, reference_size = (round(total) for total in sums)
        matches, totals = ngrams[: len(BLEU_ORDERS)], ngrams[len(BLEU_ORDERS) :]
        return pick(BLEU.compute_bleu(matches, totals, size, reference_size, smooth_method="exp"))

    case = "lc" if source == "bleu_lower" else "mixed"
    signature = f"corpus|case:{case}|tok:13a|{_SCRIPTS}|smooth:exp|sacrebleu:{version('sacrebleu')}"
    return name, Metric(tuple(f"{source}_{part}" for part in BLEU_COUNTS), formula, signature, name != source)


def _precision(order: int) -> tuple[str, Metric]:
    return _of_bleu(f"precision_{order}", "bleu", lambda score: score.precisions[order - 1])


_ROUGE = f"tok:words|{_SCRIPTS}|stem:no|rouge-score:{version('rouge-score')}"
_METEOR = f"punct:tokens|{_SCRIPTS}|wordnet:3.0|nltk:{version('nltk')}"
_LOG_MNEXT = f"punct:space|{_SCRIPTS}|alpha:0.85|beta:2.35|gamma:0.45|wordnet:3.0"

METRICS = dict(
    [
        _mean("subject_rouge_l", f"prefix:removed|{_ROUGE}"),
        _of_bleu("bleu", "bleu", lambda score: score.score),
        _of_bleu("bleu_lower", "bleu_lower", lambda score: score.score),
        _mean("b_norm", f"case:lc|{_SCRIPTS}|smooth:add-one"),
        _mean("rouge_l", _ROUGE),
        _mean("meteor", _METEOR),
        _mean("log_mnext", _LOG_MNEXT),
        _mean("message_rouge_l", f"body:kept|trailers:removed|{_ROUGE}"),
        _mean("body_accuracy", "presence|trailers:removed"),
        _mean("type_accuracy", "type"),
        _mean("prefix_accuracy", "type+scope"),
        _mean("match_accuracy", "example's type"),
        _mean("format_share", "parses+known type"),
        _mean("grounded", f"identifiers+paths+versions+tickets|{_SCRIPTS}"),
        _mean("edit_similarity", "levenshtein|unit:char|unicode:nfkc"),
        _mean("eri_bleu", "humps:split|unit:char|smooth:none"),
        _mean("eri_meteor", "humps:split|cosine*length"),
        _mean("eri_rouge_l", "humps:split|rouge:1.0.1"),
        _of_bleu("brevity_penalty", "bleu", lambda score: score.bp),
        *map(_precision, BLEU_ORDERS),
        _mean("mean_lcs", _ROUGE, diagnostic=True),
        _mean("mean_length", f"tok:whitespace|{_SCRIPTS}", diagnostic=True),
        _mean("meteor_f", _METEOR, diagnostic=True),
        _mean("meteor_penalty", _METEOR, diagnostic=True),
        _mean("log_mnext_f", _LOG_MNEXT, diagnostic=True),
        _mean("log_mnext_penalty", _LOG_MNEXT, diagnostic=True),
    ]
)
