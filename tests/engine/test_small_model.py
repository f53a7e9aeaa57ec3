"""The digest that a small model reads, and which of its subjects are trusted."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.diff import parse
from commitwright.engine.inputs import in_context
from commitwright.engine.small_model.analysis import ChangeAnalysis
from commitwright.engine.small_model.digest import digest
from commitwright.engine.small_model.prompt import completion_slots
from commitwright.engine.small_model.sampling import trusted
from commitwright.history.index import without_history

DIFF = """diff --git a/src/upload.js b/src/upload.js
@@ -1,4 +1,5 @@ function send(file) {
+import { backoff } from './backoff'
   // the socket stays open
-  legacyQueue.push(file)
+  retryLimit = 3
+  log(file)
diff --git a/test/upload.test.js b/test/upload.test.js
@@ -1,0 +1,2 @@
+it('does not resend finished chunks', () => {
+it('retries a stalled transfer', () => {
"""


def analysed(diff):
    change = parse(diff)
    inputs = in_context(change, without_history(change, {}))
    return inputs, ChangeAnalysis(change, inputs.context)


def offered(*samples):
    return trusted(samples, analysed(DIFF)[0])


def test_the_prompt_is_the_one_that_stored_models_were_tuned_on():
    slots = completion_slots(*analysed(DIFF), 1000)
    assert slots["diff"].split("\n") == [
        "Files: src/upload.js, upload.test.js",
        " // the socket stays open",
        "-legacyQueue.push(file)",
        "+retryLimit = 3",
        "+log(file)",
        "Test: does not resend finished chunks",
        "Test: retries a stalled transfer",
    ]
    assert slots["notes"].startswith("\nKey words: ")


@given(st.lists(st.tuples(st.sampled_from("+- "), st.text(max_size=300)), max_size=30), st.integers(0, 400))
def test_a_digest_keeps_to_its_budget(lines, budget):
    _, analysis = analysed("diff --git a/a.py b/a.py\n@@ -1 +1 @@\n" + "\n".join(map("".join, lines)))
    shown = [line for line in digest(analysis, budget).split("\n")[1:] if not line.startswith("In: ")]
    assert len("\n".join(shown)) <= budget


@pytest.mark.parametrize("subject", ["add `retryLimit` to upload", "remove `legacyQueue`", "retry a stalled transfer"])
def test_a_true_subject_that_the_samples_agree_on_is_offered(subject):
    assert subject in offered(*[subject] * 4)


@pytest.mark.parametrize(
    "subject",
    [
        "add `legacyQueue`",
        "remove `retryLimit`",
        "add `maxRetries`",
        "keep the socket open",
        "fix typo in upload",
        "update `retryLimit` handling",
        "retry limit log file",
        "support finished chunks",
        "add `retryLimit` to log",
    ],
)
def test_an_untrue_subject_is_not(subject):
    assert subject not in offered(*[subject] * 4)


def test_a_true_subject_needs_the_other_samples_to_agree():
    assert offered("add `retryLimit`", "speed up sockets", "be nicer", "drop old things") == []
