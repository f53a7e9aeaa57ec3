"""`commitwright study`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from commitwright.cli import options, say
from commitwright.errors import CommitwrightError

if TYPE_CHECKING:
    from commitwright.evaluation.study.folder import StudyFolder
    from commitwright.evaluation.study.results import StudyResults


@click.group("study")
def command() -> None:
    """Have people or a model rate a run's messages blind.

    \b
    commitwright eval --json > run.json
    commitwright study create pilot --from run.json
    commitwright study add pilot ratings-*.json
    commitwright study analyse pilot
    """


@command.command()
@click.argument("name")
@click.option(
    "--from",
    "source",
    required=True,
    type=click.Path(path_type=Path),
    help="A corpus's folder, like data/self, or what `commitwright eval --json` printed.",
)
@click.option(
    "--rubric",
    default="thesis",
    show_default=True,
    help="grade, preference, thesis, ericommitter, curation or a .toml file.",
)
@click.option("--systems", default="", metavar="A,B", help="All by default. `real` is the author's own message.")
@click.option("-n", "--count", type=click.IntRange(min=1), help="Commits to rate: 50, and all in a curation.")
@click.option("--seed", default=0, show_default=True, help="Picks the commits and the order of the messages.")
def create(name: str, source: Path, rubric: str, systems: str, count: int | None, seed: int) -> None:
    """Make studies/NAME, with a page and a sheet to send to raters."""
    from commitwright.evaluation.pages import counted
    from commitwright.evaluation.predictions import read_predictions
    from commitwright.evaluation.study.design import design
    from commitwright.evaluation.study.export_forms import export_forms
    from commitwright.evaluation.study.folder import study_folder
    from commitwright.evaluation.study.rubric import read_rubric

    folder = study_folder(name)
    study = design(read_predictions(source), read_rubric(rubric), systems.replace(",", " ").split(), count, seed)
    folder.create(study)
    page, sheet = export_forms(study, folder.path, study.items)
    messages = sum(len(item.messages) for item in study.items.values())
    click.echo(f"{counted(len(study.items), 'commit')}, {counted(messages, 'message')}, by {', '.join(study.systems)}.")
    click.echo(f"Send {'two raters' if study.rubric.curates else 'each rater'} {page}, which holds the diffs.")
    click.echo(f"They may fill in {sheet} instead. Keep study.json to yourself: it names the systems.")
    click.echo(f"Then: commitwright study add {folder.path.name} FILE...")


@command.command()
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--rater", default="", metavar="NAME", help="The rater, in place of the name in the file.")
@click.option("--partial", is_flag=True, help="Take ratings that have gaps.")
@click.option("--revise", is_flag=True, help="Let these count instead of the rater's earlier ones, which are kept.")
@click.option("--restore", is_flag=True, help="Like --revise, but even if they are older than those that count.")
@click.option("--arbiter", is_flag=True, help="They are from a curation's arbiter. arbiter.html says so by itself.")
def add(
    name: str, files: tuple[Path, ...], rater: str, partial: bool, revise: bool, restore: bool, arbiter: bool
) -> None:
    """Check and keep the JSON or CSV files that raters sent back."""
    from commitwright.evaluation.study.folder import study_folder
    from commitwright.evaluation.study.import_ratings import ImportOptions, import_ratings

    folder = study_folder(name)
    click.echo("\n".join(import_ratings(folder, files, ImportOptions(rater, arbiter, partial, revise, restore))))
    _update_forms(folder)
    click.echo(f"Then: commitwright study analyse {folder.path.name}")


@command.command()
@click.argument("name")
@click.option("--model", metavar="NAME", help="The judge, named as for suggest, or batch:NAME.")
@click.option(
    "--export",
    "requests",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Send nothing, and write the unanswered requests as a batch file. batch:NAME is a model with no endpoint.",
)
@click.option(
    "--import",
    "answers",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Send nothing, and take a batch's answers.",
)
def judge(name: str, model: str | None, requests: Path | None, answers: Path | None) -> None:
    """Have a model fill in the rubric.

    A hosted model is sent the study's diffs and messages. Replies are cached, so a second run continues the first.
    """
    from commitwright.cli.judging import ask_judge, judge_by_batch
    from commitwright.engine.session import open_session
    from commitwright.evaluation.study.folder import study_folder

    folder, session = study_folder(name), open_session(None, say, model=model)
    study = folder.study
    if not session.model_name:
        raise CommitwrightError("a judge is a model: name one with --model")
    backend = session.backend()
    judgement = judge_by_batch(study, backend, answers, requests) if requests or answers else ask_judge(study, backend)
    if judgement:
        click.echo(folder.save_judgement(judgement))


@command.command()
@click.argument("name")
@click.option(
    "--most-agreeing",
    type=click.IntRange(min=2),
    metavar="N",
    help="Beside the full result, show that of the N raters who agree most, as the thesis does.",
)
@options.as_json
def analyse(name: str, most_agreeing: int | None, as_json: bool) -> None:
    """Write metrics/studies/NAME.json, and a page of the results."""
    from commitwright import disk
    from commitwright.evaluation import documents
    from commitwright.evaluation.study import analysis
    from commitwright.evaluation.study.folder import study_folder
    from commitwright.evaluation.study.section import study_page

    folder = study_folder(name)
    found = analysis.analyse(folder, most_agreeing)
    results_path, page = folder.results_path, folder.path / "analysis.html"
    disk.write(results_path, documents.as_json(found))
    disk.write(page, study_page(found))
    click.echo(documents.as_json(found) if as_json else _summary(found), nl=False)
    say(f"wrote {results_path} and {page}")
    _update_forms(folder)


def _summary(found: "StudyResults") -> str:
    from commitwright.evaluation.study.graded_run import grade_table, preference_line
    from commitwright.evaluation.study.section import titled_summaries
    from commitwright.evaluation.table import labelled, markdown

    parts = []
    for heading, summary, model in titled_summaries(found):
        rows = [["system", *summary.scores, *["preferred"] * bool(summary.preferred)]]
        for system in found.systems:
            statistics = [by_system.get(system) for by_system in summary.scores.values()]
            cells = [
                f"{s.mean:.2f}" + (f" (sd {s.sd:.2f})" if s.sd is not None else "") if s else "" for s in statistics
            ]
            rows.append(
                [labelled(system), *cells, *([f"{summary.preferred[system]:.0%}"] if summary.preferred else [])]
            )
        unread = f"\n{model.unreadable} of {model.questions} replies could not be read.\n" if model else ""
        table = grade_table(summary.grades) if summary.grades else markdown(rows)
        parts.append(f"{heading}\n\n{preference_line(summary.preference) if summary.preference else table}\n{unread}")
    return "\n".join(parts)


def _update_forms(folder: "StudyFolder") -> None:
    """Rewrites the raters' page. For a curation, also writes the arbiter's forms or the curated test set."""
    from commitwright import disk
    from commitwright.evaluation.study.curation import curate, curated_set
    from commitwright.evaluation.study.export_forms import rater_page, update_for_arbiter

    study, curated = folder.study, folder.path / "curated.jsonl"
    disk.write(folder.path / "rate.html", rater_page(study, study.items))
    if not study.rubric.curates:
        return
    curation, total = curate(study, folder.ratings()), len(study.items)
    if moved := update_for_arbiter(study, folder.path, [] if curation.unrated else curation.disputed):
        say(f"arbiter.csv no longer had the disputed items; what was entered in it is now in {moved}")
    if curation.done:
        disk.write(curated, curated_set(study, curation))
        say(f"wrote the curated test set, {len(curation.kept)} of {total} commits, to {curated}")
        return
    curated.unlink(missing_ok=True)  # revised ratings have reopened it
    if curation.unrated:
        say(f"no curated test set yet: {len(curation.unrated)} of {total} items lack two raters' ratings")
    else:
        page = folder.path / "arbiter.html"
        say(f"the raters differ on {len(curation.disputed)} of {total} items: send {page} to a third person")
