"""RACE on a real T5."""

from commitwright.changes.diff import parse
from commitwright.engine.example import Example
from commitwright.engine.inputs import Inputs
from commitwright.papers.race.finetuning import Training, train
from commitwright.papers.race.network import Race, texts_of
from commitwright.papers.race.spans import spans
from commitwright.papers.race.system import RACE

DIFF = "diff --git a/a.js b/a.js\n@@ -1,2 +1,2 @@\n-let old = size\n+let size = size + 1\n-drop()\n"


def test_a_diff_becomes_spans():
    diff = "diff --git a/a.js b/a.js\n@@ -1 +1 @@\n-go old now\n+go new now too\n@@ -9 +8,0 @@\n-gone\n"
    assert spans(parse(diff)) == "<keep> a.js <keep> go <replace> old <with> new <keep> now <insert> too <delete> gone"


def test_the_retrieved_message_changes_the_output(tmp_path, tiny_t5):
    messages = ("fix the parser", "add a guide")
    examples = [Example("", message, "", DIFF) for message in messages]
    rows = [(texts_of(parse(DIFF), example), example.message) for example in examples]
    report = train(rows, Training(str(tiny_t5), 32, 120, None, 1e-2, 2, 0), tmp_path / "work", tmp_path / "race")
    assert report["examples"] == 240
    inputs = Inputs(parse(DIFF), "free", checkpoint=(str(tmp_path / "race"), ""))
    assert tuple(RACE.method.write(inputs.with_examples(example), None).message for example in examples) == messages
    assert Race.load(tmp_path / "race").gate.bias != Race(str(tiny_t5)).gate.bias
