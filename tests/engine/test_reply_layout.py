"""A good reply comes out as it went in, and a sloppy one loses its wrapping."""

import pytest
from repository import NEW_READER

import commitwright
from commitwright.conventions.style import detect
from commitwright.engine.candidates import candidates
from commitwright.engine.reply_layout import laid_out
from commitwright.errors import CommitwrightError

ANGULAR = detect(["fix(calc): round up", "feat: add sums"])
PLAIN = detect(["Round up", "Empty sums are zero", "New parser"])
SUBJECT, OTHER = "fix(calc): guard empty list", "fix(calc): return zero"
GOOD = [
    "fix(calc): strip <think> tags from replies\n\nModels emit them.",
    "fix: handle stray tags\n\nA lone </think> used to leak, and a wrapped\n</think> did too.",
    "fix: drop <think>...</think> and `<reasoning>`\n\n<think> tags leaked:\n\n```\n<think>\nhm\n</think>\n```",
    "fix: stop at <|im_end|>",
    f"{SUBJECT}\n\nExample:\n\n```py\ntotal([])\n```\n\nNow gives 0.",
    f"{SUBJECT}\n\nRun it.\n```\nmake\n```",
    f"{SUBJECT}\n\n1. Check the list.\n2. Return 0.",
    f"{SUBJECT}\n\n- fix: round up\n- test: cover it\n\nNote: callers need no check.",
    "bugfix: guard empty list\n\ntest: run by hand",
    "Guard empty list\n\ntest: run by hand",
    "Based on config: pick the default",
    'git commit -m "x" no longer fails',
    "<b>x</b> replaces <i>x</i>",
    "#12 Guard empty list",
]


def messages(reply, style=ANGULAR, count=1):
    return candidates(laid_out(reply, style, count), style, count)


@pytest.mark.parametrize("wrapper", ["{}", "```\n{}\n```", "<think>\nA fix.\n</think>\n\n{}", "<answer>{}</answer>"])
@pytest.mark.parametrize("style", [ANGULAR, PLAIN])
@pytest.mark.parametrize("message", GOOD)
def test_a_good_message_stays_whole(message, style, wrapper):
    assert messages(wrapper.format(message), style) == [message]


@pytest.mark.parametrize(("style", "subject"), [(ANGULAR, SUBJECT), (PLAIN, "Guard empty list")])
@pytest.mark.parametrize(
    "reply",
    [
        "### Commit Message\n\n@",
        "# @",
        "<commit_message>\n@\n</commit_message>",
        'git commit -m "@"',
        "```bash\ngit commit -am '@'\n```",
        "Option 1: @\nOption 2: fix: return zero",
        "Two come to mind.\n\n**Option 1:**\n@\n\n**Option 2:**\nfix: return zero",
        "1. @\n2. fix: return zero",
        '{"commit": {"subject": "@"}}',
        "@<|im_end|>",
        "以下是提交信息\uff1a\n\n@",
        "Here's the commit message\n\n@",
        "Based on the diff, I suggest: @",
        "```\n@\n```\n\nOr:\n\n```\nfix: return zero\n```",
        "```@```",
        'I will say "guard it"</think>\n@',
        "so it is a fix </think>@",
        "```\n<think>\nA fix.\n</think>\n@\n```",
        "<think>It drops a lone </think> tag.\n</think>\n@",
    ],
)
def test_wrapping_comes_off(reply, style, subject):
    assert messages(reply.replace("@", subject), style) == [subject]


@pytest.mark.parametrize(
    "reply",
    [
        "Subject: @\n\nBody: Return 0.",
        "**Subject:** @\n\n**Body:**\nReturn 0.",
        '{"subject": "@", "body": ["Return 0."]}',
        '{"type": "fix", "scope": "calc", "description": "guard empty list", "body": "Return 0."}',
        'git commit -m "@" \\\n  -m "Return 0."',
        "<commit><subject>@</subject>\n<body>Return 0.</body></commit>",
        "Voici le message\n```\n@\n\nReturn 0.\n```\nBonne chance",
    ],
)
def test_a_wrapped_body_is_kept(reply):
    assert messages(reply.replace("@", SUBJECT)) == [f"{SUBJECT}\n\nReturn 0."]


@pytest.mark.parametrize("layout", ["{}\n\n{}", "{}\n---\n{}", "1. {}\n\n2. {}", "Option 1: {}\n---\nOption 2: {}"])
def test_several_messages_are_told_apart(layout):
    both = [f"{SUBJECT}\n\n1. Check.\n2. Return.", f"{OTHER}\n\nNote: it raised."]
    assert messages(layout.format(*both), count=2) == both


def test_an_area_starts_a_message_and_a_note_does_not():
    both = ["calc: guard it\n\nNote: it raised.", "net: return zero"]
    assert messages("\n\n".join(["My answers", *both]), detect(["calc: round up", "ui: add sums"]), 2) == both


def test_a_message_that_looks_like_reasoning_or_a_refusal_reaches_the_user(project, model):
    project.append(NEW_READER)
    model.default = "fix(parser): strip <think> tags"
    assert commitwright.suggest(project.path).message == model.default
    model.default = "Unable to divide by zero is now handled"
    assert commitwright.suggest(project.path, hint="it crashed").message.endswith("divide by zero is now handled")


def test_a_request_for_the_diff_is_a_named_failure(project, model):
    project.append(NEW_READER)
    model.default = "Please provide the diff you would like me to describe."
    with pytest.raises(CommitwrightError, match="a refusal, twice"):
        commitwright.suggest(project.path)
