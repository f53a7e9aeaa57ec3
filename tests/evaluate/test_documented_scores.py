import json

import pytest

from commitwright.evaluate.table import score_table


@pytest.mark.parametrize(("page", "corpus"), [("README.md", "angular"), ("docs/results.md", "replay")])
def test_the_docs_quote_the_tracked_scores(request, page, corpus):
    root = request.config.rootpath
    scores = json.loads((root / "metrics" / corpus / "scores.json").read_bytes())
    assert score_table(scores) in (root / page).read_text(encoding="utf-8")
