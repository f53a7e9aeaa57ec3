"""The encoder and the dense search, with a real small model and real LanceDB."""

import json

import polars as pl
import pytest

from commitwright.models import training
from commitwright.papers.arc_pr import encoder
from commitwright.papers.retrieval import dense
from commitwright.papers.retrieval.embedding import chunk

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_training_learns_and_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    rows = [(f"+{text} {n}", kind) for n in range(14) for text, kind in (("# Guide", "docs"), ("assert x", "test"))]
    settings = encoder.Training(MODEL, 16, 2, 3e-4, 8, 0.0, 1.0, 1, 1)

    def train(name):
        report = encoder.finetune(rows[:24], rows[24:], settings, tmp_path / f"{name}-work", tmp_path / name)
        return report, (tmp_path / name / "model.safetensors").read_bytes()

    whole, save, saved = train("whole"), training.save, []

    def save_and_die_once(path, **state):
        save(path, **state)
        saved.append(state["step"])
        if len(saved) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "save", save_and_die_once)
    with pytest.raises(KeyboardInterrupt):
        train("killed")
    assert train("killed") == whole
    assert saved == [3, 6]
    assert encoder.predict(tmp_path / "whole", ["+# Guide", "+assert x"]) == ["docs", "test"]
    assert json.loads((tmp_path / "whole/config.json").read_text())["id2label"] == {"0": "docs", "1": "test"}


def test_chunks_are_bounded_and_overlap():
    (chunks,) = chunk(["\n".join(f"+line {number}" for number in range(300))], 1000)
    assert max(map(len, chunks)) <= 1000
    assert chunks[1].split("\n")[0] in chunks[0]


def test_similarities_add_up_by_commit_and_an_empty_partition_uses_the_pool(tmp_path):
    def frame(rows):
        return pl.DataFrame(rows, {"id": pl.String, "type": pl.String, "vector": pl.Array(pl.Float32, 2)}, orient="row")

    pool = [
        ("twice", "fix", [1.0, 0.3]),
        ("twice", "fix", [1.0, 0.2]),
        ("once", "fix", [1.0, 0.0]),
        ("far", "docs", [0.0, 1.0]),
    ]
    dense.build(frame(pool), tmp_path)
    found = dense.search(tmp_path, frame([("query", "", [1.0, 0.0]), ("twice", "", [1.0, 0.3])]), hits=3)

    def neighbour(commit, kind):
        return dense.Neighbours(found).of(commit, kind)

    assert [neighbour("query", kind) for kind in ("fix", "docs", "perf")] == ["twice", "far", "twice"]
    assert neighbour("twice", "fix") == "once"


def test_a_corpus_with_one_type_trains(tmp_path):
    rows = [(f"+line {n}", "fix") for n in range(4)]
    encoder.finetune(
        rows, rows, encoder.Training(MODEL, 16, 1, 3e-4, 8, 0.0, 1.0, 1, 1), tmp_path / "work", tmp_path / "best"
    )
    assert encoder.predict(tmp_path / "best", ["+other"]) == ["fix"]
