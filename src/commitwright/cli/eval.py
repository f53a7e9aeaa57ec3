"""`commitwright eval`"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from commitwright.changes.grounding import evidence
from commitwright.cli import asking, eval_page, options, say
from commitwright.cli.desk import Desk, here, open_desk
from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Wishes, in_context


@click.command("eval")
@click.option("-n", "--count", type=click.IntRange(1, 1000), default=50, show_default=True, help="Commits to replay.")
@click.option("--rev", default="HEAD", show_default=True, help="The newest commit to replay.")
@eval_page.option
@options.model
@options.as_json
def command(count: int, rev: str, html: Path | None, model: str | None, as_json: bool) -> None:
    """Score generated messages on your own last commits.

    Each commit is described from its ancestors alone. With a model, two requests are sent for each.
    """
    from commitwright.evaluate import wordnet
    from commitwright.evaluate.aggregate import aggregate
    from commitwright.evaluate.statistics import Outcome, measure
    from commitwright.evaluate.table import score_table

    repo = here()
    desk = open_desk(repo, model=model)
    commits = _replay(repo, desk, rev, count)
    if (synonyms := wordnet.load()) is None:
        say(wordnet.ADVICE)
    names = list(commits[0]["messages"])
    rows = {
        name: [measure(Outcome(c["messages"][name], c["real"], c["convention"], c["shown"]), synonyms) for c in commits]
        for name in names
    }
    scores = {name: aggregate(rows[name], None if name == names[-1] else rows[names[-1]]) for name in names}
    if html:
        eval_page.write(html, desk, repo, commits, rows, scores)
    if as_json:
        click.echo(
            json.dumps({"scores": scores, **asdict(eval_page.predictions(repo, commits))}, indent=2, ensure_ascii=False)
        )
        return
    width = max(map(len, names))
    for commit in commits:
        lines = {"real": commit["real"], **{name: commit["messages"][name] for name in names[1:]}}
        click.echo("\n".join([commit["commit"][:8], *(f"  {name:{width}}  {line}" for name, line in lines.items())]))
    click.echo(f"\n{score_table(scores)}")


def _replay(repo: Repo, desk: Desk, rev: str, count: int) -> list[dict[str, Any]]:
    from tqdm import tqdm

    from commitwright.cli.own_commits import own_commits
    from commitwright.evaluate.cost import written_by
    from commitwright.evaluate.replay import replay

    commits, changes = own_commits(desk, repo, rev, count)
    if not commits:
        raise CommitwrightError(f"{rev} has no commits by people to replay")
    writers = {}
    if record := asking.tuned(desk, desk.model_name):
        learned = set(record["commits"])
        first = max((place + 1 for place, commit in enumerate(commits) if commit.sha in learned), default=0)
        if first == len(commits):
            raise CommitwrightError("the tuned model has learned from these commits, so they cannot test it")
        if first:
            say(f"leaving out the oldest {first} commits, since the tuned model has learned from them")
        commits, changes = commits[first:], changes[first:]
    if name := f"local:{record['base']}" if record else desk.model_name:
        writers = dict.fromkeys(("recent", "commitwright"), asking.writer(desk, name))
    if record:
        writers["commitwright_tuned"] = asking.writer(desk, "local")
    replayed = replay(repo, [(commit.sha, commit.diff) for commit in commits], desk.settings.style)
    results = []
    for commit, change, found in tqdm(
        zip(commits, changes, replayed, strict=True), "replaying", len(commits), disable=None
    ):
        case = in_context(change, found.context, example=found.neighbour)
        written = {name: written_by(SYSTEMS[name], case) for name in ("floor", "nngen", "draft")}
        for name, writer in writers.items():
            written[name] = written_by(SYSTEMS[name], case, replace(asking.model(name, writer, Wishes()), strict=False))
        about = {"commit": commit.sha, "real": commit.message, "convention": case.convention, "shown": evidence(change)}
        messages = {name: item.message for name, item in written.items()}
        for_page = {"written": written, "writers": writers, "case": case, "time": commit.time}
        results.append({**about, **for_page, "messages": messages})
    return results
