"""Which of the project's commits a run's results are credited to."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from flows.project.run import Run


def commit_of(run: Run, files: Mapping[str, Any]) -> str | None:
    """HEAD, unless `files` are the results that git has already. Then the commit that first made them stays."""
    repo = Repo(Path())
    with suppress(CommitwrightError, ValueError, KeyError):
        committed = {name: json.loads(repo.run("cat-file", "blob", f"HEAD:./{run.metrics(name)}")) for name in files}
        first: str | None = committed["run"].pop("commit")
        if committed == json.loads(json.dumps(files)):
            return first
    return repo.resolve("HEAD")
