import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.models.base import Reply
from commitwright.models.replies import clean, fault_of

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
    text = "".join(parts)
    assert not any(mark in clean(f"<think>a zebra\n</think>{text}") for mark in ("a zebra", "\x1b", "\0"))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("I'm not able to see a diff. Please provide the changes.", "refused"),
        ("It seems the diff is missing. Could you share the changes?", "refused"),
        ("Sorry, I can't help with that.", "refused"),
        ("Unable to write a commit message for this.", "refused"),
        ("No diff was provided.", "refused"),
        ('{"status": 1, "files": ["a.py"]}', "empty"),
        ("Unable to divide by zero is now handled", None),
        ("Sorry page: fix link", None),
        ("No changes are lost on reload", None),
        ("fix: say sorry, please share the code", None),
    ],
)
def test_a_refusal_speaks_to_the_user(text, fault):
    assert fault_of(Reply(text)) == fault
