"""The metrics against values that their authors' scripts gave on public data."""

import csv
import json
from statistics import mean

import pytest
from sacrebleu import corpus_bleu
from scipy.stats import spearmanr

from commitwright.evaluation.metrics.aggregate import values
from commitwright.evaluation.metrics.b_norm import b_norm
from commitwright.evaluation.metrics.eri import eri_scores
from commitwright.evaluation.metrics.log_mnext import log_mnext
from commitwright.evaluation.metrics.rouge import rouge_l
from commitwright.evaluation.metrics.statistics import Outcome, measure


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("key", ["b_norm", "rouge_l_rouge_score", "log_mnext", "log_mnext_punct_to_space"])
def test_pairs(public_data, wordnet, key):
    metric = {
        "b_norm": b_norm,
        "rouge_l_rouge_score": rouge_l,
        "log_mnext": lambda *texts: log_mnext(*texts, wordnet, delete_punctuation=True).score,
        "log_mnext_punct_to_space": lambda *texts: log_mnext(*texts, wordnet).score,
    }[key]
    pairs = [pair for pair in records(public_data / "metrics/pairs_expected.jsonl") if pair[key] is not None]
    assert len(pairs) > 390
    found = [metric(pair["hypothesis"], pair["reference"]) for pair in pairs]
    assert found == pytest.approx([pair[key] for pair in pairs], abs=1e-6)


@pytest.mark.parametrize(("name", "expected"), [("without", 9.2585), ("with", 11.1446)])
def test_b_norm_of_published_outputs(public_data, name, expected):
    rows = records(public_data / f"metrics/gpt35_{name}_history.jsonl")
    assert 100 * mean(b_norm(row["Prediction"], row["Target"]) for row in rows) == pytest.approx(expected, abs=5e-5)


def test_correlation_with_raters(public_data, wordnet):
    with (public_data / "metrics/human_ratings.csv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file))
    ratings = [mean(map(float, row[2:])) for row in rows]
    ours = [log_mnext(row[0], row[1], wordnet, delete_punctuation=True).score for row in rows]
    assert spearmanr(ratings, ours).statistic == pytest.approx(0.8266, abs=5e-5)
    assert spearmanr(ratings, [b_norm(row[0], row[1]) for row in rows]).statistic == pytest.approx(0.6229, abs=5e-5)


def test_bleu_of_nngen(public_data):
    ours, theirs = (
        (public_data / "nngen" / name).read_text(encoding="utf-8").splitlines()
        for name in ("nngen.cleaned.test.msg", "cleaned.test.msg")
    )
    assert corpus_bleu(ours, [theirs], tokenize="none", force=True).score == pytest.approx(16.42, abs=0.005)
    rows = [measure(Outcome(*pair, "free", ""), None) for pair in zip(ours, theirs, strict=True)]
    assert values(rows, ["bleu", "bleu_lower"]) == {
        "bleu": round(corpus_bleu(ours, [theirs], force=True).score, 3),
        "bleu_lower": round(corpus_bleu(ours, [theirs], lowercase=True, force=True).score, 3),
    }


def test_ericommitters_scores(public_data):
    for pair in records(public_data / "metrics/pairs_expected.jsonl"):
        found = eri_scores(pair["hypothesis"], pair["reference"])
        assert found == pytest.approx({key: pair[key] for key in found}, abs=1e-6), pair


def test_the_tracked_table_vi(request, public_data):
    ours = json.loads((request.config.rootpath / "metrics/mcmd/table6_languages.json").read_bytes())
    with (public_data / "mcmd-clean/table6_expected.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["system"] not in ("COME", "gpt35_kadel")]
    assert len(rows) == 40
    for row in rows:
        found = ours[row["language"]][f"published_{row['system'].replace('NMT', 'NMTGen').lower()}"]
        for key in ("eri_bleu", "eri_meteor", "eri_rouge_l"):
            assert (found["n"], found[key]) == (500, pytest.approx(float(row[key]), abs=0.01)), row
