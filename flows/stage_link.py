"""Tells a stage's process which Prefect server and which run its flows belong to.

DVC gives every stage the same environment, and starts a stage before the run that watches it knows of that. So the
watching run writes a file for each stage, and a stage that has a flow waits for its own.
"""

import json
import os
import time
from pathlib import Path
from typing import NamedTuple

from commitwright import disk
from commitwright.errors import CommitwrightError

FOLDER_VARIABLE = "COMMITWRIGHT_STAGE_LINKS"
_SECONDS_TO_WAIT, _PAUSE_SECONDS = 300, 0.1


class Link(NamedTuple):
    server: str
    flow_run: str
    task_run: str
    """The one that stands for the stage."""


def is_watched() -> bool:
    return FOLDER_VARIABLE in os.environ


def write_link(folder: Path, stage: str, link: Link) -> None:
    disk.write(folder / stage, json.dumps(link))


def read_link() -> Link:
    path, end = Path(os.environ[FOLDER_VARIABLE], os.environ["DVC_STAGE"]), time.monotonic() + _SECONDS_TO_WAIT
    while not path.exists():
        if time.monotonic() > end:
            raise CommitwrightError("the Prefect server of this run did not start")
        time.sleep(_PAUSE_SECONDS)
    return Link(*json.loads(path.read_bytes()))
