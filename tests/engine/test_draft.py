"""What the extractors propose, and what they must not."""

import difflib

import pytest

from commitwright.changes.diff import parse, render
from commitwright.engine.draft import subjects, trees
from commitwright.engine.draft.analysis import ChangeAnalysis
from commitwright.errors import CommitwrightError
from commitwright.history.context import Context, Precedent

CODE = (
    "src/net.js",
    "function send(data) {\n  write(data)\n}",
    "function send(data) {\n  flushQueue()\n  write(data)\n}",
)


def proposed(*files, precedents=()):
    diffs = (
        difflib.unified_diff(old.split("\n"), new.split("\n"), path, path, lineterm="") for path, old, new in files
    )
    context = Context(types=("fix",), similar=tuple(Precedent("0", message, 0.5) for message in precedents))
    return subjects(ChangeAnalysis(parse("\n".join(line for diff in diffs for line in diff)), context))


@pytest.mark.parametrize(
    ("files", "subject"),
    [
        ([CODE], "use flushQueue in send"),
        ([("a.py", "def old_name():", "def new_name():")], "rename old_name to new_name"),
        ([("a.py", "x = 1\ndef unused():\n    pass", "x = 1")], "remove unused"),
        ([CODE, ("test/net.js", "", "it('should not lose queued data', () => {})")], "do not lose queued data"),
        ([CODE, ("CHANGES.rst", "", "-   Flush the queue\n    first. :issue:`12`")], "flush the queue first"),
        ([("a.js", "go()", "// retry once, because the pool may be cold\ngo() || go()")], "retry once"),
        ([("docs/a.md", "text", "text\n## Proxy settings")], "add Proxy settings section"),
        ([("package.json", '"vite": "^5.0.1",', '"vite": "^6.0.0",')], "update vite to 6.0.0"),
        ([("README.md", "We recieve it.", "We receive it.")], "fix typo"),
        ([("README.md", "[a](https://a.example/x)", "[a](https://a.example/y)")], "update link"),
        ([("a.js", "f(a,b)", "f(a, b)")], "adjust whitespace in a.js"),
    ],
)
def test_facts_become_subjects(files, subject):
    assert subject in proposed(*files)


@pytest.mark.parametrize(
    ("diff", "subject"),
    [
        ("diff --git a/.env b/.env\nnew file mode 100644\n@@ -0,0 +1 @@\n+A=b", "add .env"),
        (f"diff --git a/a.js b/a.js\nnew file mode 100644\n@@ -0,0 +1 @@\n+{'a ' * 11_000}", "add a.js"),
        ("diff --git a/.env b/.env\nold mode 100644\nnew mode 100755\n@@ -1 +1 @@\n-A=b\n+A=c", "update .env"),
        ("diff --git a/yarn.lock b/yarn.lock\nold mode 100755\nnew mode 100644", "make yarn.lock non-executable"),
    ],
    ids=["withheld", "cut", "mode and content", "mode of a lockfile"],
)
def test_a_stored_diff_is_described_as_the_real_one(diff, subject):
    for change in (parse(diff), parse(render(parse(diff)))):
        assert subjects(ChangeAnalysis(change, Context(types=("fix",))))[0].removesuffix(".js") == subject.removesuffix(
            ".js"
        )


def test_a_copy_is_not_called_empty():
    change = parse("diff --git a/a.py b/b.py\nsimilarity index 100%\ncopy from a.py\ncopy to b.py")
    assert subjects(ChangeAnalysis(change, Context())) == ["add b.py"]


def test_a_moved_definition_is_neither_added_nor_removed():
    found = proposed(
        ("a.py", "def shared():\n    pass\nx = 1", "x = 1"), ("b.py", "y = 1", "y = 1\ndef shared():\n    pass")
    )
    assert not {"add shared", "remove shared"} & set(found)


def test_code_after_a_function_is_not_placed_in_it():
    found = proposed(("a.py", "def first():\n    pass", "def first():\n    pass\nrun_later()"))
    assert "use run_later" in found
    assert not any("first" in subject for subject in found)


def test_a_different_word_is_not_a_typo():
    assert not any("typo" in subject for subject in proposed(("README.md", "It is enabled.", "It is disabled.")))


def test_only_a_precedent_that_still_holds_is_offered():
    found = proposed(CODE, precedents=["fix: update net queue", "fix: update net timeout", "fix: remove queue"])
    assert "update net queue" in found
    assert not {"update net timeout", "remove queue"} & set(found)


def test_a_comment_alone_is_not_taken_for_a_change_of_behaviour():
    found = proposed(("a.js", "function go() {", "// retry once\nfunction go() {"))
    assert set(found) == {"add comments in a.js", "add docs for go"}


def test_a_new_functions_docstring_is_not_taken_for_what_the_change_does():
    found = proposed(
        ("a.py", "x = 1", 'x = 1\ndef clear_all():\n    """Drop all pending messages."""\n    queue.clear()')
    )
    assert "add clear_all" in found
    assert not any("drop" in subject.lower() for subject in found)


@pytest.mark.parametrize("forest", ["words", "subjects"])
@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda names: ["older", *names[1:]], "has 'older' where the code computes '{0}'"),
        (lambda names: [names[1], names[0], *names[2:]], "has '{1}' where the code computes '{0}'"),
        (lambda names: names[:-1], "has 'no feature' where"),
        (lambda names: [*names, "older"], "has 'older' where the code computes 'no feature'"),
    ],
    ids=["renamed", "reordered", "added", "removed"],
)
def test_weights_fitted_on_other_features_are_refused(tmp_path, monkeypatch, forest, edit, message):
    shipped = trees.load()
    names = shipped[forest].features
    trees.save(shipped | {forest: shipped[forest]._replace(features=edit(names))}, tmp_path / "weights.json")
    edited = trees.load(tmp_path / "weights.json")
    monkeypatch.setattr(trees, "load", lambda: edited)
    with pytest.raises(CommitwrightError, match=message.format(*names)):
        proposed(CODE)
