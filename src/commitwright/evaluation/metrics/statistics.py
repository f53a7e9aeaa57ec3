"""What is measured on each message. Aggregation works on these numbers alone, so a bootstrap never rescores."""

from dataclasses import dataclass
from typing import Any

from nltk.translate.meteor_score import single_meteor_score
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.bleu import BLEU

from commitwright.changes.grounding import ungrounded
from commitwright.conventions import CONVENTIONS, split
from commitwright.conventions.message import body_of
from commitwright.conventions.style import Style
from commitwright.evaluation.bodies import joined, own_words
from commitwright.evaluation.metrics.b_norm import b_norm
from commitwright.evaluation.metrics.log_mnext import log_mnext
from commitwright.evaluation.metrics.rouge import common_subsequence, rouge_l, subject_rouge_l
from commitwright.evaluation.metrics.tokens import normalised, spaced, tokens

BLEU_ORDERS = range(1, 5)
BLEU_COUNTS = (*(f"{part}_{order}" for part in ("matches", "total") for order in BLEU_ORDERS), "size", "reference_size")
FURTHER_REPEATS = "further_repeats"
"""In a run with repeats, the column that lists a commit's statistics in each one after the first, as JSON."""

_BLEU = {"bleu": BLEU(effective_order=True), "bleu_lower": BLEU(effective_order=True, lowercase=True)}


@dataclass(frozen=True)
class Outcome:
    message: str
    """The whole message. Most metrics read only its first line."""
    reference: str
    """The real first line."""
    convention: str
    evidence: str
    """From `changes.grounding.evidence`."""
    types: tuple[str, ...] = ()
    """The types that count as well formed; any, if empty."""
    example_type: str | None = None
    body: str | None = None
    """The real body, from `body_of`. None if the corpus does not know it."""


def measure(outcome: Outcome, wordnet: Any | None) -> dict[str, float]:
    """Without WordNet, the metrics that need it are absent."""
    message, reference = outcome.message.partition("\n")[0], outcome.reference
    ours, theirs = split(message, outcome.convention), split(reference, outcome.convention)
    parses = CONVENTIONS[outcome.convention].parse(message) is not None
    style = Style(outcome.convention, CONVENTIONS[outcome.convention].TYPES)
    found: dict[str, float] = {
        "subject_rouge_l": 100 * subject_rouge_l(message, reference, outcome.convention),
        "rouge_l": 100 * rouge_l(message, reference),
        "b_norm": 100 * b_norm(message, reference),
        "edit_similarity": 100 * Levenshtein.normalized_similarity(normalised(message), normalised(reference)),
        "type_accuracy": parses and ours.type == theirs.type,
        "prefix_accuracy": parses and (ours.type, ours.scope) == (theirs.type, theirs.scope),
        "format_share": style.follows(message) and (not outcome.types or ours.type in outcome.types),
        "grounded": not ungrounded(spaced(message), normalised(outcome.evidence)),
        "mean_lcs": common_subsequence(message, reference),
        "mean_length": len(spaced(message).split()),
    }
    if outcome.body is not None:
        found["message_rouge_l"] = 100 * rouge_l(own_words(outcome.message), joined(reference, outcome.body))
        found["body_accuracy"] = bool(body_of(outcome.message)) == bool(outcome.body)
    if outcome.example_type is not None:
        found["match_accuracy"] = outcome.example_type == theirs.type
    for name, bleu in _BLEU.items():
        score = bleu.sentence_score(spaced(message), [spaced(reference)])
        counts = (*score.counts, *score.totals, score.sys_len, score.ref_len)
        found |= {f"{name}_{part}": count for part, count in zip(BLEU_COUNTS, counts, strict=True)}
    if wordnet is not None:
        found |= _with_synonyms(message, reference, wordnet)
    return {name: float(value) for name, value in found.items()}


def _with_synonyms(message: str, reference: str, wordnet: Any) -> dict[str, float]:
    pair = [tokens(text, underscores_join=True) for text in (reference, message)]
    meteor = single_meteor_score(*pair, wordnet=wordnet)
    unpenalised = single_meteor_score(*pair, wordnet=wordnet, gamma=0)
    parts = log_mnext(message, reference, wordnet)
    return {
        "meteor": 100 * meteor,
        "meteor_f": 100 * unpenalised,
        "meteor_penalty": 1 - meteor / unpenalised if unpenalised else 0,
        "log_mnext": 100 * parts.score,
        "log_mnext_f": 100 * parts.f,
        "log_mnext_penalty": parts.penalty,
    }
