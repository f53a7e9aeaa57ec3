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
    ours = _merged(*changes)
    disk.write(_UNDO, json.dumps({"before": PATH.read_bytes().decode(), "ours": ours}))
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
        document = read(PATH, yaml := _keeping_layout())
        _revert(document, *(YAML(typ="safe").load(undo[version]) for version in ("ours", "before")))
        disk.write(PATH, _text(document, yaml))
    _UNDO.unlink()


def _merged(*changes: Mapping[str, Any]) -> str:
    document = read(PATH, yaml := _keeping_layout())
    for change in changes:
        _merge(document, copy.deepcopy(change))
    return _text(document, yaml)


def _keeping_layout() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _text(document: Any, yaml: YAML) -> str:
    yaml.dump(document, text := io.StringIO())
    return text.getvalue()


def _revert(document: Any, ours: Mapping[str, Any], before: Mapping[str, Any]) -> None:
    """Takes back each value that the run set or added, unless it has been edited since."""
    for key in ours.keys() & document.keys():
        if key in before and before[key] == ours[key]:
            continue
        if all(isinstance(value, Mapping) for value in (document[key], ours[key], before.get(key, {}))):
            _revert(document[key], ours[key], before.get(key, {}))
            if key not in before and not document[key]:
                del document[key]
        elif document[key] == ours[key]:
            if key in before:
                _merge(document, {key: before[key]})
            else:
                del document[key]


def _merge(document: Any, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and isinstance(document.get(key), Mapping):
            _merge(document[key], value)
        elif isinstance(value, list) and isinstance(document.get(key), list):
            document[key][:] = value
        else:
            document[key] = value
