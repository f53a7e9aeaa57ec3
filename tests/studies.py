"""A made-up run, and studies of it, driven through the command in this process."""

import json
from pathlib import Path

from click.testing import CliRunner

from commitwright.cli import main

HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!--"
FORMULA = '=HYPERLINK("x");=1+1'
SYSTEMS = ("alpha_system", "beta_system")


def made_up_run(size=4):
    """The first system's messages are marked good, the second's poor. Commit 0 carries hostile text."""
    commits = []
    for number in range(size):
        good, poor = (HOSTILE, FORMULA) if number == 0 else (f"café {number}", f"thing {number}")
        commits.append(
            {
                "commit": f"{number:040x}",
                "repo": "owner/project",
                "time": 1_700_000_000 + number,
                "real": f"fix: handle case {number}",
                "messages": dict(zip(SYSTEMS, (f"{good}, good", f"{poor}, poor"), strict=True)),
                "diff": f"diff --git a/f{number}.js b/f{number}.js\n@@ -1,2 +1,2 @@\n kept\n-old\n+{HOSTILE}",
            }
        )
    return {"corpus": "mine", "commits": commits}


def study(*arguments, status=0):
    result = CliRunner().invoke(main, ["study", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def create(*options, name="pilot", run=None):
    Path("run.json").write_text(json.dumps(run or made_up_run()))
    study("create", name, "--from", "run.json", *options)
    return json.loads(Path(f"studies/{name}/study.json").read_text())


def rate(key, rater, score, prefers="good", **fields):
    """Writes a file as the page would. `score` takes an item's number, a message's text and a criterion."""
    rows = [
        {
            "item": int(number),
            "message": letter,
            "scores": {name: score(int(number), message["text"], name) for name in key["rubric"]["criteria"]},
            "preferred": message["text"].endswith(prefers),
        }
        for number, item in key["items"].items()
        for letter, message in item["messages"].items()
    ]
    path = Path(f"{rater}.json")
    path.write_text(json.dumps({"format": 1, "study": key["id"], "rater": rater, "ratings": rows, **fields}))
    return path


def plainly(item, text, criterion):
    return 4 if text.endswith("good") else 1


def analysed(*options, name="pilot"):
    study("analyse", name, *options)
    return json.loads(Path(f"metrics/studies/{name}.json").read_text())
