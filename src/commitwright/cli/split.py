"""`commitwright split`"""

import json
from typing import Any

import click

from commitwright.cli import here, options, say, screen
from commitwright.cli.answers import ask_for_feedback, choose
from commitwright.cli.plan_screen import plain, show_plan
from commitwright.cli.spinner import asking, spinner
from commitwright.engine.session import Session, open_session
from commitwright.errors import CommitwrightError
from commitwright.git.flags import read_flags
from commitwright.git.series import Series, Step
from commitwright.splitting.division import Division, Plan
from commitwright.splitting.planner import Planner
from commitwright.splitting.saved_plan import SavedPlan
from commitwright.splitting.session import staged_planner

_MENU = ("accept", "edit", "feedback", "cancel")
_MENU_AFTER_A_FAULT = ("edit the plan again", "cancel")


@click.command("split")
@options.model
@click.option("--hint", default="", metavar="TEXT", help="Why the change was made, which no diff shows.")
@click.option("--body/--no-body", default=None, help="Write bodies, or none. By default a model follows your habit.")
@click.option("--language", metavar="NAME", help="The messages' language. Needs a model.")
@click.option("-y", "--yes", is_flag=True, help="Make the commits without asking.")
@click.option("--dry-run", is_flag=True, help="Print the plan, and commit nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the plan as JSON. It is committed only with --yes.")
@click.argument("flags", nargs=-1, metavar="[-- GIT_FLAGS...]")
def command(
    hint: str, body: bool | None, yes: bool, dry_run: bool, as_json: bool, flags: tuple[str, ...], **settings: Any
) -> None:
    """Commit the staged change as several commits, one for each purpose.

    Flags after -- go to each `git commit`. Your files and the index are left as they are.
    """
    repo, git_flags = here(), read_flags(flags)
    if git_flags.amend or git_flags.tracked:
        raise CommitwrightError("split makes new commits of what is staged, so it takes neither --amend nor --all")
    session = open_session(repo, say, **settings)
    planner = staged_planner(repo, session, session.options(hint, body=body))
    division, saved = planner.division, SavedPlan(planner.division)
    series = Series(repo, division.comparison, git_flags, say)
    if dry_run or (as_json and not yes):
        plan = _first_plan(session, planner, saved)
        click.echo(_as_json(plan, division, [], None) if as_json else plain(plan, division))
        return
    try:
        if yes:
            show_plan(plan := _first_plan(session, planner, saved), division)
        else:
            plan = _review(session, planner, saved)
        trees = division.trees_after(plan)
        commits = series.commit([Step(tree, commit.message) for tree, commit in zip(trees, plan, strict=True)])
        saved.remove()
    finally:
        if saved.path.exists():
            say(f"the plan that you edited is kept in {saved.path}")
    say(f"made {len(commits)} commit{'s' * (len(commits) > 1)}. To undo: {series.undo}")
    if as_json:
        click.echo(_as_json(plan, division, commits, series.undo))


def _first_plan(session: Session, planner: Planner, saved: SavedPlan) -> Plan:
    with spinner(asking(session.model_name)):
        if not saved.path.exists():
            return planner.plan()
        say(f"using the plan that you edited for this change. For a new one, delete {saved.path}")
        if planner.inputs.options.hint:
            say("its messages are left as they are, so the hint goes only into one that is empty")
        return planner.completed(saved.read())


def _review(session: Session, planner: Planner, saved: SavedPlan) -> Plan:
    """While the saved plan has a fault there is no plan, so that nothing but the user's edit can be accepted."""
    plan: Plan | None = None
    try:
        plan = _first_plan(session, planner, saved)
    except CommitwrightError as error:
        if not saved.path.exists():
            raise
        say(str(error))
    screen.show_change(planner.division.repo, planner.division.comparison.pending, "Split")
    while True:
        if plan:
            show_plan(plan, planner.division)
        answer = choose(_MENU if plan else _MENU_AFTER_A_FAULT)
        if answer == "accept" and plan:
            return plan
        feedback = ask_for_feedback() if answer == "feedback" and planner.ask else ""
        try:
            if answer == "edit":
                edited = saved.edit(plan)
                with spinner(asking(session.model_name)):
                    plan = planner.completed(edited, plan)
            elif not planner.ask:
                say("feedback needs a model that plans: name one with --model, or edit the plan")
            elif feedback:
                with spinner(asking(session.model_name)):
                    plan = planner.plan(plan, session.typed_text(feedback))
        except CommitwrightError as error:
            if answer == "edit" and not (plan or saved.path.exists()):
                raise
            say(str(error))
            plan = None if answer == "edit" and saved.path.exists() else plan


def _as_json(plan: Plan, division: Division, made: list[str], undo: str | None) -> str:
    commits = [
        {
            "message": commit.message,
            "commit": made[place] if made else None,
            "files": list(dict.fromkeys(hunk.file.path for hunk in commit.hunks)),
            "hunks": [
                {"number": division.numbers[hunk], "path": hunk.file.path, "line": hunk.line} for hunk in commit.hunks
            ],
        }
        for place, commit in enumerate(plan)
    ]
    return json.dumps({"commits": commits, "undo": undo}, indent=2, ensure_ascii=False)
