"""The back end for `command:COMMAND LINE`: a program that reads the prompt on stdin and prints the reply."""

import os
import re
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from commitwright.errors import CommitwrightError
from commitwright.folders import user_cache
from commitwright.models import BackendOptions, process_group
from commitwright.models.base import PromptFormat, Reply, Request
from commitwright.store import fingerprint

_MAX_OUTPUT_MEGABYTES = 4
_POLL_SECONDS = 0.05
_HASH_CHARS = 12
_SECRET_NAME = re.compile("key|token|secret|passw", re.I)
_REPOSITORY_VARIABLE = re.compile(r"GIT_(?!CONFIG|SSL|SSH|EXEC_PATH).*|OLDPWD")


def create(prefix: str, name: str, options: BackendOptions) -> "CommandBackend":
    return CommandBackend(split_command(name), options.deadline)


def split_command(line: str) -> list[str]:
    """Quotes group words as in a shell, and `~/` starts the home folder. Nothing else is expanded."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":  # where a backslash separates folders
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise CommitwrightError(f"the model's command line cannot be read: {str(error).lower()}") from None
    if not words:
        raise CommitwrightError("name a program after the colon, as in 'command:llm -m NAME'")
    return [str(Path(word).expanduser()) if word.startswith("~/") else word for word in words]


class CommandBackend:
    local = False
    formats: tuple[PromptFormat, ...] = ("chat",)

    def __init__(self, words: list[str], deadline: float) -> None:
        self._words, self._deadline, self._name = words, deadline, Path(words[0]).name
        # The identity is written into results, and an argument may be a key.
        self.identity = f"{self._name} (command {fingerprint(words)[:_HASH_CHARS]})"

    def probe(self) -> str:
        return f"{self._program()} is installed, and was not run"

    def write(self, request: Request) -> Reply:
        """A diff is untrusted text, so the program runs in an empty folder, with nothing that leads to the repository.

        That folder is not in the shared temporary one, because agents read their settings from the folders above.
        """
        arguments, parent = [self._program(), *self._words[1:]], user_cache().absolute() / "commands"
        parent.mkdir(parents=True, exist_ok=True)
        with (
            TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder,
            TemporaryFile() as stdin,  # unlike pipes, files are not held open by a child that lingers
            TemporaryFile() as stdout,
            TemporaryFile() as stderr,
        ):
            stdin.write(request.prompt.encode(errors="replace"))
            stdin.seek(0)
            streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
            try:
                with process_group.running(arguments, cwd=folder, env=_environment(folder), **streams) as process:
                    status = self._wait(process, stdout, stderr)
            except OSError as error:
                raise CommitwrightError(f"{self._name} cannot be started: {error.strerror}") from None
            if status:
                reason = self._reason(_text(stderr).strip() or _text(stdout), request.prompt)
                raise CommitwrightError(f"{self._name} failed with status {status}{reason}")
            return Reply(_text(stdout))

    def _program(self) -> str:
        """A name without a folder never means a repository's file, as it would on Windows or with `.` on the PATH."""
        found = shutil.which(self._words[0], path=os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))
        if not found or (self._words[0] == self._name and not Path(found).is_absolute()):
            remedy = "give its full path, or run `commitwright setup`"
            name = self._name.partition("=")[0]  # a shell would take NAME=VALUE for a variable
            raise CommitwrightError(f"the model's program '{name}' is not installed, or not executable: {remedy}")
        return str(Path(found).absolute())

    def _wait(self, process: "subprocess.Popen[bytes]", *outputs: IO[bytes]) -> int:
        end = time.monotonic() + self._deadline
        while time.monotonic() < end:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if sum(os.fstat(output.fileno()).st_size for output in outputs) > _MAX_OUTPUT_MEGABYTES << 20:
                raise CommitwrightError(f"{self._name} printed over {_MAX_OUTPUT_MEGABYTES} MB, and was ended")
            if process.returncode is not None:
                return process.returncode
        raise CommitwrightError(f"{self._name} gave no answer in {self._deadline:g} seconds; see the timeout setting")

    def _reason(self, output: str, prompt: str) -> str:
        """The last line that speaks of an error, or else the last line. Some programs print the prompt before it."""
        from commitwright.models.error_text import safe_to_show

        lines = [line for line in map(str.strip, output.splitlines()) if line not in prompt]
        lines = [line for line in lines if "error" in line.lower()] or lines
        secrets = [value for name, value in os.environ.items() if _SECRET_NAME.search(name)]
        for previous, word in zip(self._words, self._words[1:], strict=False):
            name, _, value = word.rpartition("=")
            secrets += [value] if _SECRET_NAME.search(name or previous) else []
        return f": {safe_to_show(lines[-1], prompt, secrets)}" if lines else ""


def _environment(folder: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not _REPOSITORY_VARIABLE.fullmatch(name)}
    return inherited | {
        "PWD": folder,
        "GIT_CEILING_DIRECTORIES": str(Path(folder).parent),
        # Even without tools, Claude Code would read the file that `@PATH` names in a diff. It has no flag against that.
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    }


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read().decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
