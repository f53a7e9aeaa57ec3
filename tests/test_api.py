"""`commitwright.suggest` and `commitwright.score`, and their page in the docs."""

import doctest
import re
import subprocess
import sys

import pytest
from repository import NEW_READER

import commitwright


def test_the_examples_in_the_docs_run(request, repo, monkeypatch, wordnet):
    repo.commit("docs: add a readme", {"README.md": "# Parser\n"})
    repo.stage({"src/parser.py": "def read_trailer(data):\n    return data\n"})
    monkeypatch.chdir(repo.path)
    blocks = re.findall(r"```pycon\n(.*?)```", (request.config.rootpath / "docs/python.md").read_text(), re.S)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 10) == (0, True)


def test_importing_the_package_imports_nothing_else():
    script = "import sys; before = set(sys.modules); import commitwright; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["commitwright"]


def test_the_function_and_the_command_give_and_send_the_same(project, model, capfd):
    project.append(NEW_READER)
    found = commitwright.suggest(project.path / "src", hint="Clients need trailers")
    assert found.message == project.suggest("--hint", "Clients need trailers")
    assert model.requests[0] == model.requests[1]
    assert (
        found.prompt
        == model.prompts[0]
        == commitwright.suggest(project.path, hint="Clients need trailers", dry_run=True).prompt
    )
    assert (len(model.requests), capfd.readouterr().err) == (2, "")


def test_a_warm_draft_imports_neither_the_papers_nor_the_evaluation(project):
    project.append(NEW_READER)
    script = "import sys, commitwright; commitwright.suggest(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=project.path, text=True)
    assert not re.search(r"commitwright\.(papers|evaluation|cli)", loaded)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda path: commitwright.suggest(path), "nothing is staged"),
        (lambda path: commitwright.suggest(path / "none", diff="x"), "No such file"),
        (lambda path: commitwright.suggest(path, diff=""), "found no diff"),
        (lambda path: commitwright.suggest(path, diff="x", amend=True), "only one of"),
        (lambda path: commitwright.suggest(path, revisions="HEAD", count=0), "from 1 to 10"),
        (lambda path: commitwright.score("fix: a", "fix: b"), "lists of texts"),
        (lambda path: commitwright.score(["fix: a"], []), "1 messages, 0 references"),
        (lambda path: commitwright.score([None], ["fix: a"]), r"messages\[0\] is NoneType"),
        (lambda path: commitwright.score(["a"], ["a"], convention="mine"), "unknown convention"),
    ],
)
def test_a_mistake_is_named(project, call, cause):
    with pytest.raises(commitwright.CommitwrightError, match=cause):
        call(project.path)
