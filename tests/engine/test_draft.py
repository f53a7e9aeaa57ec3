"""What the draft says about a change, whether it is sure, and what it must not say."""

import difflib
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commitwright.changes.diff import parse, render
from commitwright.conventions.style import Style
from commitwright.engine import draft
from commitwright.engine.draft.sentences import as_fact, as_imperative
from commitwright.engine.inputs import Options, in_context
from commitwright.history.context import Context, Precedent

SEND = "function send(data) {\n  write(data)\n}"
FLUSH = ("src/net.js", SEND, "function send(data) {\n  flushQueue()\n  write(data)\n}")
WORKFLOW = ".github/workflows/test.yml"
JOBS = "jobs:\n  unit:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4"
BUMP = ("package.json", '"vite": "^5.0.1",', '"vite": "^6.0.0",')
VERSION = ("package.json", '"version": "1.0.0",', '"version": "1.1.0",')
RENAME = ("src/a.py", "def old_name():", "def new_name():")
MOVED = "diff --git a/src/b.js b/src/c.js\nsimilarity index 100%\nrename from src/b.js\nrename to src/c.js"
PYTHON = '  "Programming Language :: Python :: 3.{}",\n'
HOOKS = "repos:\n  - repo: https://github.com/psf/black\n    rev: {}"


def inputs_for(*files, earlier=(), hint="", **style):
    diffs = (
        difflib.unified_diff(old.splitlines(), new.splitlines(), path, path, lineterm="") for path, old, new in files
    )
    context = Context(Style(**style), ("fix",), same_files=tuple(Precedent("0", message) for message in earlier))
    return in_context(parse("\n".join(line for diff in diffs for line in diff)), context, Options(hint))


def whole_file(path, sign, line="run()"):
    status, span = ("new", "-0,0 +1") if sign == "+" else ("deleted", "-1 +0,0")
    return f"diff --git a/{path} b/{path}\n{status} file mode 100644\n@@ {span} @@\n{sign}{line}"


def suggested(*files, **options):
    """Takes edited files and ready patches."""
    inputs = inputs_for(*(file for file in files if isinstance(file, tuple)), **options)
    others = parse("\n".join(file for file in files if isinstance(file, str)))
    return draft.suggest(replace(inputs, change=inputs.change + others))


def best(*files, **options):
    return draft.subjects(inputs_for(*files, **options))[0]


def everything(*files):
    return "\n".join(subject.text for subject in draft.subjects(inputs_for(*files)))


def in_send(body):
    return ("src/net.js", SEND, f"function send(data) {{\n{body}\n}}")


@pytest.mark.parametrize(
    ("files", "subject"),
    [
        ([("package.json", '"vite": "^5.0.1",', '"vite": "^6.0.0",')], "update vite to 6.0.0"),
        ([("requirements.txt", "click==8.2.0", "click==8.1.7")], "downgrade click to 8.1.7"),
        ([("pyproject.toml", '  "click>=8.0",', '  "click>=8.0,<8.3",')], "restrict click to below 8.3"),
        ([("Cargo.toml", 'log = "0.4"', 'log = "0.4"\nserde = { version = "1.0" }')], "add serde dependency"),
        ([("package.json", '"cookie": "^1.0.0"', '"prettier": "^3.0.0"')], "add prettier and remove cookie"),
        ([("a.py", '__version__ = "1.1"', '__version__ = "1.0"'), ("CHANGES.md", "## 1.1", "")], "set version to 1.0"),
        ([BUMP, ("test/a.js", "x", "x\n" + "it('loads vite', f)\n" * 12)], "update vite to 6.0.0"),
        ([("go.mod", "go 1.22\nrequire example.com/x v1.0.0", "go 1.22")], "remove example.com/x dependency"),
        ([("Dockerfile", "FROM node:20-slim", "FROM node:22-slim")], "update node to 22-slim"),
        ([(".nvmrc", "20.1.0", "22.3.0")], "update node to 22.3.0"),
        ([(WORKFLOW, JOBS, JOBS.replace("v4", "v5"))], "update actions/checkout to v5"),
        ([(".pre-commit-config.yaml", HOOKS.format("24.1.0"), HOOKS.format("25.1.0"))], "update black to 25.1.0"),
        ([("package.json", '"version": "1.0.0",', '"version": "1.1.0",')], "bump version to 1.1.0"),
        ([("a.py", '__version__ = "1.0"', '__version__ = "1.1"'), ("CHANGES.md", "", "## 1.1")], "release 1.1"),
        ([("CHANGELOG.md", "## 1.0.0", "## 1.1.0\n- Add a proxy\n## 1.0.0")], "add release notes for 1.1.0"),
        ([(WORKFLOW, JOBS, f"{JOBS}\n  lint:\n    runs-on: ubuntu-latest")], "add lint job to test workflow"),
        ([("app.toml", "retries = 2", "retries = 5")], "increase retries in app.toml"),
        ([("tsconfig.json", '"strict": false', '"strict": true')], "enable strict in tsconfig.json"),
        ([(".gitignore", "dist", "dist\ncoverage")], "ignore coverage"),
        ([(".prettierignore", "dist", "dist\n*.tar")], "ignore *.tar in .prettierignore"),
        ([(WORKFLOW, "node-version: [20, 22]", "node-version: [20, 22, 24]")], "test on Node.js 24"),
        ([("pyproject.toml", PYTHON.format(9) + PYTHON.format(10), PYTHON.format(10))], "drop support for Python 3.9"),
        ([("README.md", "a", "a\n- [uv](https://a.example)\n  - `publish`: Uploads")], "add uv to README"),
        ([("test/net.js", "send()", "send()\nexpect(queue).toBe(0)")], "add assertions to net tests"),
        ([("README.md", "We recieve it.", "We receive it.")], "fix typo in README"),
        ([("README.md", "[a](https://a.example/x)", "[a](https://a.example/y)")], "update link in README"),
        ([("docs/net.md", "text", "text\n## Proxy settings\nSet it.")], 'add "Proxy settings" section to net docs'),
        ([("docs/net.md", "text", "text\n## `--proxy`\nSet it.")], "document `--proxy`"),
        ([("a.js", "f(a,b)", "f(a, b)")], "adjust whitespace in a.js"),
        ([("a.js", "function go() {", "// retry once\nfunction go() {")], "add docs for go"),
        ([("a.py", "limit = 3  # in seconds", "limit = 3  # per request")], "update comment in a.py"),
        ([("a.py", "def old_name():", "def new_name():")], "rename old_name to new_name"),
        ([("a.py", "x = 1\ndef unused():\n    pass", "x = 1")], "remove unused from a.py"),
        ([("a.py", "x = 1", 'x = 1\ndef clear_all():\n    """Drop all messages."""\n    q.clear()')], "add clear_all"),
        (
            [("a.py", "x\ndef shared():\n    pass", "x"), ("b.py", "y", "y\ndef shared():\n    pass")],
            "move shared to b.py",
        ),
        ([("a.rs", "struct A;", "struct A;\nimpl Default for A {\n}")], "implement Default for A"),
        ([("a.ts", "function go() {}", "/** @deprecated */\nfunction go() {}")], "deprecate go"),
        ([in_send("  await write(data)")], "await write in send"),
        ([in_send("  write(data, encoding)")], "pass encoding to write in send"),
        ([in_send("  if (!data) return\n  write(data)")], "handle missing data in send"),
        ([in_send("  try {\n    write(data)\n  } catch {}")], "catch errors from write in send"),
        ([FLUSH, ("test/net.js", "", "it('should not send before a flush', f)")], "do not send before a flush"),
        ([FLUSH, ("CHANGES.rst", "", "-   Flush the queue\n    first. :issue:`12`")], "Flush the queue first"),
        ([("test/net.js", "x", "x\nit('the queue is flushed', () => {})")], "check that the queue is flushed"),
        ([("tests/test_net.py", "x", "x\ndef test_flush_2():\n    assert x")], "add test for net"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_routine_change_gets_a_sure_subject(files, subject):
    text, sure = best(*files)[:2]
    assert (text.lower(), sure) == (subject.lower(), True)


@pytest.mark.parametrize(
    ("file", "subject"),
    [
        (FLUSH, "call flushQueue in send"),
        (
            in_send("  // retry on a cold pool, e.g. at start\n  write(data) || write(data)"),
            "retry on a cold pool, e.g. at start",
        ),
        (in_send("  write(data + 1)"), "change the write call in send"),
        (in_send("  return 1"), "update send"),
        (in_send("  write(\n    data,\n  )"), "reformat code in send"),
        (("a.py", "def first():\n    pass", "def first():\n    pass\nrun_later()"), "call run_later in a.py"),
    ],
)
def test_an_unsure_subject_still_names_what_changed(file, subject):
    assert best(file)[:2] == (subject, False)


@pytest.mark.parametrize(
    ("files", "claim"),
    [
        ([FLUSH, ("CHANGES.md", "- Add suport for a proxy", "- Add support for a proxy server")], "proxy"),
        ([("docs/a.md", "One.", "One.\nTwo."), ("CHANGES.md", "", "- Add a proxy option")], "proxy"),
        ([FLUSH, ("test/net.js", "it('works', f)", "it('should send queued data in order', f)")], "order"),
        ([("a.js", "// Stop the old timer\nf()", "// Stop the old timer, which all others share\ng()")], "timer"),
        ([("a.py", "def go(a): ...", "@overload\ndef go(a: int): ...\ndef go(a): ...")], "add go"),
        ([("docs/a.md", "## Use on CI", "## Use in CI\na\nb\nc\nd")], "add"),
        ([("docs/run.sh", "ls", "ls\n# Install tools\nmake")], "section"),
        ([("docs/a.md", "```sh\nls\n```", "```sh\nls\n# Install\n## Tools\n```")], "section"),
        ([("a.py", "n = total // size", "n = total // count")], "comment"),
        ([("a.py", 'url = "a # b"', 'url = "a # c"')], "comment"),
        ([("README.md", "It is enabled.", "It is disabled.")], "typo"),
        ([("README.md", "It is possible.", "It is impossible.")], "typo"),
        ([("README.md", "Call `read_line`.", "Call `read_lines`.")], "typo"),
        ([FLUSH, ("tests/test_net.py", "", "def test_flushes_queue_on_send():")], "flushes"),
        ([("a.py", 'word = "sesame"', 'word = "swordfish"')], "swordfish"),
        ([("app.yml", "word: sesame", "word: swordfish")], "swordfish"),
        ([("package.json", '"door": "1fe3a"', '"door": "9be7c"')], "9be7c"),
        ([in_send("  // Connect with admin:letmein on staging\n  open(data)")], "letmein"),
        ([in_send("  // Use password correct-horse on staging\n  open(data)")], "horse"),
        ([FLUSH, ("test/net.js", "", "it('flushes the queue as admin:letmein', f)")], "letmein"),
        ([FLUSH, ("CHANGES.md", "", "- Change the password to letmein")], "letmein"),
        ([("docs/a.md", "text", "text\n## Log in as admin:letmein\nDo it.")], "letmein"),
        ([in_send("  // Remove this hack once Node 18 is dropped\n  open(data)")], "hack"),
        ([in_send("  // Keep in sync with application.js\n  open(data)")], "sync"),
        ([("a.js", "if (body) {", "if (body && !this.get('Transfer-Encoding')) {")], "Transfer"),
        ([("a.js", "if (method != 1 && method != 2) {", "if (method != 1) {")], "stop checking"),
        ([(WORKFLOW, "python: [3.13]\nx: 1", "python: [3.14]\nx: 1\nold: 3.13")], "stop testing"),
        ([("a.js", "a.left(1)\nx\na.right(2)", "a.right(1)\nx\na.left(2)")], "replace"),
        ([("a.js", "if (ready) go()\nx\ny", "x\ny\nrun(ready, 1)")], "remove the"),
        ([("a.js", "const fs = require('fs')", "import fs from 'fs'")], "remove"),
        ([("app.yml", "pin: 1234", "pin: 4321")], "4321"),
        ([("a.js", 'run("go")', 'run("go --swordfish")')], "swordfish"),
    ],
)
def test_what_the_change_does_not_bear_out_is_never_claimed(files, claim):
    assert claim not in everything(*files)


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("should not throw on empty input", "do not throw on empty input"),
        ("logs the error and skips the file", "log the error and skip the file"),
        ("only retries idempotent requests", "only retry idempotent requests"),
        ("build fails without a name", ""),
        ("imports of types are kept", ""),
        ("works with proxies", ""),
    ],
)
def test_a_title_becomes_a_command_only_if_it_opens_with_its_verb(title, subject):
    assert as_imperative(title) == subject


def test_should_is_dropped_in_agreement_with_its_subject():
    assert as_fact("headers should not leak") == "headers do not leak"
    assert as_fact("the cache should be empty") == "the cache is empty"


def test_a_routine_commit_takes_the_projects_own_words_if_they_claim_nothing_more():
    notes = ("CHANGELOG.md", "## 1.0.0", "## 1.1.0\n## 1.0.0")
    earlier = ["docs: fix the 1.0.0 release notes", "docs: release notes for the v1.0.0 release"]
    assert best(notes, earlier=earlier).text == "release notes for the v1.1.0 release"


def test_a_bump_takes_the_prefix_of_earlier_bumps():
    earlier = ["chore(release): 1.2.0", "feat(cli): add a flag", "build(deps): bump rollup to 4.1.0"]
    inputs = inputs_for(("package.json", '"vite": "^5.0.1",', '"vite": "^6.0.0",'), earlier=earlier)
    assert draft.suggest(inputs).message == "build(deps): update vite to 6.0.0"


def test_a_dependency_that_goes_explains_the_edits_beside_it():
    manifest = ("package.json", '"qs": "^6.0.0",\n"vite": "^6.0.0"', '"vite": "^6.0.0"')
    assert best(FLUSH, manifest)[:2] == ("remove qs dependency", False)


def test_a_new_benchmark_is_known_by_its_file():
    assert suggested(whole_file("benches/gauge.rs", "+", "fn render() {}")).message.endswith("add gauge benchmark")


def test_a_long_sentence_loses_a_whole_clause():
    test = ("test/net.js", "", "it('flushes the data queue when the socket was closed by the other side', f)")
    assert best(FLUSH, test, max_length=50)[:2] == ("flush the data queue", False)


@pytest.mark.parametrize("file", [RENAME, VERSION, BUMP, ("README.md", "A red car.", "A blue car."), MOVED])
@pytest.mark.parametrize(
    "other",
    [
        whole_file("test/net.js", "-"),
        whole_file("src/net.js", "-"),
        whole_file("Manual.md", "-"),
        ("src/net.js", "open()\nclose()", "open()"),
        ("CONTRIBUTING.md", "Be kind.", "Be kind.\nSign your work."),
    ],
)
def test_a_subject_that_leaves_out_part_of_the_change_is_unsure(file, other):
    assert suggested(file).sure
    assert not suggested(file, other).sure


@pytest.mark.parametrize(
    "files",
    [
        (BUMP, MOVED),
        (whole_file("src/net.js", "+"), ("CONTRIBUTING.md", "Be kind.", "Be brief.")),
        (("pnpm-workspace.yaml", "a: 1", "a: 1\nhoist: true"), ("pnpm-lock.yaml", "qs: 1", "qs: 2")),
    ],
)
def test_a_move_a_document_or_a_lockfile_must_be_accounted_for(files):
    assert not suggested(*files).sure


@pytest.mark.parametrize(
    ("files", "earlier", "message"),
    [
        ([MOVED], [], "refactor: rename b.js to c.js"),
        ([RENAME], [], "refactor: rename old_name to new_name"),
        ([("a.py", "x = 1", "x = 1\ndef clear_all():\n    pass")], [], "feat: add clear_all"),
        ([VERSION, ("CHANGES.md", "", "## 1.1.0")], ["release: v1.0.0"], "release: v1.1.0"),
        ([VERSION, ("CHANGES.md", "", "## 1.1.0")], ["build: bump go version to 1.22"], "chore: release 1.1.0"),
        ([whole_file("packages/devtools/src/index.ts", "+")], [], "feat: add packages/devtools"),
    ],
)
def test_the_first_line_says_what_the_rule_knows(files, earlier, message):
    assert suggested(*files, earlier=earlier).message == message


def test_an_unsure_draft_says_so_unless_the_hint_dictates_its_subject():
    hints = ("", "the pool was cold", "flush the queue first")
    found = [draft.suggest(inputs_for(FLUSH, hint=hint)) for hint in hints]
    assert [(one.sure, one.notes) for one in found] == [(False, (draft.UNSURE_NOTE,))] * 2 + [(True, ())]


@pytest.mark.parametrize(
    ("diff", "subject"),
    [
        ("diff --git a/.env b/.env\nnew file mode 100644\n@@ -0,0 +1 @@\n+A=b", "add .env"),
        (f"diff --git a/a.js b/a.js\nnew file mode 100644\n@@ -0,0 +1 @@\n+{'a ' * 11_000}", "add a.js"),
        ("diff --git a/.env b/.env\nold mode 100644\nnew mode 100755\n@@ -1 +1 @@\n-A=b\n+A=c", "update .env"),
        ("diff --git a/yarn.lock b/yarn.lock\nold mode 100755\nnew mode 100644", "make yarn.lock non-executable"),
        ("diff --git a/a.py b/b.py\nsimilarity index 100%\ncopy from a.py\ncopy to b.py", "add b.py"),
    ],
    ids=["withheld", "cut", "mode and content", "mode of a lockfile", "copy"],
)
def test_a_change_without_readable_lines_is_described_by_its_files(diff, subject):
    assert draft.subjects(in_context(parse(diff), Context(types=("fix",))))[0].text == subject


def test_a_stored_diff_is_described_as_the_real_one():
    inputs = inputs_for(FLUSH)
    assert draft.subjects(in_context(parse(render(inputs.change)), inputs.context)) == draft.subjects(inputs)


PATHS = ["a.py", "a.ts", "a.c", "a.rs", "docs/a.md", "CHANGES.md", "test/a.js", "package.json", ".gitignore", WORKFLOW]
LINES = [
    *("", "}", "```", "## A", "# note", "// use the cache here", "def go(a):", "def go(a, size):", "  go(a)", "  x,"),
    *("  if (x) return", "env:", "  key: 1", "  key: 2", '"a": "1.0"', '"version": "2.0"', "- Add a thing", "try {"),
    *("it('adds a thing', f)", "it('a is b', f)", "@deprecated", "import a", "impl A for B {", "  size?: number", "{}"),
]
FILES = st.tuples(
    st.sampled_from(PATHS),
    st.sampled_from(["", "", "new file mode 100644\n", "deleted file mode 100644\n"]),
    st.lists(st.tuples(st.sampled_from("+- "), st.sampled_from(LINES) | st.text(max_size=8)).map("".join), max_size=8),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(FILES, min_size=1, max_size=3))
def test_any_patch_gets_a_one_line_subject(files):
    patch = "\n".join(
        f"diff --git a/{path} b/{path}\n{mode}@@ -1 +1 @@\n" + "\n".join(lines) for path, mode, lines in files
    )
    message = draft.suggest(in_context(parse(patch), Context(types=("fix",)))).message
    assert message.startswith("fix: ")
    assert "\n" not in message


def test_a_folder_with_a_history_is_not_called_new():
    context = Context(types=("fix",), by_path={"packages/shared/src/": (Precedent("0", "fix: escape names"),)})
    inputs = in_context(parse(whole_file("packages/shared/src/main.ts", "+")), context)
    assert draft.subjects(inputs)[0].text == "add shared/src/main.ts"
