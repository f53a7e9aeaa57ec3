"""The names under which a report shows repositories."""

import re
from collections import Counter
from pathlib import PurePosixPath

from commitwright.evaluation.predictions import Predictions

_LOCAL_PATH = re.compile(r"[/~]|\.\.?(?:/|$)")


def shown_names(predictions: Predictions) -> dict[str, str]:
    """A source that was given as a path goes by its folder's name, or by the corpus's if it has none, like `.`."""
    names = {commit.repo: commit.repo for commit in predictions.commits}
    for repo in filter(_LOCAL_PATH.match, names):
        folder = PurePosixPath(repo).name
        names[repo] = predictions.corpus if folder in ("", "..", "~") else folder
    uses = Counter(names.values())
    return {repo: name if uses[name] == 1 or name == repo else f"{name} ({repo})" for repo, name in names.items()}
