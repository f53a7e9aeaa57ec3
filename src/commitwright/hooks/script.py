"""Reads and rewrites other people's files, keeping every byte that is not ours, their mode and any link to them."""

import os
import shutil
from pathlib import Path

from commitwright import disk

SHEBANG = "#!/bin/sh\n"
CREATED = "# Created by `commitwright hook install`.\n"
"""Tells a file that may go with our lines from one that was empty before them."""


def read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape") if path.is_file() else ""


def write(path: Path, text: str) -> None:
    target = path.resolve()
    with disk.replacing(target) as partial:
        partial.write_bytes(text.encode(errors="surrogateescape"))
        if target.exists():
            shutil.copymode(target, partial)


def make_executable(path: Path) -> None:
    if not is_executable(path):
        path.chmod(0o755)


def is_executable(path: Path) -> bool:
    return path.is_file() and os.access(path, os.X_OK)
