"""Changes params.yaml: for good, or for the length of a run."""

import copy
import fcntl
import io
import json
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from commitwright import disk
from commitwright.errors import CommitwrightError
from flows.project.params import PATH, read

_UNDO = Path(".params.undo.json")


def update(*changes: Mapping[str, Any]) -> None:
    """Merges values into params.yaml, keeping its comments and layout."""
    disk.write(PATH, _merged(*changes))


@contextmanager
def sole_editor() -> Iterator[None]:
    """Keeps other runs of `make` out of this folder, and puts back what a killed one had changed."""
    with Path("dvc.yaml").open() as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommitwrightError("another run is at work in this folder") from None
        _undo()
        yield


@contextmanager
def changed(*changes: Mapping[str, Any]) -> Iterator[None]:
    """DVC expands stages from params.yaml alone, so values are put there for the length of a run."""
    for ending in (signal.SIGHUP, signal.SIGTERM):
        if signal.getsignal(ending) is signal.SIG_DFL:  # Prefect has a handler of its own for cancelling a run
            signal.signal(ending, signal.default_int_handler)
    if not changes:
        yield
        return
    ours, values = _merged(*changes), read(PATH)
    undo = {"before": PATH.read_bytes().decode(), "ours": ours, "former": [_former(item, values) for item in changes]}
    disk.write(_UNDO, json.dumps(undo))
    try:
        disk.write(PATH, ours)
        yield
    finally:
        _undo()


def _undo() -> None:
    if not _UNDO.exists():
        return
    undo = json.loads(_UNDO.read_bytes())
    if PATH.read_bytes().decode(errors="replace") in (undo["ours"], undo["before"]):
        disk.write(PATH, undo["before"])
    else:  # it was edited meanwhile, and those edits stay
        update(*undo["former"])
    _UNDO.unlink()


def _merged(*changes: Mapping[str, Any]) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    document = read(PATH, yaml)
    for change in changes:
        _merge(document, copy.deepcopy(change))
    yaml.dump(document, text)
    return text.getvalue()


def _former(change: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _former(new, values[key]) if isinstance(new, Mapping) and isinstance(values[key], Mapping) else values[key]
        for key, new in change.items()
        if key in values
    }


def _merge(document: Any, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and isinstance(document.get(key), Mapping):
            _merge(document[key], value)
        elif isinstance(value, list) and isinstance(document.get(key), list):
            document[key][:] = value
        else:
            document[key] = value
