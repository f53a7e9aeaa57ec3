"""The reference page and shell completion, which both come from the commands' definitions."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def test_the_reference_is_current(request):
    root = request.config.rootpath
    made = subprocess.check_output([sys.executable, "-m", "docs.reference"], cwd=root, text=True)
    assert "## commitwright study create" in made
    assert made == (root / "docs/reference.md").read_text(encoding="utf-8"), "run `make docs`"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("s", "setup suggest split study"),
        ("hook un", "uninstall"),
        ("init --convention g", "gitmoji"),
        ("eval --model l", "local"),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""eval "$(_COMMITWRIGHT_COMPLETE=bash_source commitwright)"
        COMP_WORDS=(commitwright {typed}); COMP_CWORD={len(typed.split())}
        _commitwright_completion commitwright; echo "${{COMPREPLY[@]}}" """
    env = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, text=True).strip() == offered
