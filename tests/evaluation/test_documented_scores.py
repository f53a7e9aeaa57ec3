import json
import re
import tomllib

import pytest

from commitwright.evaluation import documents
from commitwright.evaluation.study.graded_run import GradedRun, graded_run_text
from commitwright.evaluation.table import score_table


@pytest.mark.parametrize(
    ("page", "corpus"),
    [
        ("docs/papers.md", "angular"),
        ("docs/papers.md", "angular_large"),
        ("docs/papers.md", "mcmd_large"),
        ("docs/results.md", "replay"),
        ("docs/results.md", "replay_large"),
        ("docs/papers.md", "vdo"),
    ],
)
def test_the_docs_quote_the_tracked_scores(request, page, corpus):
    root = request.config.rootpath
    scores = json.loads((root / "metrics" / corpus / "scores.json").read_bytes())
    assert score_table(scores) in (root / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("corpus", ["replay_large", "replay_local", "replay_tuned"])
def test_the_docs_quote_the_tracked_grades(request, corpus):
    root = request.config.rootpath
    graded = documents.read(root / "metrics" / corpus / "grades.json", GradedRun, "a run's grades")
    assert graded_run_text(graded) in (root / "docs/results.md").read_text(encoding="utf-8")


def test_the_docs_quote_the_judges_agreement(request):
    root = request.config.rootpath
    found, page = json.loads((root / "metrics/judge.json").read_bytes()), (root / "docs/study.md").read_text("utf-8")
    for row in ("with_people", "between_orders", "rouge_l_with_people", "between_people"):
        cells = [
            f"{found[row][key]:z.2f} " if key in found[row] else ""
            for key in ("spearman", "kendall_tau", "cohen_kappa")
        ]
        assert f"| {'| '.join(cells)}|\n" in page
    assert f"{found['unreadable']} of {found['replies']} replies could not be read" in page


def test_the_documented_order_of_packages_is_the_one_that_is_checked(request):
    root = request.config.rootpath
    table = (root / "docs/architecture.md").read_text("utf-8").split("| package | job |")[1].split("\n\n")[0]
    documented = [set(re.findall(r"`(\w+)`", row.split("|")[1])) for row in table.splitlines()[2:]]
    contract = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"][0]
    assert documented == [set(layer.split(" | ")) for layer in reversed(contract["layers"])]
