"""`commitwright tune`, on a model small enough to learn in seconds."""

import json
import shutil

import pytest
from repository import NEW_READER
from transformers import AutoModelForCausalLM

from commitwright.engine.small_model.examples import TrainingExample
from commitwright.engine.small_model.tuning import Tuning, tune
from commitwright.errors import CommitwrightError
from commitwright.models import checkpoint, training

LESSONS = [TrainingExample(f"Change {number}{' more' * (number % 3)}:", " add a reader\n") for number in range(16)]


def test_a_tuned_model_is_used_here_and_is_not_tested_on_what_it_learned(project, tiny_llama):
    folder = project.cli("tune", "--model", f"local:{tiny_llama}").stdout.strip()
    assert AutoModelForCausalLM.from_pretrained(folder).config.hidden_size == 32
    record = checkpoint.load_metadata(project.path / ".git/commitwright/tuned")
    assert record["loss"]["tuned"] < record["loss"]["untuned"]
    assert record["commits"][-1] == project.git("rev-parse", "HEAD~12")
    assert folder in project.cli("doctor", "--model", "local").stdout

    scored = project.cli("eval", "-n", "3", "--rev", "HEAD~10", "--json", "--model", "local")
    assert "leaving out the oldest 1 commits" in scored.stderr
    assert json.loads(scored.stdout)["scores"]["commitwright_tuned"]["n"] == 2

    project.append(NEW_READER)
    assert project.suggest("--model", "local").startswith("feat(parser): ")
    assert project.git("status", "--porcelain") == "M  src/parser.py"


def test_too_little_history_and_a_hosted_model_are_refused(repo):
    repo.grow(5)
    assert "needs 30 commits" in repo.cli("tune", status=1).stderr
    assert "only a local model" in repo.cli("tune", "--model", "openai:any", status=2).stderr


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, tiny_llama, monkeypatch):
    def run(name):
        tune(LESSONS, LESSONS[:2], Tuning(str(tiny_llama)), tmp_path / f"{name}-work", tmp_path / name)
        return (tmp_path / name / "model.safetensors").read_bytes()

    whole, save, steps = run("whole"), training.save, []

    def save_and_die_once(path, **state):
        save(path, **state)
        steps.append(state["step"])
        if len(steps) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "_SECONDS_A_SAVE", 0)
    monkeypatch.setattr(training, "_WORK_PER_SAVE", 0)
    monkeypatch.setattr(training, "save", save_and_die_once)
    with pytest.raises(KeyboardInterrupt):
        run("killed")
    assert run("killed") == whole
    assert steps == [1, 2, 3, 4]


def test_only_a_better_model_is_kept(tmp_path, tiny_llama):
    def run(**settings):
        return tune(LESSONS, LESSONS[:2], Tuning(str(tiny_llama), **settings), tmp_path / "work", tmp_path / "model")

    assert not run(learning_rate=0)["kept"]
    assert not (tmp_path / "model").exists()
    assert run(epochs=3)["kept"]
    good = checkpoint.load_metadata(tmp_path / "model")
    brief = run(minutes=1e-9)
    assert (brief["kept"], brief["lessons"], checkpoint.load_metadata(tmp_path / "model")) == (False, 4, good)

    shutil.move(tmp_path / "model", tmp_path / "model.old")  # as a kill between the two moves leaves it
    assert checkpoint.load_metadata(tmp_path / "model") == good
    (tmp_path / "model/commitwright.json").write_text('{"format": 2}')
    with pytest.raises(CommitwrightError, match="newer Commitwright"):
        checkpoint.load_metadata(tmp_path / "model")
