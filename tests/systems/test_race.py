"""RACE on a real T5."""

from dataclasses import replace

from commitwright.changes.diff import parse
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case, Example
from commitwright.systems.race.network import Race, inputs_of
from commitwright.systems.race.spans import spans
from commitwright.tuning.race import Training, train

DIFF = "diff --git a/a.js b/a.js\n@@ -1,2 +1,2 @@\n-let old = size\n+let size = size + 1\n-drop()\n"


def test_a_diff_becomes_spans():
    diff = "diff --git a/a.js b/a.js\n@@ -1 +1 @@\n-go old now\n+go new now too\n@@ -9 +8,0 @@\n-gone\n"
    assert spans(parse(diff)) == "<keep> a.js <keep> go <replace> old <with> new <keep> now <insert> too <delete> gone"


def test_the_retrieved_message_changes_the_output(tmp_path, tiny_t5):
    messages = ("fix the parser", "add a guide")
    cases = [Case(parse(DIFF), "free", example=Example("", message, "", DIFF)) for message in messages]
    rows = [(inputs_of(case), message) for case, message in zip(cases, messages, strict=True)]
    report = train(rows, Training(str(tiny_t5), 32, 120, None, 1e-2, 2, 0), tmp_path / "work", tmp_path / "race")
    assert report["examples"] == 240
    assert [SYSTEMS["race"].write(replace(case, checkpoint=str(tmp_path / "race")))[0] for case in cases] == [*messages]
    assert Race.load(tmp_path / "race").gate.bias != Race(str(tiny_t5)).gate.bias
