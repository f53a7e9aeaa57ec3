"""The flow that `make serve` offers, on a schedule and as a custom run."""

from prefect import State, flow, get_run_logger
from prefect.states import Failed

from commitwright.errors import CommitwrightError
from flows.dvc_output import dvc_repro
from flows.project import editing
from flows.project.choices import changes_for
from flows.watch import watch


# Prefect builds the form "Custom run" from this signature and from the docstring's `Args`.
@flow(name="reproduce")
def pipeline(corpus: str = "", model: str = "", overrides: list[str] = []) -> State[None]:  # noqa: B006
    """Runs the stages whose inputs have changed, and shows the scores.

    Args:
        corpus: The corpus to run. With none, those that params.yaml selects run.
        model: The model that writes the messages, such as openai:gpt-4.1-mini. With none, params.yaml decides.
        overrides: Other values of params.yaml, for this run only. Each is KEY=VALUE, such as writer.temperature=0.5.
    """
    try:
        with (
            editing.sole_editor(),
            editing.changed(*changes_for([corpus] if corpus else [], model.strip(), overrides)),
            dvc_repro() as dvc,
        ):
            return watch(dvc, dvc.stages)
    except CommitwrightError as error:
        get_run_logger().error("%s", error)
        return Failed(message=str(error))
