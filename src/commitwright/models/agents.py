"""The programs for which `setup` fills in a `command:` model. A diff is untrusted text, so none gets a tool."""

import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from commitwright import disk
from commitwright.folders import user_file

_SECONDS_TO_LIST = 20
_POLICY = "POLICY"
_DENY_ALL_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


class Agent(NamedTuple):
    title: str
    recipient: str
    """Who gets the prompt in the end."""
    flags: str


AGENTS = {
    "claude": Agent(
        "Claude Code",
        "Anthropic, or whichever service it is set to use",
        "--print --tools '' --strict-mcp-config --disable-slash-commands --no-session-persistence",
    ),
    # The user's configuration is left out because it is what starts MCP servers.
    "codex": Agent(
        "Codex",
        "OpenAI",
        "exec --sandbox read-only --skip-git-repo-check --ephemeral --ignore-user-config -c web_search=disabled"
        " -c features.shell_tool=false -c features.apps=false -c features.plugins=false",
    ),
    # Its read-only plan mode can be left without approval when no one is at the terminal, so a policy is used instead.
    "gemini": Agent(
        "Gemini CLI",
        "Google",
        f"--policy {_POLICY} --approval-mode default --extensions none --allowed-mcp-server-names none --skip-trust",
    ),
    "llm": Agent("llm", "the provider of the model that it runs", "--no-log --no-stream"),
}
"""By the name of the program."""


def prepare_command(program: str, model: str) -> str:
    """Writes any file that the command line names. Without a `model`, the program uses its default."""
    words = [program, *shlex.split(AGENTS[program].flags), *(("--model", model) if model else ())]
    if _POLICY in words:
        disk.write(_policy_file(), _DENY_ALL_TOOLS)
    return shlex.join(str(_policy_file()) if word == _POLICY else word for word in words)


def models_of(program: str) -> list[str]:
    """Only `llm` can list them, in lines such as `OpenAI Chat: gpt-4o (aliases: 4o)`."""
    if program == "llm":
        with suppress(OSError, subprocess.TimeoutExpired):
            command = [program, "models", "list"]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_SECONDS_TO_LIST)
            names = (line.partition(": ")[2].partition(" (aliases")[0] for line in done.stdout.splitlines())
            return list(dict.fromkeys(filter(None, names)))
    return []


def _policy_file() -> Path:
    return user_file().absolute().with_name("gemini-no-tools.toml")
