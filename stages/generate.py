"""Has one system write a message for each test commit."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from commitwright import disk
from commitwright.engine.prompter import Prompter, PromptSettings
from commitwright.errors import CommitwrightError
from commitwright.evaluation.cost import Written, origins, spent, written_by
from commitwright.models.base import PromptFormat
from commitwright.models.replies import fault_of
from flows.project.params import WHOLE_DIFF
from flows.project.run import Run, stage, write_json
from stages.inputs_file import Query, read_queries

if TYPE_CHECKING:
    from commitwright.evaluation.unanswered import Unanswered


def main(run: Run, name: str) -> None:
    output = run.output(f"predictions/{name}")
    if not run.plan(f"systems/{name}"):
        print(f"corpus {run.name} does not list {name}")
        return
    system, queries = run.params.system(name), read_queries(run, name)
    test = [query for query in queries if query.answer is None]
    if system.method.template:
        repeats, usage = _with_model(run, name, test, [query for query in queries if query.answer is not None])
        write_json(output / "usage.json", usage)
        _write_transcript(output / "transcript.jsonl", test, repeats)
    else:
        repeats = [[written_by(system, query.inputs) for query in test]]
    written, *further = repeats
    typed = bool(run.corpus.filters.format or run.plan("history"))
    examples = [query.inputs.example if typed else None for query in test]
    columns = {
        "id": [query.id for query in test],
        "message": [item.message for item in written],
        "sure": [item.suggestion.sure for item in written],
        "seconds": pl.Series([item.seconds for item in written], dtype=pl.Float64),
        "example_type": pl.Series([example and example.type for example in examples], dtype=pl.String),
    }
    if further:
        columns["further_messages"] = [[item.message for item in items] for items in zip(*further, strict=True)]
    pl.DataFrame(columns).write_parquet(output / "messages.parquet")


def _write_transcript(path: Path, test: list[Query], repeats: list[list[Written]]) -> None:
    lines = (
        json.dumps({"id": query.id, "repeat": number, "message": item.message, "exchanges": item.transcript}) + "\n"
        for number, written in enumerate(repeats, 1)
        for query, item in zip(test, written, strict=True)
    )
    disk.write(path, "".join(lines))


def prompt_settings(run: Run, name: str) -> dict[PromptFormat, PromptSettings]:
    return {form: PromptSettings(**settings) for form, settings in run.plan(f"systems/{name}")["prompts"].items()}


def uncached(run: Run, name: str, form: PromptFormat, queries: list[Query], repeat: int = 0) -> "Unanswered":
    """The requests for these commits that neither the tracked answers nor the reply cache can answer."""
    from flows.generate import unanswered_by
    from stages.tracked_answers import TrackedAnswers

    TrackedAnswers(run, name, run.model(name)).restore()
    unanswered = unanswered_by(run.model(name), run.params.runtime, repeat)
    write, prompter = (
        run.params.system(name).method.write,
        Prompter(unanswered.cached, prompt_settings(run, name)[form]),
    )
    unanswered.map(lambda query: write(query.inputs, prompter), queries)
    return unanswered


def writers_requests(run: Run, name: str) -> dict[str, Any]:
    """The system's uncached requests, as a batch holds them."""
    if list(prompt_settings(run, name)) != ["chat"]:
        raise CommitwrightError(f"a batch holds only chats: for {run.model(name)}, set writer.rendering to chat")
    test = [query for query in read_queries(run, name) if query.answer is None]
    bodies = (uncached(run, name, "chat", test, repeat).bodies for repeat in repeats_of(run, name))
    return {key: body for some in bodies for key, body in some.items()}


def repeats_of(run: Run, name: str) -> range:
    return range(run.plan(f"systems/{name}")["repeats"])


def best_form(run: Run, name: str, trial: list[Query]) -> tuple[PromptFormat, dict[PromptFormat, float]]:
    """With the score of each form on the validation commits, if there was a choice."""
    from flows.generate import NamedModel, try_formats

    forms, scores = prompt_settings(run, name), {}
    if len(forms) > 1 and trial:
        model = NamedModel(run.trained_model(name), run.params.runtime)
        answered = [(query.inputs, query.answer or "") for query in trial]
        scores = try_formats(f"{run.name}-{name}", run.params.method(name), answered, forms, model)
    return max(forms, key=lambda form: scores.get(form, 0)), scores


def _with_model(
    run: Run, name: str, test: list[Query], trial: list[Query]
) -> tuple[list[list[Written]], dict[str, Any]]:
    """The messages of each repeat, and what they all took."""
    from flows.generate import NamedModel, backend_of, generate
    from stages.tracked_answers import TrackedAnswers

    method, title, forms = run.params.method(name), f"{run.name}-{name}", prompt_settings(run, name)
    model = NamedModel(run.trained_model(name), run.params.runtime)
    tracked = TrackedAnswers(run, name, model.name)
    if tracked.is_kept:
        tracked.require(writers_requests(run, name), "export")
    (rendering, scores), inputs = best_form(run, name, trial), [query.inputs for query in test]
    repeats = [
        generate(title + f", repeat {n + 1}" * (n > 0), method, inputs, forms[rendering], replace(model, repeat=n))
        for n in repeats_of(run, name)
    ]
    tracked.keep(*([exchange for item in some for exchange in item.suggestion.exchanges] for some in repeats))
    written, room = [item for some in repeats for item in some], forms[rendering].diff_chars
    faults = [fault_of(item.replies[-1]) for item in written if item.replies]
    replies = origins(written)
    if unknown := sum(origin["count"] for origin in replies if origin["sent"] is None):
        print(
            f"{title}: {unknown} cached replies do not say which sampling settings were sent, so run.json claims none"
        )
    return repeats, {
        "model": backend_of(model).identity,
        "replies": replies,
        "rendering": rendering,
        "diff_chars": None if room == WHOLE_DIFF else room,
        "trial": scores,
        "rejected": sum(item.suggestion.rejected for item in written),
        **spent(written),
        **{fault: faults.count(fault) for fault in ("empty", "refused", "cut_off")},
    }


if __name__ == "__main__":
    stage(main)
