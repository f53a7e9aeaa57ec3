"""A throwaway clone in which our command, aicommits and opencommit all use one endpoint."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Bench:
    clone: Path
    env: dict[str, str]
    aicommits: list[str]
    opencommit: list[str]
    """As a hook, the only way in which it neither asks nor commits. It writes to `message`."""

    @property
    def message(self) -> Path:
        return self.clone / ".git" / "COMMIT_EDITMSG"

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.clone, text=True)

    def stage(self, commit: str) -> None:
        self.git("reset", "--quiet", "--hard", commit)
        self.git("reset", "--quiet", "--soft", "HEAD^")


@contextmanager
def bench(repository: str, peers: str, url: str, model: str) -> Iterator[Bench]:
    binaries = Path(peers).resolve() / "node_modules" / ".bin"
    with tempfile.TemporaryDirectory() as scratch:
        home, clone = Path(scratch), Path(scratch) / "clone"
        subprocess.run(["git", "clone", "--quiet", repository, clone], check=True)
        (home / ".aicommits").write_text(f"OPENAI_BASE_URL={url}\nOPENAI_MODEL={model}\nOPENAI_API_KEY=sk-none\n")
        env = {
            "HOME": str(home),
            "PATH": f"{binaries}{os.pathsep}{os.environ['PATH']}",
            "OPENAI_BASE_URL": url,
            "OCO_API_URL": url,
            "OCO_MODEL": model,
            "OCO_API_KEY": "sk-none",
            "OCO_GITPUSH": "false",
            "OCO_HOOK_AUTO_UNCOMMENT": "true",
            "OCO_TEST_SKIP_VERSION_CHECK": "true",
        }
        hook = clone / ".git" / "hooks" / "prepare-commit-msg"
        hook.symlink_to((binaries / "opencommit").resolve())
        yield Bench(clone, env, [str(binaries / "aicommits")], [str(hook), ".git/COMMIT_EDITMSG"])
