"""What a system is: a method, and the inputs that it needs beside the diff."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from commitwright.changes.diff import Change
from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Method, Template
from commitwright.engine.prompter import Prompter
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.evaluation.systems.lookup import Lookup
from commitwright.models.replies import first_line


@dataclass(frozen=True)
class Input:
    """One thing that a system is told about a change, and the stages of the pipeline that have to work it out."""

    add: Callable[[Inputs, Lookup], Inputs]
    in_pool: tuple[str, ...] | None = ()
    """The stages, in a corpus with a pool of examples. None if such a corpus cannot give it."""
    in_replay: tuple[str, ...] | None = ()
    """The same for a replay."""
    limit: str = ""
    """Why one kind of corpus cannot give it, in words that follow the system's name."""


@dataclass(frozen=True)
class System:
    method: Method
    inputs: tuple[Input, ...] = ()
    upper_bound: bool = False
    """Whether it is told a part of the answer."""
    like_the_command: bool = False
    """Whether its requests have the command's form and size, rather than those under `writer` in params.yaml."""

    def stages(self, replay: bool) -> set[str]:
        needed = [(item.in_replay if replay else item.in_pool, item.limit) for item in self.inputs]
        if limit := next((limit for stages, limit in needed if stages is None), None):
            raise ValueError(limit)
        return {stage for stages, _ in needed for stage in stages or ()}

    def gather(self, change: Change, lookup: Lookup) -> Inputs:
        """Only what the system declares is filled in, so it reruns only when that changes."""
        inputs = Inputs(change, lookup.convention())
        for item in self.inputs:
            inputs = item.add(inputs, lookup)
        return inputs


def whole_reply(template: Template) -> Method:
    """Sends the prompt, and takes the reply as it stands.

    A completion has no end, and a local model runs on into a copy of the diff, so they give only a line.
    """
    return Method(partial(_whole_reply, template), template)


def one_line(template: Template) -> Method:
    """Sends the prompt, and takes the first line of the reply as it stands."""
    return Method(partial(_first_line_of_reply, template), template)


def _whole_reply(template: Template, inputs: Inputs, prompter: Prompter | None) -> Suggestion:
    if prompter is None or prompter.settings.rendering == "completion" or prompter.backend.local:
        return _first_line_of_reply(template, inputs, prompter)
    answer = prompter.ask(template.fill(inputs, "chat"), one_line=False)
    return answer.suggesting([answer.text])


def _first_line_of_reply(template: Template, inputs: Inputs, prompter: Prompter | None) -> Suggestion:
    if prompter is None:
        raise CommitwrightError("this system needs a model: name one with --model")
    answer = prompter.ask(template.fill(inputs, prompter.settings.rendering))
    return answer.suggesting([first_line(answer.text)])


def _history(inputs: Inputs, lookup: Lookup) -> Inputs:
    return replace(inputs, context=lookup.context())


def _prefix(inputs: Inputs, lookup: Lookup) -> Inputs:
    kind, scope = lookup.linear_prefix()
    return replace(inputs, type=kind, scope=scope)


HISTORY = Input(_history, None, limit="reads a commit's own ancestors, so it needs `split: {by: replay}`")
PREFIX = Input(_prefix, ("classify",))
"""The type and the scope that the linear classifier predicts."""
NEEDS_POOL = "learns from a pooled database, which a replay does not have"
