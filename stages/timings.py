"""Times differ in every run, so they go to data/CORPUS/timings/, which neither git nor DVC tracks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from flows.project.run import Run, digest_of, read_json, write_json

_TIME_KEYS = ("seconds", "minutes")


def track_without_times(run: Run, name: str, report: Mapping[str, Any] | None) -> None:
    """As `Run.track`. The whole report goes to timings/NAME.json."""
    run.track(name, {key: value for key, value in (report or {}).items() if key not in _TIME_KEYS})
    if report:
        write_json(run.data(f"timings/{name}.json"), report)


def move_out_message_seconds(run: Run, system: str) -> None:
    written = pl.read_parquet(run.messages(system))
    written.drop("seconds").write_parquet(run.messages(system))
    write_json(_message_seconds_file(run, system), written["seconds"].to_list())


def message_seconds(run: Run, system: str) -> list[float | None]:
    """Empty if these messages were not written in this clone."""
    path = _message_seconds_file(run, system)
    return list(read_json(path)) if path.exists() else []


def _message_seconds_file(run: Run, system: str) -> Path:
    """Named after the messages, so that each experiment keeps its own."""
    return run.data(f"timings/messages/{system}-{digest_of(run.messages(system))[:16]}.json")
