"""`commitwright tune`"""

import shutil

import click

from commitwright.cli import here, say
from commitwright.engine.budgets import default_settings
from commitwright.engine.inputs import Options, in_context
from commitwright.engine.session import open_session
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.own_commits import own_commits
from commitwright.history.index import query_each
from commitwright.models import TINY_LOCAL_MODEL, checkpoint, is_local

_FEWEST, _HELD_BACK, _EPOCHS = 30, 50, 2


@click.command("tune")
@click.option(
    "--minutes", type=click.FloatRange(0, 1440, min_open=True), default=20, show_default=True, help="Time for training."
)
@click.option(
    "-n", "--count", type=click.IntRange(_FEWEST, 20_000), default=1000, show_default=True, help="Commits to read."
)
@click.option("--model", metavar="local:HUB_ID_OR_FOLDER", help="The model to start from, if not the default one.")
def command(minutes: float, count: int, model: str | None) -> None:
    """Train a tiny local model on this repository's history.

    `--model local` then uses the result here. After an interruption, run the same command to go on.
    """
    from tqdm import tqdm

    from commitwright.engine.small_model.examples import training_examples
    from commitwright.models.local import require_extra

    if model and not is_local(model):
        raise click.UsageError(f"only a local model can be tuned: name it local:{model}")
    require_extra()
    repo = here()
    session = open_session(repo, say, model=model)
    commits, changes = own_commits(repo, "HEAD", count, session.visible)
    if len(commits) < _FEWEST:
        raise CommitwrightError(f"tuning needs {_FEWEST} commits by people, and this history has {len(commits)}")

    from commitwright.engine.small_model.tuning import Tuning, tune

    contexts = query_each(
        repo, [(commit.sha, commit.diff) for commit in commits], session.settings.style, session.settings.exclusions
    )
    past = zip(changes, tqdm(contexts, "reading history", len(commits), unit="commit"), commits, strict=True)
    examples = [(in_context(change, context), commit.message) for change, context, commit in past]
    cut = len(examples) - min(_HELD_BACK, len(examples) // 5)
    settings = default_settings("commitwright", "completion", Options())
    train, held = training_examples(examples[:cut], settings), training_examples(examples[cut:], settings)

    prefix, _, named = (session.model_name or "").partition(":")
    base = named if prefix == "local" and named else TINY_LOCAL_MODEL
    folder = checkpoint.folder_in(repo)
    work = folder.with_name("tuning")
    report = tune(train, held, Tuning(base, _EPOCHS, minutes), work, folder, [commit.sha for commit in commits[:cut]])
    shutil.rmtree(work)
    losses = ", ".join(f"{name} {loss:.2f}" for name, loss in report["loss"].items())
    say(f"trained on {report['lessons']} examples. Loss on the {len(held)} newest, which were held back: {losses}")
    if report["kept"]:
        say("`--model local` now uses the tuned model in this repository; delete its folder to undo that")
        click.echo(folder)
    else:
        say("the result is no better, so nothing was changed")
