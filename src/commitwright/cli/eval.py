"""`commitwright eval`"""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from commitwright import disk
from commitwright.cli import here, options, say
from commitwright.engine.inputs import Options
from commitwright.engine.session import Session, open_session
from commitwright.errors import CommitwrightError
from commitwright.evaluation.systems import load_system
from commitwright.git.repo import Repo

if TYPE_CHECKING:
    from commitwright.evaluation.replay import Contender, Replayed
    from commitwright.evaluation.report.results import Results

_START_OF_PAGE_BYTES = 500


def _writable(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the replay, which may be long and paid for."""
    if path is None:
        return None

    from commitwright.evaluation.pages import GENERATOR

    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if path.exists():
        if not path.is_file():
            raise click.BadParameter(f"{path} is not a plain file")
        with path.open("rb") as file:
            if (start := file.read(_START_OF_PAGE_BYTES)) and GENERATOR.encode() not in start:
                raise click.BadParameter(f"{path} exists and is no earlier report, so it is left alone")
    return path


@click.command("eval")
@click.option("-n", "--count", type=click.IntRange(1, 1000), default=50, show_default=True, help="Commits to replay.")
@click.option("--rev", default="HEAD", show_default=True, help="The newest commit to replay.")
@click.option(
    "--html",
    is_flag=False,
    flag_value="commitwright-report.html",
    type=click.Path(path_type=Path),
    callback=_writable,
    metavar="[FILE]",
    help="Also write the report: one page, with the diffs in it. FILE is commitwright-report.html by default.",
)
@options.model
@options.as_json
def command(count: int, rev: str, html: Path | None, model: str | None, as_json: bool) -> None:
    """Score generated messages on your own last commits.

    Each commit is described from its ancestors alone. With a model, two requests are sent for each.
    """
    from commitwright.evaluation.metrics import wordnet
    from commitwright.evaluation.metrics.aggregate import aggregate
    from commitwright.evaluation.report.of_replay import results_of
    from commitwright.evaluation.table import score_table

    repo = here()
    session = open_session(repo, say, model=model)
    systems = _contenders(session)
    commits, names = _replay(repo, session, rev, count, systems), list(systems)
    if (synonyms := wordnet.load()) is None:
        say(wordnet.ADVICE)
    rows = {name: [commit.measure(name, synonyms) for commit in commits] for name in names}
    scores = {name: aggregate(rows[name], None if name == names[-1] else rows[names[-1]]) for name in names}
    models = {name: prompter.backend.identity for name, (_, prompter) in systems.items() if prompter}
    results = results_of(repo.path.resolve().name, commits, rows, scores, models)
    if html:
        _write_report(html, repo, results)
    if as_json:
        click.echo(json.dumps({"scores": scores, **asdict(results.predictions)}, indent=2, ensure_ascii=False))
        return
    width = max(map(len, names))
    for commit in results.predictions.commits:
        lines = {"real": commit.real, **{name: commit.messages[name] for name in names[1:]}}
        click.echo("\n".join([commit.commit[:8], *(f"  {name:{width}}  {line}" for name, line in lines.items())]))
    click.echo(f"\n{score_table(scores)}")


def _contenders(session: Session) -> "dict[str, Contender]":
    """A tuned model is compared with the one that it started from."""
    from commitwright.engine.prompter import Prompter

    systems: dict[str, Contender] = {name: (load_system(name), None) for name in ("floor", "nngen", "draft")}
    if session.model_name:
        tuned = session.tuned_metadata()
        backend = session.backend(f"local:{tuned['base']}" if tuned else None)
        for name in ("recent", "commitwright"):
            systems[name] = load_system(name), Prompter(backend, session.prompt_settings(name, Options()))
        if tuned:
            settings = session.prompt_settings("commitwright", Options())
            systems["commitwright_tuned"] = load_system("commitwright"), Prompter(session.backend(), settings)
    return systems


def _replay(repo: Repo, session: Session, rev: str, count: int, systems: "dict[str, Contender]") -> "list[Replayed]":
    from tqdm import tqdm

    from commitwright.evaluation.corpora.own_commits import own_commits
    from commitwright.evaluation.replay import replay
    from commitwright.evaluation.systems.lookup import HistoryLookup
    from commitwright.history.index import query_each
    from commitwright.papers.nngen.ancestors import nearest_ancestors

    commits, changes = own_commits(repo, rev, count, session.visible)
    if not commits:
        raise CommitwrightError(f"{rev} has no commits by people to replay")
    learned = set((session.tuned_metadata() or {}).get("commits", ()))
    first = max((place + 1 for place, commit in enumerate(commits) if commit.sha in learned), default=0)
    if first == len(commits):
        raise CommitwrightError("the tuned model has learned from these commits, so they cannot test it")
    if first:
        say(f"leaving out the oldest {first} commits, since the tuned model has learned from them")
    commits, changes, settings = commits[first:], changes[first:], session.settings
    diffs = [(commit.sha, commit.diff) for commit in commits]
    contexts = query_each(repo, diffs, settings.style, settings.exclusions)
    lookups = map(HistoryLookup, contexts, nearest_ancestors(repo, diffs, settings.exclusions))
    return list(
        tqdm(replay(zip(commits, changes, lookups, strict=True), systems), "replaying", len(commits), disable=None)
    )


def _write_report(path: Path, repo: Repo, results: "Results") -> None:
    from commitwright.evaluation.report.page import report
    from commitwright.evaluation.study.results import read_study_results

    try:
        results = replace(results, studies=read_study_results(results.predictions.corpus, repo.path))
    except CommitwrightError as error:  # the folder is the repository's own, and may hold anything
        say(f"the report shows no studies, because {error}")
    disk.write(path, report(results).html)
    say(f"wrote {path}")
