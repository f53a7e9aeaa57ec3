import json
import random
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from studies import SYSTEMS, analysed, create, made_up_run, plainly, rate, study

from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.spec import Filters
from commitwright.papers.corpora.chronicle import read_chronicle

CRITERIA = ["expressiveness", "informativeness"]


@pytest.mark.parametrize("size", [7, 30])
def test_the_statistics_are_those_of_the_unshuffled_ratings(size):
    key = create(run=made_up_run(size))
    table = np.random.default_rng(size).integers(0, 5, (3, size, 2, 2))  # rater, item, system, criterion
    for rater, prefers in enumerate(("good", "good", "poor")):

        def score(item, text, criterion, rater=rater):
            return int(table[rater, item - 1, int(text.endswith("poor")), CRITERIA.index(criterion)])

        study("add", "pilot", rate(key, f"r{rater}", score, prefers))
    found = analysed()
    people, first = found["people"], table[:, :, 0, 1]
    assert people["scores"]["informativeness"][SYSTEMS[0]] == pytest.approx(
        {"n": 3 * size, "mean": first.mean(), "sd": first.std(ddof=1), "sd_of_raters": first.mean(1).std(ddof=1)},
        abs=1e-4,
    )
    assert people["preferred"] == {SYSTEMS[0]: 0.6667, SYSTEMS[1]: 0.3333}
    pair, ours, theirs = people["agreement"][1], table[0].ravel(), table[2].ravel()
    assert (pair["raters"], pair["same_preference"]) == (["r0", "r2"], 0)
    assert pair["overall"] == pytest.approx(
        {
            "n": 4 * size,
            "kendall_tau": stats.kendalltau(ours, theirs)[0],
            "cohen_kappa": cohen_kappa_score(ours, theirs),
        },
        abs=1e-4,
    )
    assert pair["criteria"]["expressiveness"]["kendall_tau"] == round(stats.kendalltau(ours[::2], theirs[::2])[0], 4)
    differences = (first - table[:, :, 1, 1]).sum(axis=0)
    reported = [people["comparisons"][1][name] for name in ("shapiro_w", "shapiro_p", "wilcoxon_w", "wilcoxon_p")]
    assert reported == pytest.approx([*stats.shapiro(differences), *stats.wilcoxon(differences)], rel=1e-3)
    assert not any(text in json.dumps(found) for text in ("diff --git", ", good", "handle case"))


def test_undefined_statistics_are_null():
    key = create()
    study("add", "pilot", *(rate(key, name, lambda *_: 3) for name in ("r1", "r2")))
    people = analysed()["people"]
    assert people["agreement"][0]["overall"] == {"n": 16, "kendall_tau": None, "cohen_kappa": None}
    assert (people["comparisons"][0]["shapiro_p"], people["comparisons"][0]["wilcoxon_p"]) == (None, None)


def test_the_most_agreeing_raters_are_shown_beside_all():
    key, chance = create(), random.Random(0)
    study(
        "add", "pilot", rate(key, "a", plainly), rate(key, "b", lambda *_: chance.randrange(5)), rate(key, "c", plainly)
    )
    everyone = analysed()
    assert (everyone["people"]["raters"], everyone["most_agreeing"]) == (["a", "b", "c"], None)
    both = analysed("--most-agreeing", 2)
    assert (both["people"], both["most_agreeing"]["raters"]) == (everyone["people"], ["a", "c"])
    assert "fewer than all 3" in study("analyse", "pilot", "--most-agreeing", 3, status=1)


def test_two_raters_and_an_arbiter_give_the_curated_test_set():
    key, curated = create("--rubric", "curation"), Path("studies/pilot/curated.jsonl")

    def marks(name, *kept):
        return rate(key, name, lambda item, *_: int(item in kept))

    study("add", "pilot", marks("r1", 1, 2))
    assert "two raters' ratings before" in study("add", "pilot", marks("r3"), "--arbiter", status=1)
    study("add", "pilot", marks("r2", 1, 3))
    assert "differ on 2 of 4 items" in study("analyse", "pilot")
    assert not curated.exists()
    assert "two raters; add r3 with --arbiter" in study("add", "pilot", "r3.json", status=1)
    assert "third person" in study("add", "pilot", "r1.json", "--arbiter", "--revise", status=1)

    header, second, third = Path("studies/pilot/arbiter.csv").read_text().splitlines()
    Path("ruling.csv").write_text(f"{header}\n{second}0\n{third}1\n")
    study("add", "pilot", "ruling.csv", "--rater", "r3")
    found = analysed()
    assert (found["people"]["raters"], found["people"]["agreement"][0]["overall"]["cohen_kappa"]) == (["r1", "r2"], 0)
    commits = [(c.sha, c.time, c.message, c.diff) for c in read_chronicle(curated, CommitFilter(Filters()))]
    kept = [key["items"][number] for number in "13"]
    assert commits == [(item["commit"], item["time"], item["messages"]["A"]["text"], item["diff"]) for item in kept]

    study("add", "pilot", marks("r2", 1, 3, 4), "--revise")
    assert analysed()["curation"]["unsettled"] == [4]
    assert not curated.exists()
    assert "r3, item 4: not rated" in study("add", "pilot", "ruling.csv", "--rater", "r3", status=1)
