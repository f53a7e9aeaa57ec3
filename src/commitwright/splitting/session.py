"""A planner for the staged change, with the user's settings and model."""

from collections.abc import Callable
from functools import partial

from commitwright.engine.budgets import HOSTED_DIFF_CHARS
from commitwright.engine.deadline import within
from commitwright.engine.inputs import Inputs, Options
from commitwright.engine.prompter import Answer, Prompt, Prompter
from commitwright.engine.session import GRACE_SECONDS, Session
from commitwright.engine.suggest import COMMITWRIGHT, DRAFT
from commitwright.git import staged
from commitwright.git.repo import Repo
from commitwright.git.series import staged_comparison
from commitwright.history.index import HistoryIndex, index_folder
from commitwright.splitting.division import Division, refuse_too_many_files
from commitwright.splitting.planner import Planner
from commitwright.splitting.request import HOSTED_PLAN_CHARS, fits, plan_settings

TIMEOUT_SECONDS = 120
"""A plan is as long as several messages."""


def staged_planner(repo: Repo, session: Session, options: Options) -> Planner:
    comparison = staged_comparison(repo)
    refuse_too_many_files(comparison)
    inputs = session.inputs(comparison.pending, options)
    division, exclusions = Division(repo, comparison, inputs.change), session.settings.exclusions
    # The session has just read as much of the history as the user should wait for.
    index = HistoryIndex(repo, index_folder(repo, exclusions), session.settings.style, exclusions, reading_seconds=0)
    look_up = partial(index.query, base=comparison.base, author=staged.author(repo))
    ask = _asker(session, inputs, division)
    write = partial(session.suggest, method=DRAFT if ask else COMMITWRIGHT)
    return Planner(division, inputs, look_up, write, ask, session.notify)


def _asker(session: Session, inputs: Inputs, division: Division) -> Callable[[Prompt], Answer] | None:
    """None if no model can plan this change. One that cannot still writes each message."""
    if not session.model_name or not division.shown:
        return None
    usual = session.prompt_settings("commitwright", inputs.options)
    is_hosted = usual.diff_chars == HOSTED_DIFF_CHARS and session.settings.get("diff_chars") is None
    room = HOSTED_PLAN_CHARS if is_hosted else usual.diff_chars
    if usual.rendering != "chat" or usual.is_brief:
        session.notify("a model this small cannot plan, so rules group the hunks and it writes the messages")
        return None
    if not fits(division.shown, room):
        session.notify("the hunks do not fit into one request (see diff_chars), so rules group them")
        return None
    seconds = session.settings.get("timeout", TIMEOUT_SECONDS)
    prompter = Prompter(session.with_setting("timeout", seconds).backend(), plan_settings(room))
    ask = partial(prompter.ask, one_line=False)
    return ask if prompter.backend.local else lambda prompt: within(seconds + GRACE_SECONDS, lambda: ask(prompt))
