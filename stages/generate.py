"""Has one system write a message for each test commit."""

from typing import Any

import polars as pl

from commitwright.engine.prompter import Prompter, PromptSettings
from commitwright.errors import CommitwrightError
from commitwright.evaluation.cost import Written, origins, spent, written_by
from commitwright.models.base import PromptFormat
from commitwright.models.replies import fault_of
from flows.project.run import Run, stage, write_json
from stages.inputs_file import Query, read_queries


def main(run: Run, name: str) -> None:
    output = run.output(f"predictions/{name}")
    if not run.plan(f"systems/{name}"):
        print(f"corpus {run.name} does not list {name}")
        return
    system, queries = run.params.system(name), read_queries(run, name)
    test = [query for query in queries if query.answer is None]
    if system.method.template:
        written, usage = _with_model(run, name, test, [query for query in queries if query.answer is not None])
        write_json(output / "usage.json", usage)
    else:
        written = [written_by(system, query.inputs) for query in test]
    typed = bool(run.corpus.filters.format or run.plan("history"))
    examples = [query.inputs.example if typed else None for query in test]
    columns = {
        "id": [query.id for query in test],
        "message": [item.message for item in written],
        "sure": [item.suggestion.sure for item in written],
        "seconds": pl.Series([item.seconds for item in written], dtype=pl.Float64),
        "example_type": pl.Series([example and example.type for example in examples], dtype=pl.String),
    }
    pl.DataFrame(columns).write_parquet(output / "messages.parquet")


def prompt_settings(run: Run, name: str) -> dict[PromptFormat, PromptSettings]:
    return {form: PromptSettings(**settings) for form, settings in run.plan(f"systems/{name}")["prompts"].items()}


def writers_requests(run: Run, name: str) -> dict[str, Any]:
    """The system's requests that neither the tracked answers nor the reply cache can answer, as a batch holds them."""
    from flows.generate import unanswered_by
    from stages.tracked_answers import TrackedAnswers

    if list(forms := prompt_settings(run, name)) != ["chat"]:
        raise CommitwrightError(f"a batch holds only chats: for {run.model(name)}, set writer.rendering to chat")
    TrackedAnswers(run, name, run.model(name)).restore()
    unanswered = unanswered_by(run.model(name), run.params.runtime)
    write, prompter = run.params.system(name).method.write, Prompter(unanswered.cached, forms["chat"])
    test = [query.inputs for query in read_queries(run, name) if query.answer is None]
    unanswered.map(lambda inputs: write(inputs, prompter), test)
    return unanswered.bodies


def _with_model(run: Run, name: str, test: list[Query], trial: list[Query]) -> tuple[list[Written], dict[str, Any]]:
    from flows.generate import NamedModel, backend_of, generate, try_formats
    from stages.tracked_answers import TrackedAnswers

    method, title, forms = run.params.method(name), f"{run.name}-{name}", prompt_settings(run, name)
    model, scores = NamedModel(run.trained_model(name), run.params.runtime), {}
    tracked = TrackedAnswers(run, name, model.name)
    if tracked.is_kept:
        tracked.require(writers_requests(run, name), "export")
    if len(forms) > 1 and trial:
        scores = try_formats(title, method, [(query.inputs, query.answer or "") for query in trial], forms, model)
    rendering = max(forms, key=lambda form: scores.get(form, 0))
    written = generate(title, method, [query.inputs for query in test], forms[rendering], model)
    tracked.keep(exchange for item in written for exchange in item.suggestion.exchanges)
    faults = [fault_of(item.replies[-1]) for item in written]
    replies = origins(written)
    if unknown := sum(origin["count"] for origin in replies if origin["sent"] is None):
        print(
            f"{title}: {unknown} cached replies do not say which sampling settings were sent, so run.json claims none"
        )
    return written, {
        "model": backend_of(model).identity,
        "replies": replies,
        "rendering": rendering,
        "diff_chars": forms[rendering].diff_chars,
        "trial": scores,
        "rejected": sum(item.suggestion.rejected for item in written),
        **spent(written),
        **{fault: faults.count(fault) for fault in ("empty", "refused", "cut_off")},
    }


if __name__ == "__main__":
    stage(main)
