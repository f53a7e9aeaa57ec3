"""`commitwright eval --html`, and the predictions that `--json` prints"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from commitwright.changes.diff import parse, render
from commitwright.cli import say
from commitwright.cli.desk import Desk
from commitwright.conventions import split
from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

if TYPE_CHECKING:
    from commitwright.evaluate.predictions import Predictions
    from commitwright.report.results import Cost, Earlier, Scores

Replayed = Sequence[Mapping[str, Any]]


def _writable(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the replay, which may be long and paid for."""
    if path is None:
        return None

    from commitwright.pages import GENERATOR

    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if path.exists():
        if not path.is_file():
            raise click.BadParameter(f"{path} is not a plain file")
        with path.open("rb") as file:
            if (start := file.read(500)) and GENERATOR.encode() not in start:
                raise click.BadParameter(f"{path} exists and is no earlier report, so it is left alone")
    return path


option = click.option(
    "--html",
    is_flag=False,
    flag_value="commitwright-report.html",
    type=click.Path(path_type=Path),
    callback=_writable,
    metavar="[FILE]",
    help="Also write the report: one page, with the diffs in it. FILE is commitwright-report.html by default.",
)


def predictions(repo: Repo, commits: Replayed) -> "Predictions":
    from commitwright.evaluate.predictions import Predicted, Predictions

    name = repo.path.resolve().name
    return Predictions(
        name,
        [Predicted(c["commit"], name, c["time"], c["real"], c["messages"], render(c["case"].change)) for c in commits],
    )


def write(
    path: Path, desk: Desk, repo: Repo, commits: Replayed, rows: Mapping[str, Replayed], scores: "Scores"
) -> None:
    from commitwright import disk
    from commitwright.report.page import report
    from commitwright.report.results import Results
    from commitwright.study.findings import findings_on

    run = predictions(repo, commits)
    statistics = {
        name: [{**row, **_types(commit, name), "group": ""} for row, commit in zip(measured, commits, strict=True)]
        for name, measured in rows.items()
    }
    costs = {name: _cost(name, commits) for name in rows}
    precedents = {found.id: _precedents(desk, commit) for found, commit in zip(run.commits, commits, strict=True)}
    try:
        studies = findings_on(run.corpus, repo.path)
    except CommitwrightError as error:  # the folder is the repository's own, and may hold anything
        studies = []
        say(f"the report shows no studies, because {error}")
    results = Results(run, statistics, {"": scores}, list(scores)[-1], costs, precedents, studies=studies)
    disk.write(path, report(results).html)
    say(f"wrote {path}")


def _types(commit: Mapping[str, Any], system: str) -> dict[str, str]:
    lines = {"true_type": commit["real"], "type": commit["messages"][system]}
    return {key: split(line, commit["convention"]).type for key, line in lines.items()}


def _cost(system: str, commits: Replayed) -> "Cost":
    from commitwright.evaluate.cost import spent
    from commitwright.report.results import Cost

    written = [commit["written"][system] for commit in commits]
    writer = commits[0]["writers"].get(system)
    return Cost([item.seconds for item in written], {"model": writer.identity, **spent(written)} if writer else {})


def _precedents(desk: Desk, commit: Mapping[str, Any]) -> "list[Earlier]":
    from commitwright.report.results import Earlier, from_history

    case = commit["case"]
    examples = [case.example] if case.example else []
    nearest = [Earlier("nngen", found.message, render(desk.visible(parse(found.diff)))) for found in examples]
    return nearest + from_history(case.context)
