"""Real DVC experiments, of a pipeline whose one stage stands in for `score`."""

import re
import sys

import pytest
from dvc.repo import Repo
from repository import Repository

from commitwright.errors import CommitwrightError
from stages import compare

STAGE = """
import sys, pathlib, polars
gain, count = map(int, sys.argv[1:])
pathlib.Path("data/mine").mkdir(parents=True, exist_ok=True)
rows = [("rag", str(n), n + gain) for n in range(count)] + [("floor", str(n), n) for n in reversed(range(count))]
polars.DataFrame(rows, ["system", "id", "subject_rouge_l"], orient="row").write_parquet("data/mine/statistics.parquet")
"""
PIPELINE = f"""
stages:
  score:
    cmd: {sys.executable} score.py ${{gain}} ${{count}}
    outs: [data/mine/statistics.parquet]
"""


def test_an_experiment_is_compared_with_a_revision_on_the_commits_that_both_have(tmp_path, monkeypatch, capsys):
    project = Repository.create(tmp_path / "project")
    monkeypatch.chdir(project.path)
    for name, text in {"score.py": STAGE, "dvc.yaml": PIPELINE, "params.yaml": "gain: 0\ncount: 40\n"}.items():
        (project.path / name).write_text(text)
    with Repo.init() as dvc:
        project.git("add", "-A")
        project.git("commit", "-qm", "chore: start")
        dvc.reproduce()
        project.git("add", "-A")
        project.git("commit", "-qm", "chore: first run")
        dvc.experiments.run(params=["gain=2", "count=35"], name="better")

    for new in ("better", "workspace"):
        compare.main("HEAD", new, "--corpus", "mine")
        printed = capsys.readouterr().out
        assert re.search(r"rag +\| 35 +\| 17\.00 \| 19\.00 +\| \+2\.00 \(2\.00 to 2\.00\) +\| 0\.001", printed)
        assert re.search(r"floor .*\+0\.00 .*\| 1\.000", printed)
        assert "The test sets differ" in printed
    for arguments, message in {
        ("worse",): "dvc exp list",
        ("HEAD~",): "records no run of corpus mine",
        ("HEAD", "--metric", "meteor"): "nothing to compare",
    }.items():
        with pytest.raises(CommitwrightError, match=message):
            compare.main(*arguments, "--corpus", "mine")
    (project.path / ".dvc/cache").rename(tmp_path / "elsewhere")
    with pytest.raises(CommitwrightError, match="cache here lacks"):
        compare.main("HEAD", "--corpus", "mine")
