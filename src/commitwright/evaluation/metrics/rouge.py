"""ROUGE-L, on whole messages and on subjects."""

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import Tokenizer

from commitwright.conventions import split
from commitwright.evaluation.metrics.tokens import tokens


class _Words(Tokenizer):  # type: ignore[misc]
    """On ASCII it equals the package's own tokenizer, which throws every other letter away."""

    def tokenize(self, text: str) -> list[str]:
        found = [token.lower() for token in tokens(text)]
        words = [token for token in found if any(map(str.isalnum, token))]
        return words or [token for token in found if not token.isascii()]  # a message of emoji alone


_TOKENIZER = _Words()
_SCORER = RougeScorer(["rougeL"], tokenizer=_TOKENIZER)


def rouge_l(hypothesis: str, reference: str) -> float:
    """From 0 to 1."""
    return float(_SCORER.score(reference, hypothesis)["rougeL"].fmeasure)


def subject_rouge_l(hypothesis: str, reference: str, convention: str) -> float:
    return rouge_l(split(hypothesis, convention).subject, split(reference, convention).subject)


def common_subsequence(hypothesis: str, reference: str) -> int:
    return round(float(_SCORER.score(reference, hypothesis)["rougeL"].recall) * len(_TOKENIZER.tokenize(reference)))
