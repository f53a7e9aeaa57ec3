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
    from commitwright.evaluation.study.graded_run import GradedRun
    from commitwright.models.base import Backend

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
@click.option(
    "--judge",
    metavar="MODEL",
    help="Have this model grade the messages, and choose between ours and a rival's. It is sent each diff twice,"
    " once with the real message.",
)
@options.as_json
def command(count: int, rev: str, html: Path | None, model: str | None, judge: str | None, as_json: bool) -> None:
    """Score generated messages on your own last commits.

    Each commit is described from its ancestors alone. With a model, two requests are sent for each.
    """
    from commitwright.evaluation.metrics import wordnet
    from commitwright.evaluation.metrics.aggregate import aggregate
    from commitwright.evaluation.report.of_replay import results_of

    repo = here()
    session = open_session(repo, say, model=model)
    systems = _contenders(session)
    judge_backend = session.backend(judge) if judge and judge != "none" else None
    commits, names = _replay(repo, session, rev, count, systems), list(systems)
    if (synonyms := wordnet.load()) is None:
        say(wordnet.ADVICE)
    rows = {name: [commit.measure(name, synonyms) for commit in commits] for name in names}
    scores = {name: aggregate(rows[name], None if name == names[-1] else rows[names[-1]]) for name in names}
    models = {name: prompter.backend.identity for name, (_, prompter) in systems.items() if prompter}
    results = replace(results_of(repo.path.resolve().name, commits, rows, scores, models), revision=repo.resolve(rev))
    graded = None
    try:
        if judge_backend:
            results, graded = _judged(results, judge_backend)
    finally:  # the replay may have been paid for, so a judge that fails does not take its results along
        if html:
            _write_report(html, repo, results)
        (_print_json if as_json else _print_text)(results, graded)


def _judged(results: "Results", backend: "Backend") -> "tuple[Results, GradedRun]":
    """Our best system is compared with the other tools' prompt, or without a model with the nearest commit."""
    from commitwright.cli.judging import ask_judge
    from commitwright.evaluation.study.analysis import results_of
    from commitwright.evaluation.study.graded_run import graded_run, studies_of

    run = results.predictions
    studies = studies_of(run, [results.reference, "recent" if "recent" in run.systems else "nngen"])
    judgements = {name: ask_judge(study, backend) for name, study in studies.items()}
    shown = [results_of(name, studies[name], {}, {found.model: found}) for name, found in judgements.items()]
    return replace(results, studies=shown), graded_run(run, studies, judgements)


def _print_json(results: "Results", graded: "GradedRun | None") -> None:
    found = {"scores": results.scores[""], **({"judged": asdict(graded)} if graded else {})}
    click.echo(json.dumps(found | asdict(results.predictions), indent=2, ensure_ascii=False))


def _print_text(results: "Results", graded: "GradedRun | None") -> None:
    from commitwright.evaluation.study.graded_run import graded_run_text
    from commitwright.evaluation.table import score_table

    names = results.predictions.systems
    width = max(map(len, names))
    for commit in results.predictions.commits:
        click.echo(commit.commit[:8])
        for name, message in {"real": commit.whole_real, **{name: commit.messages[name] for name in names[1:]}}.items():
            first, *body = message.split("\n")
            click.echo(
                "\n".join([f"  {name:{width}}  {first}", *(f"  {'':{width}}  {line}".rstrip() for line in body)])
            )
    click.echo(f"\n{score_table(results.scores[''])}")
    if graded:
        click.echo(f"\n{graded_run_text(graded)}")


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
        results = replace(
            results, studies=[*results.studies, *read_study_results(results.predictions.corpus, repo.path)]
        )
    except CommitwrightError as error:  # the folder is the repository's own, and may hold anything
        say(f"the report shows no studies, because {error}")
    disk.write(path, report(results).html)
    say(f"wrote {path}")
