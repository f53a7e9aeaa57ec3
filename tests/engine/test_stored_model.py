"""A model that an earlier release tuned keeps working. That release's `tune` wrote released/commitwright.json."""

import json
import shutil
from pathlib import Path

import pytest
from repository import NEW_READER

from commitwright.models import checkpoint

METADATA = Path(__file__).parent / "released" / "commitwright.json"


@pytest.fixture
def tuned(project, tiny_llama):
    folder = shutil.copytree(tiny_llama, project.path / ".git/commitwright/tuned")
    shutil.copy(METADATA, folder)
    project.append(NEW_READER)
    return folder


def test_its_metadata_is_read_whole(tuned):
    assert checkpoint.load_metadata(tuned) == json.loads(METADATA.read_bytes())


def test_suggest_uses_it(project, tuned, tmp_path):
    # With the hub's cache empty and offline, only the stored model can answer.
    offline = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    found = project.described("--model", "local", env=offline)
    assert (found["system"], found["model"]) == ("commitwright", "local")
    assert found["message"].startswith("feat(parser): ")
    assert (tuned / METADATA.name).read_bytes() == METADATA.read_bytes()

    (tuned / "config.json").write_text("{")
    assert str(tuned) in project.cli("suggest", "--model", "local", env=offline, status=1).stderr
