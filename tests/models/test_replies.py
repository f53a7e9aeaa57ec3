import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.models.replies import clean

WRAPPERS = [
    "{}",
    "```\n{}\n```",
    "```text\n{}\n```\nThis message describes it.",
    '"{}"',
    "`{}`",
    "**{}**",
    "Here is the commit message:\n\n{}",
    "Sure! Here's a commit message for the change:\n```\n{}\n```",
    '**Commit message:** "{}"',
    "<think>is it a fix?\nYes.</think>\n{}",
    "is it a fix? Yes.</think>{}",
    "{}\n<think>but maybe",
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("message", ["fix: accept `None`", 'Don\'t say "no" twice', "keep the index"])
def test_wrappers_come_off(wrapper, message):
    assert clean(wrapper.format(message)) == message


@pytest.mark.parametrize("message", ["`a` replaces `b`", "commit: keep the index", "fix: it\n\nRun:\n```\nmake\n```"])
def test_a_messages_own_marks_stay(message):
    assert clean(message) == message


def test_unclosed_reasoning_is_no_message():
    assert clean("<think>fix: perhaps this") == ""


@given(st.lists(st.sampled_from(["<think>", "</think>", "```", "\n", '"', "`", "\x1b[1m", "\0"]) | st.text(max_size=5)))
def test_neither_reasoning_nor_control_characters_survive(parts):
    assert not any(mark in clean("".join(parts)) for mark in ("<think>", "</think>", "\x1b", "\0"))
