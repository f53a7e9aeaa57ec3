"""Training under `accelerate launch`."""

from functools import partial

import pytest
from regression import fit_line

from commitwright.changes.diff import parse
from commitwright.engine.example import Example
from commitwright.engine.inputs import Inputs
from commitwright.engine.small_model.examples import TrainingExample
from commitwright.engine.small_model.tuning import Tuning, tune
from commitwright.papers.race.finetuning import Training, train
from commitwright.papers.race.network import texts_of
from commitwright.papers.race.system import RACE
from flows.finetune import launch
from flows.ports import free_port


@pytest.fixture
def on_two_processes(tmp_path, monkeypatch, request):
    root = request.config.rootpath
    monkeypatch.setenv("PYTHONPATH", f"{root}:{root / 'tests'}")
    monkeypatch.setenv("COMMITWRIGHT_CACHE", str(tmp_path))
    return partial(launch, options=f"--multi_gpu --num_processes 2 --main_process_port {free_port()}")


def test_two_processes_take_the_steps_of_one(on_two_processes, tmp_path):
    spread, alone = on_two_processes(partial(fit_line, tmp_path / "spread.pt")), fit_line(tmp_path / "alone.pt")
    assert (spread["rows"], alone["rows"]) == (15, 25)
    assert spread["weights"] == pytest.approx(alone["weights"], abs=1e-5)


def test_two_processes_train_race(on_two_processes, tmp_path, tiny_t5):
    diff, messages = "diff --git a/a.js b/a.js\n@@ -1 +1 @@\n-old()\n+new()\n", ["fix the parser", "add a guide"]
    examples = [Example("", message, "", diff) for message in messages]
    rows = [(texts_of(parse(diff), example), example.message) for example in examples]
    settings = Training(str(tiny_t5), 32, 120, None, 1e-2, 2, 0)
    on_two_processes(partial(train, rows, settings, tmp_path / "work", tmp_path / "race"))
    inputs = Inputs(parse(diff), "free", checkpoint=(str(tmp_path / "race"), ""))
    assert [RACE.method.write(inputs.with_examples(example), None).message for example in examples] == messages


def test_two_processes_tune_the_writer_as_one_does(on_two_processes, tmp_path, tiny_llama):
    lessons = [TrainingExample(f"Change {number}:", " add a reader\n") for number in range(16)]
    job = partial(tune, lessons, lessons[:2], Tuning(str(tiny_llama)))
    spread = on_two_processes(partial(job, tmp_path / "spread-work", tmp_path / "spread"))
    assert spread["kept"]
    assert spread["loss"] == pytest.approx(job(tmp_path / "alone-work", tmp_path / "alone")["loss"], abs=0.01)
