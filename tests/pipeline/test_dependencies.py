"""Each stage depends on the code that it runs, and on no other."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from stages.dependencies import code_hashes

ROOT = Path(__file__).parents[2]
STAGES = {name: stage.get("do", stage) for name, stage in YAML(typ="safe").load(ROOT / "dvc.yaml")["stages"].items()}
COMMANDS = {name: stage["cmd"].replace("stages.steps", "") for name, stage in STAGES.items() if name != "resolve"}
MODULES = {name: set(re.findall(r" (?:stages\.)?(\w+)", command)) for name, command in COMMANDS.items()}
TRAINING = ("finetune", "embed", "what_why", "race")


def code(module):
    return {path.removeprefix("src/commitwright/") for path in code_hashes(f"stages.{module}")}


@pytest.mark.parametrize("stage", MODULES)
def test_every_stage_depends_on_its_own_code_and_lists_no_source_file(stage):
    paths = [re.sub(r"^data/\$\{[\w.]+\}/", "", path) for path in STAGES[stage]["deps"]]
    assert {Path(path).stem for path in paths if path.startswith("plan/code/")} == MODULES[stage]
    assert not any(path.startswith(("src/", "stages/", "flows/")) for path in paths)
    assert not any(
        path.startswith(("cli/", "hooks/", "settings/")) for module in MODULES[stage] for path in code(module)
    )


@pytest.mark.parametrize("stage", TRAINING)
def test_an_edit_to_the_engine_retrains_no_model_of_the_papers(stage):
    assert not any(re.match(r"engine/(?!example|__init__)", path) for path in code(stage))


def test_imports_in_functions_constants_and_data_files_count():
    assert "papers/retrieval/__init__.py" in code("retrieve_nngen")
    assert "engine/small_model/weights.json" in code("tune")
    assert "evaluation/pages/templates/report.html" in code("report")


def test_all_that_python_loads_for_a_stage_is_found():
    script = "import sys, stages.report; print(*(getattr(m, '__file__', None) for m in list(sys.modules.values())))"
    loaded = map(Path, subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())
    ours = {path.relative_to(ROOT).as_posix() for path in loaded if path.is_relative_to(ROOT)}
    assert (
        {"stages/report.py"}
        <= {path for path in ours if not path.startswith(".")}
        <= code_hashes("stages.report").keys()
    )
