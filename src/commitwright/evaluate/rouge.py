"""ROUGE-L, on whole messages and on subjects."""

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from commitwright.conventions import split

_TOKENIZER = DefaultTokenizer(use_stemmer=False)
_SCORER = RougeScorer(["rougeL"], tokenizer=_TOKENIZER)


def rouge_l(hypothesis: str, reference: str) -> float:
    """From 0 to 1."""
    return float(_SCORER.score(reference, hypothesis)["rougeL"].fmeasure)


def subject_rouge_l(hypothesis: str, reference: str, convention: str) -> float:
    return rouge_l(split(hypothesis, convention).subject, split(reference, convention).subject)


def common_subsequence(hypothesis: str, reference: str) -> int:
    return round(float(_SCORER.score(reference, hypothesis)["rougeL"].recall) * len(_TOKENIZER.tokenize(reference)))
