"""Areas in brackets, tickets and emoji go where the history has them."""

import pytest

from commitwright.changes.diff import parse
from commitwright.conventions.style import detect
from commitwright.engine import draft
from commitwright.engine.inputs import Options, in_context
from commitwright.engine.repair import repair
from commitwright.history.context import Context

CHANGE = parse("diff --git a/a.py b/a.py\n@@ -1 +1,3 @@\n x = 1\n+def clear():\n+    pass")


def inputs_for(line, kind, **options):
    return in_context(CHANGE, Context(detect([line] * 5), (kind,)), Options(**options))


def test_an_area_in_brackets_is_derived_from_the_path(repo):
    repo.grow(24, "[{area}] {Subject}").append({"src/lexer.py": "def read_word(data):\n    return data\n"})
    described = repo.described()
    assert (described["convention"], described["message"]) == ("bracketed", "[lexer] Add read_word")


@pytest.mark.parametrize("line", ["[ABC-12] Add a bar", "[1234] Add a bar", "[skip ci] Add a bar", "[WIP] Add a bar"])
def test_a_ticket_or_a_tag_is_no_area(line):
    assert detect([line] * 5).convention == "free"


@pytest.mark.parametrize(
    ("line", "kind", "options", "message"),
    [
        ("[ui] Add a bar", "db", {"hint": "[net] retry twice"}, "[net] Retry twice"),
        ("[ui] Add a bar", "db", {"previous": "[net] Stuff [skip ci]"}, "[db] Add clear to a.py [skip ci]"),
        ("[ui] Add a bar", "db", {"scope": "net", "type": "net"}, "[net] Add clear to a.py"),
        ("[ui] ABC-1: Add a bar", "db", {"branch": "abc-7-x"}, "[db] ABC-7: Add clear to a.py"),
        ("[ABC-1] [ui] Add a bar", "db", {"hint": "ABC-7"}, "[ABC-7] [db] Add clear to a.py"),
        ("[ABC-1] Add a bar", "", {"hint": "retry twice (ABC-7)", "branch": "ABC-2"}, "[ABC-7] Retry twice"),
        ("[ABC-1] Add a bar", "", {"hint": "retry twice for ABC-7"}, "[ABC-7] Retry twice"),
        ("[ABC-1] Add a bar", "", {"hint": "ABC-7: it was slow"}, "[ABC-7] Add clear to a.py\n\nit was slow"),
        ("[ABC-1] Add a bar", "", {"hint": "Closes ABC-7"}, "[ABC-7] Add clear to a.py\n\nCloses ABC-7"),
        ("[ABC-1] Add a bar", "", {"hint": "slow since ABC-7"}, "Add clear to a.py\n\nslow since ABC-7"),
        ("fix: add a bar (ABC-1)", "fix", {"hint": "ABC-7 fix the retry"}, "fix: fix the retry (ABC-7)"),
        ("#12 Add a bar", "", {"hint": "retry twice (#34)"}, "#34 Retry twice"),
        ("feat: add a bar 🎉", "feat", {}, "feat: add clear to a.py 🎉"),
        ("Add a bar :tada:", "", {}, "Add clear to a.py :tada:"),
        ("ui: add a bar 🎉", "db", {"hint": "retry twice 🐛"}, "db: retry twice 🐛"),
    ],
)
def test_the_draft_places_them(line, kind, options, message):
    assert draft.suggest(inputs_for(line, kind, **options)).message == message


@pytest.mark.parametrize(
    ("line", "reply", "hint", "message"),
    [
        ("fix: add a bar 🎉", "🐛 fix: retry", "", "fix: retry 🐛"),
        ("fix: add a bar 🎉", "fix: retry 🐛", "", "fix: retry 🐛"),
        ("Add a bar 🎉", "Retry twice 🐛", "", "Retry twice 🐛"),
        ("[ui] Add a bar", "[net] Retry", "", "[net] Retry"),
        ("[ui] Add a bar", "net: Retry", "", "[fix] Retry"),
        ("ABC-1: Add a bar", "Retry twice (ABC-7)", "ABC-7", "ABC-7: Retry twice"),
    ],
)
def test_a_models_reply_is_put_in_the_same_form(line, reply, hint, message):
    assert repair(reply, inputs_for(line, "fix", hint=hint), "") == message
