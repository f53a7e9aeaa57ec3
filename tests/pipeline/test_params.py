"""Mistakes are named before any long work starts."""

import ast
import importlib.util
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from commitwright.errors import CommitwrightError
from stages import editing, params, preset, resolve
from stages.run import Run


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"embedding.chunksize": 5}, "embedding.chunksize: unknown key; did you mean 'chunk_size'"),
        ({"classifier.encoder.epochs": "two"}, "epochs: should be a valid integer, not 'two'"),
        ({"corpora.self.systems": ["arc_pr", "ragg"]}, "unknown system 'ragg'"),
        ({"corpora.self.systems": ["arc_pr", "draft"]}, "draft reads a commit's own ancestors"),
        ({"corpora.self.reference": "draft"}, "reference 'draft'"),
        ({"corpora.self.curate": True, "what_why.labels": "none"}, "no file none/train.csv; .* is on GitHub"),
        ({"corpora.self.sources": [{"mcmd": "js.jsonl"}]}, "needs a `language`"),
        ({"systems.eri_lexical": {"examples": 11}}, "less than or equal to 10"),
        ({"systems.mine": {"method": "eri"}}, "unknown system 'eri'"),
        ({"selected": ["mine"]}, "unknown corpus 'mine'"),
        ({"runtime.runner": "ray"}, "threads, dask, or a scheduler"),
        ({"corpora.self.sources": [{"git": "nowhere"}]}, "sources.0: there is no folder nowhere"),
        ({"corpora.self.sources": [{"chronicle": "no.jsonl"}]}, "there is no file no.jsonl"),
        ({"corpora.self.sources": [{"git": ".", "rev": 1234567}]}, "put it in quotes"),
        ({"embedding.model": "./no/such/model"}, "embedding.model: the model './no/such/model'"),
        ({"writer.model": "local:./no/such/model"}, "writer.model: the model './no/such/model'"),
        ({"writer.model": "gpt"}, "writer.model: the model 'gpt' has no endpoint"),
        ({"systems.rag": {"chat": "missing.txt"}}, "systems.rag.chat: there is no file missing.txt"),
        ({"systems.rag": {"chat": "prefect.toml"}}, r"must use \$diff"),
    ],
)
def test_mistakes_are_named(pipeline, monkeypatch, changes, message):
    monkeypatch.chdir(pipeline.path)
    pipeline.configure({"writer.model": "local:HuggingFaceTB/SmolLM2-135M-Instruct", **changes})
    with pytest.raises(CommitwrightError, match=message):
        resolve.main(Run("self", params.load()))


def test_dvc_stops_at_the_first_stage(pipeline):
    pipeline.configure({"writer.max_token": 5})
    output = pipeline.dvc("repro", status=1)
    assert "did you mean 'max_tokens'" in output
    assert pipeline.stages_run(output) == []


def test_the_thesis_preset_is_valid_and_keeps_comments(pipeline, monkeypatch):
    monkeypatch.chdir(pipeline.path)
    preset.main("thesis")
    assert params.load().classifier.encoder.model == "microsoft/codebert-base"
    assert params.PATH.read_text().startswith("# Every key")


# What these hold is either plumbing, or reaches the stages through the plan.
PLUMBING = "disk.py errors.py folders.py hub.py store.py documents.py sources.py systems/ run.py params.py".split()  # noqa: SIM905
PLUMBING += ["flows/pool.py", "flows/cluster.py", "flows/finetune.py"]


def imported_files(module, root, found):
    path = Path(importlib.util.find_spec(module).origin).relative_to(root)
    if path not in found and not any(name in path.as_posix() for name in PLUMBING):
        found.add(path)
        for node in ast.walk(ast.parse((root / path).read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith(("commitwright", "stages", "flows")):
                package = importlib.util.find_spec(node.module).submodule_search_locations
                for alias in node.names:
                    inner = f"{node.module}.{alias.name}"
                    imported_files(inner if package and importlib.util.find_spec(inner) else node.module, root, found)
    return found


@pytest.mark.parametrize(
    "stage", ["collect", "prepare", "finetune", "classify", "embed", "index", "retrieve_history", "generate", "report"]
)
def test_a_stage_depends_on_the_code_it_uses_and_not_on_the_command(request, stage):
    root = request.config.rootpath
    definition = YAML(typ="safe").load(root / "dvc.yaml")["stages"][stage]
    declared = [Path(dep.replace("${lib}", "src/commitwright")) for dep in definition.get("do", definition)["deps"]]
    used = imported_files(f"stages.{stage}", root, set())
    assert [path for path in used if not any(path.is_relative_to(dep) for dep in declared)] == []
    assert not any(Path("src/commitwright/cli").is_relative_to(dep) for dep in declared)


@pytest.mark.parametrize("edit", ["", "# A note added after the kill.\n"])
def test_what_a_killed_run_changed_is_put_back(pipeline, monkeypatch, edit):
    monkeypatch.chdir(pipeline.path)
    before = params.load()
    killed = "import os, stages.editing as e\nwith e.changed({'embedding': {'chunk_size': 77}}): os._exit(9)"
    pipeline.run(sys.executable, "-c", killed, status=9)
    assert params.load().embedding.chunk_size == 77
    params.PATH.write_text(params.PATH.read_text() + edit)
    with editing.sole_editor():
        assert "another run is at work" in pipeline.run("stages/python", "stages.ablate", "chunks", status=1)
    assert params.load() == before
    assert params.PATH.read_text().endswith(edit)
