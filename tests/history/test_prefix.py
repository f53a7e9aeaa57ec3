"""Scopes and components come from the changed paths, in the way that the history derives them."""

import random
import subprocess
import sys

import pytest
from repository import PERSON, Repository

from commitwright.changes.diff import parse
from commitwright.git.repo import Repo
from commitwright.history.index import HistoryIndex
from commitwright.history.prefix.derivations import derivations_of, derive, parts_of

NAMES = ["parser", "router", "cache", "rate_limit", "session", "event_loop"]
CODE = "if (data) { return data }\n"


def history(header, path, size=36, spell=str):
    for number in range(size):
        name = NAMES[number % len(NAMES)]
        yield f"{header.format(spell(name))} handle case {number}", {path.format(name): CODE}, PERSON


def predicted(tmp_path, commits, files, **fixed):
    repo = Repository.create(tmp_path / "project").extend(commits)
    repo.append(files)
    change = parse(repo.git("diff", "--cached"))
    return HistoryIndex(Repo(repo.path), tmp_path / "index", fixed).query(change, repo.head(), PERSON)


def kebab(name):
    return name.replace("_", "-")


@pytest.mark.parametrize("size", [4, 36])
@pytest.mark.parametrize(
    ("header", "path", "spell", "expected"),
    [
        ("fix({}):", "src/{}.py", str, "work_queue"),
        ("fix({}):", "src/{}/index.ts", kebab, "work-queue"),
        ("fix(@shop/{}):", "packages/{}/src/main.ts", str, "@shop/work_queue"),
        ("fix(@dev-kit/{}):", "packages/dev_kit/{}/src/main.ts", kebab, "@dev-kit/work-queue"),
        ("fix({}):", "packages/plugin-{}/index.js", str, "work_queue"),
        ("{}.c:", "src/{}.c", str, "work_queue.c"),
        ("{}:", "src/{}.js", str.capitalize, "Work_queue"),
        ("tools/internal/{}:", "tools/internal/{}/main.go", str, "tools/internal/work_queue"),
        ("net/{}:", "src/net/{}/main.go", str, "net/work_queue"),
    ],
)
def test_a_new_module_is_named_as_the_old_ones_were(tmp_path, size, header, path, spell, expected):
    context = predicted(tmp_path, history(header, path, size, spell), {path.format("work_queue"): CODE})
    assert (context.scopes if "(" in header else context.types)[0] == expected


def test_a_file_does_not_get_the_scope_of_the_module_that_it_was_changed_with(tmp_path):
    files = {"docs/bump.md": "Bumping.\n", "AGENTS.md": "Run the tests.\n"}
    commits = [(f"docs(bump): explain case {number}", files, PERSON) for number in range(30)]
    assert "bump" not in predicted(tmp_path, commits, {"AGENTS.md": "Run the linter.\n"}).scopes


def test_a_module_does_not_get_the_name_of_one_that_it_uses(tmp_path):
    context = predicted(tmp_path, history("fix({}):", "src/{}.py"), {"src/router.py": "import parser\n"})
    assert context.scopes[0] == "router"
    assert set(context.scopes) <= {"router", ""}


def test_a_file_keeps_a_name_that_no_path_gives(tmp_path):
    workflow = {".github/workflows/main.yml": "- run: make\n"}
    commits = [*[("GHA: add a job", workflow, PERSON)] * 5, *history("{}:", "src/{}.c")]
    assert predicted(tmp_path, commits, workflow).types[0] == "GHA"


def test_a_project_without_scopes_gets_none(tmp_path):
    assert predicted(tmp_path, history("fix:", "src/{}.py"), {"src/parser.py": CODE}).scopes == ("",)


def test_a_derived_scope_that_the_linter_does_not_list_is_not_given(tmp_path):
    context = predicted(tmp_path, history("fix({}):", "src/{}.py"), {"src/queue.py": CODE}, scopes=tuple(NAMES))
    assert context.scopes == ("",)


@pytest.mark.parametrize("name", ["src/a (copy).py", "src/a: b.py", "src/" + "long" * 20 + ".py"])
def test_a_name_that_would_break_the_line_is_no_scope(tmp_path, name):
    assert predicted(tmp_path, history("fix({}):", "src/{}.py"), {name: CODE}).scopes == ("",)


def test_building_the_index_imports_no_numeric_library(tmp_path):
    repo = Repository.create(tmp_path / "project").grow(40)
    repo.append({"src/parser.py": CODE})
    command = [sys.executable, "-X", "importtime", "-m", "commitwright", "suggest"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=True)
    assert "(parser)" in done.stdout
    assert not {"numpy", "sklearn"} & set(done.stderr.split())


def test_every_derivation_that_is_found_gives_the_scope_back():
    rng = random.Random(0)
    pieces = ["src", "rate_limit", "eventLoop", "plugin-vue", ".github", "a.test.ts", "é", "v2", "Net"]
    for _ in range(200):
        parts = parts_of(["/".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(rng.randint(1, 3))])
        scope = rng.choice(["", "@", "@shop/"]) + rng.choice(list(parts.values()))
        assert {derive(derivation, parts) for derivation in derivations_of(scope, parts)} == {scope}
