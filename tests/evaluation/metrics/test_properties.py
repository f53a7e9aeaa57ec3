"""What holds of every metric, for any message."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import corpus_bleu

from commitwright.conventions import CONVENTIONS
from commitwright.evaluation.metrics.aggregate import values
from commitwright.evaluation.metrics.definitions import METRICS
from commitwright.evaluation.metrics.eri import eri_scores
from commitwright.evaluation.metrics.statistics import Outcome, measure
from commitwright.evaluation.metrics.tokens import spaced

WORDS = ["add", "Remove", "parser", "readFile", "empty", "input", "the", "v2"]
SCORES = [name for name, metric in METRICS.items() if not metric.diagnostic and name != "match_accuracy"]
pieces = st.sampled_from([*WORDS, "fix(ui):", "🐛", ".", "...", "#12", "\n"]) | st.text(max_size=4)
messages = st.lists(pieces, max_size=9).map(" ".join)
sentences = st.lists(st.sampled_from(WORDS), min_size=4, max_size=8, unique=True).map(" ".join)


def measured(message, reference, wordnet, convention="angular"):
    return measure(Outcome(message, reference, convention, "", body=""), wordnet) | eri_scores(message, reference)


@given(messages, messages, st.sampled_from(list(CONVENTIONS)))
def test_any_pair_scores_within_bounds(wordnet, message, reference, convention):
    scores = values([measured(message, reference, wordnet, convention)], SCORES)
    assert len(scores) == len(SCORES)
    assert {name: score for name, score in scores.items() if not 0 <= score <= 100.001} == {}


@given(sentences, messages)
def test_nothing_beats_the_real_message_and_silence_scores_nothing(wordnet, subject, other):
    overlaps = ("subject_rouge_l", "rouge_l", "bleu", "b_norm", "meteor", "log_mnext", "edit_similarity", "eri_bleu")
    real = f"fix: {subject}"
    best, found, empty = (values([measured(text, real, wordnet)], overlaps) for text in (real, other, ""))
    assert all(best[name] >= max(found[name], 99) and empty[name] < 1 for name in overlaps)


@given(sentences, sentences)
def test_the_headline_ignores_prefix_and_case_and_direction(first, second):
    def headline(message, reference):
        return measured(message, reference, None)["subject_rouge_l"]

    assert headline(f"feat(api): {first.upper()}", f"fix: {second}") == headline(f"ci: {second}", f"ci: {first}")


@given(st.lists(st.tuples(messages, sentences), min_size=1, max_size=5))
def test_summed_counts_give_corpus_bleu(pairs):
    written, real = zip(*pairs, strict=True)
    found = values([measured(*pair, None) for pair in pairs], ["bleu"])["bleu"]
    assert found == pytest.approx(
        corpus_bleu([spaced(text.split("\n")[0]) for text in written], [real]).score, abs=0.001
    )
