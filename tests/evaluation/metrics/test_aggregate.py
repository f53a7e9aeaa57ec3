import pytest

from commitwright.evaluation.metrics.aggregate import aggregate
from commitwright.evaluation.metrics.statistics import Outcome, measure

REFERENCE = "fix(io): close the file"


def rows(messages, wordnet=None):
    return [measure(Outcome(message, REFERENCE, "angular", "close_file"), wordnet) for message in messages]


def test_a_right_prefix_earns_nothing_on_the_headline():
    (row,) = rows(["fix(io): update"])
    assert (row["subject_rouge_l"], row["rouge_l"], row["prefix_accuracy"]) == (0, pytest.approx(50), 1)


def test_our_scores_on_known_cases():
    wrong_scope, no_prefix, empty = rows(["fix: close the open_file", "close the file", ""])
    assert (wrong_scope["type_accuracy"], wrong_scope["prefix_accuracy"], wrong_scope["grounded"]) == (1, 0, 0)
    assert (no_prefix["subject_rouge_l"], no_prefix["format_share"], no_prefix["mean_lcs"]) == (100, 0, 3)
    assert no_prefix["edit_similarity"] == pytest.approx(100 * 14 / 23)
    assert (empty["rouge_l"], empty["b_norm"]) == (0, 0)


def test_meteor_counts_punctuation_as_tokens(wordnet):
    (row,) = rows([REFERENCE], wordnet)
    assert row["meteor"] == pytest.approx(100 * (1 - 0.5 / 8**3))


def test_without_wordnet_its_metrics_are_absent():
    assert not {"meteor", "log_mnext"} & aggregate(rows([REFERENCE] * 3)).keys()


def test_intervals_and_paired_tests():
    good, poor = rows([REFERENCE, "fix: close it"] * 20), rows(["fix: update", "fix: close it"] * 20)
    scores = aggregate(good, poor)
    for name in ("subject_rouge_l", "bleu"):
        assert scores[name]["ci_low"] < scores[name]["value"] < scores[name]["ci_high"]
        assert scores[name]["p_value"] < 0.01
    assert scores["type_accuracy"]["p_value"] == 1
