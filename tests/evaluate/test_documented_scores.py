import json

import pytest

from commitwright.evaluate.table import score_table


@pytest.mark.parametrize(("page", "corpus"), [("README.md", "angular"), ("docs/results.md", "replay")])
def test_the_docs_quote_the_tracked_scores(request, page, corpus):
    root = request.config.rootpath
    scores = json.loads((root / "metrics" / corpus / "scores.json").read_bytes())
    assert score_table(scores) in (root / page).read_text(encoding="utf-8")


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
