"""`make repro`: runs DVC, and starts Prefect only once a stage has work to do."""

from collections.abc import Iterable
from itertools import chain

from flows.dvc_output import DvcRun, Stage, dvc_repro, require_success
from flows.project import editing, params
from flows.project.choices import changes_for
from flows.project.run import Run, command
from flows.report import closing_words

_ALWAYS_RUNS = "resolve@"


def reproduce() -> None:
    with dvc_repro() as dvc:
        earlier: list[Stage] = []
        for stage in dvc.stages:
            if stage.runs and not stage.name.startswith(_ALWAYS_RUNS):
                _as_flow(dvc, chain(earlier, [stage], dvc.stages))
            else:
                earlier.append(stage.finished())
        require_success(dvc)
    settings = params.load()
    for name in settings.selected:
        print(closing_words(Run(name, settings)))


def _as_flow(dvc: DvcRun, stages: Iterable[Stage]) -> None:
    from prefect import flow

    from flows.watch import watch

    state = flow(name="reproduce")(lambda: watch(dvc, stages))(return_state=True)
    if dvc.process.poll() in (None, 0):  # then a failure is the flow's own
        state.result()


@editing.sole_editor()
def main(*corpora: str) -> None:
    with editing.changed(*changes_for(corpora)):
        reproduce()


if __name__ == "__main__":
    command(main)
