"""Mistakes are named before any long work starts."""

import sys

import pytest

from commitwright.errors import CommitwrightError
from flows.project import editing, params
from flows.project.run import Run
from stages import preset, resolve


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
        ({"writer.repeats": 3}, "set a temperature above 0"),
        ({"corpora.self.writer": {"rendering": "chat"}}, "corpora.self.writer.rendering: unknown key"),
        ({"runtime.spending_cap": -1}, "greater than or equal to 0"),
        ({"runtime.spending_cap": 1, "runtime.runner": "tcp://127.0.0.1:8786"}, "cannot hold workers on other"),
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


@pytest.mark.parametrize("edit", ["", "# A note added after the kill.\n"])
def test_what_a_killed_run_changed_is_put_back(pipeline, monkeypatch, edit):
    monkeypatch.chdir(pipeline.path)
    before = params.load()
    killed = "import os, flows.project.editing as e\nwith e.changed({'embedding': {'chunk_size': 77}}): os._exit(9)"
    pipeline.run(sys.executable, "-c", killed, status=9)
    assert params.load().embedding.chunk_size == 77
    params.PATH.write_text(params.PATH.read_text() + edit)
    with editing.sole_editor():
        assert "another run is at work" in pipeline.run("stages/python", "stages.ablate", "chunks", status=1)
    assert params.load() == before
    assert params.PATH.read_text().endswith(edit)


def test_an_edit_during_a_run_stays_and_what_the_run_added_goes(pipeline, monkeypatch):
    monkeypatch.chdir(pipeline.path)
    expected = params.read(params.PATH)
    added = {"systems": {"rag": {"chat": "mine.txt"}, "other": {"method": "rag"}}}
    with editing.changed(added, {"selected": ["other"], "runtime": {"spending_cap": 1, "concurrency": 77}}):
        editing.update({"runtime": {"spending_cap": 2}})
    expected["runtime"]["spending_cap"] = 2
    assert params.read(params.PATH) == expected
