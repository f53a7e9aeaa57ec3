"""A repository, and the one way git is started in it."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError

# Plumbing commands ignore most user settings; these are the ones they still read.
_PINNED = (
    "core.quotepath=false",
    "core.bigFileThreshold=2m",
    "diff.suppressBlankEmpty=false",
    "diff.indentHeuristic=true",
    "diff.renameLimit=400",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
)
_DOWNLOADS = ("clone", "fetch")
COMMON_DIR = ("rev-parse", "--git-common-dir")
PATCH_OPTIONS = ("-p", "-M", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none")


@dataclass(frozen=True)
class Repo:
    path: Path
    env: Mapping[str, str] = field(default_factory=dict)

    def start(self, *args: str, **streams: Any) -> "subprocess.Popen[bytes]":
        if not streams and (process := self._prefetched.pop(args, None)):
            return process
        # Without GIT_NO_LAZY_FETCH a partial clone would download its whole history, blob by blob.
        env = {**os.environ, "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "0", "LC_ALL": "C", **self.env}
        if env["GIT_NO_LAZY_FETCH"] == "1" and args[0] not in _DOWNLOADS:
            env["GIT_ALLOW_PROTOCOL"] = ""  # older versions ignore that variable, but cannot fetch without a transport
        env.pop("GIT_DIFF_OPTS", None)
        pinned = [part for setting in _PINNED for part in ("-c", setting)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        try:
            return subprocess.Popen(["git", "-C", str(self.path), *pinned, *args], env=env, **streams)
        except FileNotFoundError as error:
            raise CommitwrightError("git is not installed, or not on PATH") from error

    def run(self, *args: str) -> str:
        return finish(self.start(*args))

    def prefetch(self, *args: str) -> None:
        """Starts a command that only reads, so that its next use has less to wait for."""
        self._prefetched[args] = self.start(*args)

    @cached_property
    def _prefetched(self) -> dict[tuple[str, ...], "subprocess.Popen[bytes]"]:
        return {}

    def ask(self, *args: str) -> str | None:
        """The output of a command whose failure only means 'there is none'."""
        try:
            return self.run(*args)
        except CommitwrightError:
            return None

    def resolve(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    @cached_property
    def common_dir(self) -> Path:
        return self.path / self.run(*COMMON_DIR)


def finish(process: "subprocess.Popen[bytes]") -> str:
    """Waits for a command that was started, and returns its output."""
    output, complaint = process.communicate()
    if process.returncode:
        raise failure(complaint)
    return output.decode(errors="replace").removesuffix("\n")


def failure(complaint: bytes) -> CommitwrightError:
    lines = complaint.decode(errors="replace").strip().splitlines() or ["git failed without saying why"]
    cause = next((line for line in lines if line.startswith(("fatal: ", "error: "))), lines[0])
    return CommitwrightError(cause.removeprefix("fatal: ").removeprefix("error: "))
