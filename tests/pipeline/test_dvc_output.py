"""Reading which stage runs, is skipped or fails from what DVC prints."""

import io
from functools import partial
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flows.dvc_output import echoed_lines, failure_in, stages_in

FAILED = "ERROR: failed to reproduce 'generate@self': failed to run: stages/python ..., exited with 1"
OUTPUT = f"""WARNING: something before any stage
Stage 'collect@self' didn't change, skipping
Stage 'prepare@self' is cached - skipping run, checking out outputs
Updating lock file 'dvc.lock'

Running stage 'generate@self':
\rrag:   0%|  | 0/4\rrag: 100%|██| 4/4\x1b[A
{FAILED}
""".encode()


@given(size=st.integers(1, len(OUTPUT)))
def test_stages_are_found_however_the_output_is_cut(size):
    pipe, echo = SimpleNamespace(read1=partial(io.BytesIO(OUTPUT).read, size)), io.BytesIO()
    stages = [stage.finished() for stage in stages_in(echoed_lines(pipe, echo))]
    assert [(stage.name, stage.runs, len(stage.lines)) for stage in stages] == [
        ("", False, 1),
        ("collect@self", False, 1),
        ("prepare@self", False, 2),
        ("generate@self", True, 3),
    ]
    assert stages[-1].lines[1] == "rag: 100%|██| 4/4"
    assert echo.getvalue() == OUTPUT


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["error: a warning of git's", "done"], None),
        (["writing", "error: no key", "Set one", FAILED], "no key\nSet one"),
        (["Traceback (most recent call last):", '  File "a.py"', "KeyError: 'x'", FAILED], "KeyError: 'x'"),
        (["writing", FAILED], FAILED.removeprefix("ERROR: ")),
    ],
)
def test_a_failure_is_told_in_the_stages_own_words(lines, cause):
    assert failure_in(lines) == cause
