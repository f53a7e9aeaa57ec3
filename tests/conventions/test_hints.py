"""What is read from a hint, and how it joins a body."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.conventions.hints import Hint, read_hint, redact_hint
from commitwright.conventions.mood import is_imperative
from commitwright.conventions.trailers import extend_body

ANN = "Reported-by: Ann Lee <ann@example.com>"
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


@pytest.mark.parametrize(
    ("hint", "text", "trailers"),
    [
        ("uploads timed out. Fixes #22", "uploads timed out.", ["Fixes #22"]),
        ("uploads timed out, fixes #22 and closes ABC-3", "uploads timed out", ["Fixes #22", "Closes ABC-3"]),
        ("when offline it crashed, fixes #22", "when offline it crashed", ["Fixes #22"]),
        ("add guard\nfixes #22", "add guard", ["Fixes #22"]),
        ("add guard Fixes #22 Acked-by: Bo", "add guard", ["Fixes #22", "Acked-by: Bo"]),
        ("add guard. Reviewed-by: ann, bob", "add guard.", ["Reviewed-by: ann, bob"]),
        ("Reviewed-by: ann, bob and cy lee. add guard", "add guard", ["Reviewed-by: ann, bob and cy lee"]),
        (f"add guard. {ANN}, bob", "add guard.", [f"{ANN}, bob"]),
        ("BREAKING CHANGE: no longer reads v1", "", ["BREAKING CHANGE: no longer reads v1"]),
        ("BREAKING CHANGE: None is returned", "", ["BREAKING CHANGE: None is returned"]),
        ("fix crash (fixes #22, reported-by: Ann) on start", "fix crash on start", ["Fixes #22", "Reported-by: Ann"]),
        (f"it crashed, {ANN}, who saw it in CI", "it crashed, who saw it in CI", [ANN]),
        ("Closes https://example.com/a/issues/22.", "", ["Closes https://example.com/a/issues/22"]),
        (
            'Fixes: 9fceb02d0ae5 ("feat: x")\nCc: a@example.com',
            "",
            ['Fixes: 9fceb02d0ae5 ("feat: x")', "Cc: a@example.com"],
        ),
        (
            f"drop v1. BREAKING CHANGE: it is YAML. Old files fail. Fixes #22. {ANN}",
            "drop v1.",
            ["BREAKING CHANGE: it is YAML. Old files fail.", "Fixes #22", ANN],
        ),
        (
            "drop v1\n\nBREAKING-CHANGE: it is\ngone\nAcked-by: J. R. Smith\nTracker: 12",
            "drop v1",
            ["BREAKING CHANGE: it is\ngone", "Acked-by: J. R. Smith", "Tracker: 12"],
        ),
        ("Drop v1, a breaking change: use v2", "Drop v1, a breaking change: use v2", ["BREAKING CHANGE: use v2"]),
        ("It is a breaking change.", "It is a breaking change.", ["BREAKING CHANGE: It is a breaking change."]),
    ],
)
def test_trailers_are_found_on_lines_and_in_sentences(hint, text, trailers):
    assert read_hint(hint) == Hint(text, tuple(trailers))


@pytest.mark.parametrize(
    "hint",
    [
        "does not fix #22",
        "this fixes #22 by retrying",
        "This does not completely fix #22",
        "Not sure this fixes #22",
        "a follow-up will fix #22",
        "a follow-up will\nfix #22",
        "a follow-up will fix #22 and close #23",
        "TODO: close #31 once deployed",
        "TODO:\nclose #31",
        "Once deployed, close #31",
        "Closes #31 once deployed",
        "Fixes #22, but only on Linux",
        "Fixes #22?",
        "revert the change that closes #22",
        "Breaking changes: none",
        "add guard. Breaking change: no",
        "BREAKING CHANGE: none that I know of",
        "Breaking changes: N/A",
        "Is this a breaking change: probably not",
        "Not sure it is a breaking change.",
        "not a breaking change: same API",
        "a non-breaking change: same API",
        "avoid a breaking change",
        "dev-server: fix crash",
        "fix: #22 is gone",
        "fix UTF-8 reading",
        "send X-Request-Id: always",
    ],
)
def test_lookalikes_are_no_trailers(hint):
    assert read_hint(hint) == Hint(hint)


PIECES = [
    "drop it",
    "Builds failed",
    "Fixes #22",
    "closes ABC-3",
    ANN,
    "BREAKING CHANGE: gone",
    "Acked-by: Bo",
    "(",
    ")",
]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", ". ", ", ", "; ", "\n", "\n\n"])), max_size=7))
def test_no_word_of_a_hint_is_lost(pieces):
    typed = "".join(piece + gap for piece, gap in pieces).strip()
    hint = read_hint(typed)
    kept = " ".join([hint.text, *hint.trailers]).lower()
    assert set(re.findall(r"\w+", typed.lower())) <= set(re.findall(r"\w+", kept))
    assert hint.breaking == ("BREAKING" in typed)


@given(
    st.lists(st.sampled_from(["Why.", "#130 again", "  indented", "", ANN, "Change-Id: I12", "Fixes #3"]), max_size=8)
)
def test_a_body_keeps_its_lines_and_gains_each_addition_once(lines):
    additions = ["Another reason."], ["Fixes #22", "Acked-by: Bo"]
    body = extend_body("\n".join(lines), *additions)
    assert [line for line in body.split("\n") if line and line in lines] == list(filter(None, lines))
    assert [body.count(text) for text in ("Another reason.", "Fixes #22", "Acked-by: Bo")] == [1, 1, 1]
    assert extend_body(body, *additions) == body


def test_what_a_change_does_is_told_from_why():
    does = "fix crash on first run|retry failed uploads|Fixed the crash|Adds support for X|ensure cache is warm"
    why = "Builds were failing|Build fails on Windows|Tests leak memory|Cached pages were stale|Use of eval is unsafe"
    assert [text for text in f"{does}|{why}|Support asked for it".split("|") if is_imperative(text)] == does.split("|")


def test_ids_outlast_redaction_and_secrets_do_not():
    for hint in (f"broke in {COMMIT}", f"token refresh. Change-Id: I{COMMIT}", f"Fixes: {COMMIT}"):
        assert redact_hint(hint, lambda _: False) == hint
    assert COMMIT in redact_hint(f"token refresh broke in {COMMIT}", lambda _: True)
    for hint in (f"the old key was {COMMIT}", f"why\nApi-Token: {COMMIT}", f"Link: https://a:{COMMIT}@example.com/1"):
        assert COMMIT not in redact_hint(hint, lambda _: False)
