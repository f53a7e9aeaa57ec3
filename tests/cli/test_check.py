"""`check` and our suggestions, against the real commitlint and commitizen."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from commitizen.commands.check import Check
from commitizen.config import read_cfg
from commitizen.exceptions import InvalidCommitMessageError
from repository import NEW_READER

from commitwright.conventions.compose import compose
from commitwright.conventions.header import Header
from commitwright.conventions.style import detect
from commitwright.settings.linters import read_linters

CONVENTIONAL, ANGULAR = "@commitlint/config-conventional", "@commitlint/config-angular"
CZ = str(Path(sys.executable).with_name("cz"))
LINT_ALL = """
import load from "@commitlint/load";
import lint from "@commitlint/lint";
import { json } from "node:stream/consumers";
const verdicts = [];
for (const [cwd, messages, commentChar] of await json(process.stdin)) {
  const config = await load({}, { cwd });
  const options = { ...config, parserOpts: { ...config.parserPreset?.parserOpts, commentChar } };
  const reports = await Promise.all(messages.map((message) => lint(message, config.rules, options)));
  verdicts.push(reports.map((report) => [report.errors, report.warnings].map((all) => all.map((one) => one.name))));
}
console.log(JSON.stringify(verdicts));
"""


def conventional(rules, **others):
    return {"extends": [CONVENTIONAL], "rules": rules, **others}


def parser(**options):
    return {"parserOpts": options}


EMOJI_TYPES = {"type-enum": [2, "always", ["✨ feat", "🐞 fix"]]}
WRITABLE = {
    "conventional": conventional({}),
    "angular": {"extends": ANGULAR},
    "gitmoji": {"extends": ["gitmoji"]},
    "capitals": {"rules": {"type-enum": [2, "always", ["Fix", "New"]], "type-empty": [2, "never"]}},
    "emoji": {"rules": EMOJI_TYPES},
    "emoji parsed": conventional(EMOJI_TYPES, parserPreset=parser(headerPattern=r"^(\S+ \w+)(?:\((.*)\))?!?: (.*)$")),
    "off": conventional({"type-enum": [0], "header-max-length": [0, "always", 10], "subject-case": [0]}),
    "warnings": conventional({"type-enum": [1, "always", ["feat", "fix"]], "header-max-length": [1, "always", 40]}),
    "sentence": conventional({"subject-case": [2, "always", "sentence-case"], "subject-full-stop": [2, "always", "."]}),
    "lower": conventional({"subject-case": [2, "always", "lower-case"], "subject-max-length": [2, "always", 30]}),
    "upper type": conventional({"type-case": [2, "always", "upper-case"], "type-enum": [0]}),
    "never": conventional({"type-enum": [2, "never", ["feat", "wip"]], "scope-empty": [2, "always"]}),
    "scopes": conventional({"scope-enum": [2, "always", ["parser", "a/b", "ui"]], "scope-empty": [2, "never"]}),
}
CONFIGS = {
    **WRITABLE,
    "no ignores": conventional({}, defaultIgnores=False),
    "body": {
        "rules": {"body-empty": [2, "never"], "body-min-length": [2, "never", 12], "body-full-stop": [2, "always"]}
    },
    "footer": {"rules": {"footer-empty": [2, "always"], "footer-max-length": [1, "always", 12]}},
    "header": {"rules": {"header-min-length": [2, "always", 12], "header-full-stop": [2, "never", "."]}},
    "blanks": {"rules": {"body-leading-blank": [2, "never"], "footer-leading-blank": [2, "never"]}},
    "signed": {"rules": {"signed-off-by": [2, "always", "Signed-off-by:"], "references-empty": [2, "never"]}},
    "breaking": conventional({"breaking-change-exclamation-mark": [2, "always"]}),
    "not scopes": {"rules": {"scope-enum": [2, "never", ["ui"]], "scope-max-length": [2, "always", 6]}},
    "delimiters": {"rules": {"scope-enum": [2, "always", {"scopes": ["parser", "ui"], "delimiters": ["|"]}]}},
    "tickets": conventional({"references-empty": [2, "never"]}, parserPreset=parser(issuePrefixes=["ABC-"])),
    "named": conventional({}, parserPreset=parser(headerPattern=r"^\[(?<type>\w+)\] (?<subject>.+)")),
    **{
        case: {
            "rules": {f"{part}-case": [2, "always", case] for part in ("type", "scope", "subject", "header", "body")}
        }
        for case in (f"{name}-case" for name in ("camel", "kebab", "snake", "pascal", "start", "upper", "sentence"))
    },
}

TYPES = [
    "fix",
    "fix",
    "feat",
    "chore",
    "bump",
    "revert",
    "Fix",
    "New",
    "FIX",
    "wip",
    "✨ feat",
    "🐞 fix",
    ":bug: fix",
    "",
]
SCOPES = [
    "",
    "",
    "",
    "(parser)",
    "(Parser)",
    "(a/b)",
    "(parser, ui)",
    "(ui|parser)",
    "(myApp)",
    "(i18n)",
    "(a-b)",
    "()",
]
SUBJECTS = [
    *(
        "guard the total",
        "Guard the total",
        "Guard The Total",
        "guard JSON",
        "`JSON` is guarded",
        "guard it.",
        "2 fixes",
    ),
    *("wait...", "élan", "Élan", "修复 解析", "guard #12 first", "guard it (#12)", "ABC-12 guard", "", "trailing "),
    *("x" * 67, "x" * 95, "x" * 96, "x" * 94 + "🐛"),
]
RESTS = [
    *("", "", "", "\n", "\nno gap", "\n\nIt was wrong.", "\n\nshort", "\n\n" + "long " * 21, "\n\n#" + "long " * 21),
    *("\n\nsee https://example.com/" + "x" * 100, "\n\nWhy.\nCloses #3", "\n\nWhy.\n\nCloses #3\n" + "x" * 101),
    *("\n\nBREAKING CHANGE: gone", "\nBREAKING-CHANGE: gone", "\n\nWhy.\n\nSigned-off-by: Tester", "\n# comment\n"),
    "\n\nfix it, unlike #3 which fixes nothing",
]
BY_TOOLS = ["1.2.3", "Merged PR 77: Guard the total", "Merge branch 'side'", 'Revert "fix: it"', "fixup! fix: it"]
OTHERS = [
    *("v1.2.3-rc.1 [skip ci]", "chore(release): 1.2.3", "1.2", "Merge it", "Merge a into b", "revert it", "Guard it"),
    *(
        "Pull request 7: x",
        "WIP",
        "[fix] guard it",
        " fix: space",
        "fix:no space",
        "#130 Guard total",
        "ABC-1 #done it",
    ),
    *("bump: version 0.1.0 → 0.2.0", "Squashed\n\nMerge branch 'a'", "Automatic merge from a", "Merged in a (pull)"),
]


def sample_messages(count):
    pick = random.Random(0).choice
    made = (f"{pick(TYPES)}{pick(SCOPES)}{pick(['', '', '!'])}: {pick(SUBJECTS)}{pick(RESTS)}" for _ in range(count))
    return [*BY_TOOLS, *OTHERS, *made]


@pytest.fixture
def commitlint(node_modules, tmp_path):
    """For each (folder, messages, comment mark), the rules that each message breaks: [errors, warnings]."""
    (tmp_path / "node_modules").symlink_to(node_modules)

    def lint(*jobs):
        command, text = ["node", "--input-type=module", "-e", LINT_ALL], json.dumps(jobs, default=str)
        done = subprocess.run(command, cwd=tmp_path, input=text, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return lint


def configured(folder, config, name=".commitlintrc.json"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(config if isinstance(config, str) else json.dumps(config))
    return folder


def read(folder):
    (config,) = read_linters(folder, [])
    assert not config.why_unenforced
    return config


def broken_rules(findings):
    names = [(finding.is_error, re.search(r"\[([\w-]+)\]$", finding.text)[1]) for finding in findings]
    return [sorted(name for is_error, name in names if is_error == wanted) for wanted in (True, False)]


def check(repo, message, status=0):
    return repo.cli("check", "-", input=message, status=status).stderr


def install_as_hook(repo):
    hook = repo.path / ".git" / "hooks" / "commit-msg"
    hook.write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m commitwright check "$1"\n')
    hook.chmod(0o755)


def test_the_same_rules_break_as_in_commitlint(commitlint, tmp_path):
    messages = sample_messages(120)
    jobs = [
        (configured(tmp_path / name, config), messages, mark)
        for name, config in CONFIGS.items()
        for mark in ("#", None)
    ]
    differences = []
    for (folder, _, mark), verdicts in zip(jobs, commitlint(*jobs), strict=True):
        linter = read(folder).linter
        for message, theirs in zip(messages, verdicts, strict=True):
            ours = broken_rules(linter.lint(message, mark))
            # This emoji is not on gitmoji's list, which we do not carry.
            unlisted = {"start-with-gitmoji"} if "🐞" in message else set()
            if ours != [sorted(set(names) - unlisted) for names in theirs]:
                differences.append((folder.name, mark, message, ours, theirs))
    assert differences == []


def test_composed_lines_pass_commitlint(commitlint, tmp_path):
    subjects = ["guard the total", "Guard the JSON total.", "JSON input is read", "readAll takes " + "many words " * 12]
    jobs = []
    for name, config in WRITABLE.items():
        style = detect([], **read(configured(tmp_path / name, config)).style)
        scope = {"optional": "Parser", "required": "parser", "forbidden": ""}[style.scope_use]
        headers = [Header(kind, scope, subject, breaking=True) for kind in style.types for subject in subjects]
        jobs.append((tmp_path / name, [compose(header, style) for header in headers], None))
    for (folder, lines, _), verdicts in zip(jobs, commitlint(*jobs), strict=True):
        assert [(line, names) for line, names in zip(lines, verdicts, strict=True) if any(names)] == [], folder.name


@pytest.mark.parametrize(
    ("name", "feat", "fix"),
    [
        ("capitals", "New", "Fix"),
        ("emoji", "✨ feat", "🐞 fix"),
        ("emoji parsed", "✨ feat", "🐞 fix"),
        ("gitmoji", "✨ feat", "🐛 fix"),
    ],
)
def test_suggestions_use_the_linters_own_types(repo, model, commitlint, name, feat, fix):
    repo.commit("Set up", {".commitlintrc.json": json.dumps(CONFIGS[name])})
    repo.stage(NEW_READER)
    lines = [repo.suggest("--model", "none")]
    assert lines[0].startswith(f"{feat}: add ")
    for kind in ("fix", fix):
        model.default = f"{kind}(parser): read trailers"
        lines.append(repo.suggest())
        assert lines[-1] == f"{fix}(parser): read trailers"
    assert commitlint((repo.path, lines, None)) == [[[[], []]] * len(lines)]
    assert check(repo, lines[0]) == ""


def test_history_in_the_linters_types_teaches_the_scope(repo):
    repo.commit("Set up", {".commitlintrc.json": json.dumps(CONFIGS["gitmoji"])})
    repo.grow(40, "{emoji} {type}({area}): {subject}")
    repo.append(NEW_READER)
    assert repo.suggest().startswith("✨ feat(parser): add ")


def test_levels(repo):
    configured(repo.path, conventional({"type-enum": [1, "always", ["fix"]], "header-max-length": [0]}))
    assert check(repo, "feat: it") == "-: warning: the type 'feat' should be one of fix [type-enum]\n"
    assert check(repo, "fix: " + "x" * 200) == ""
    assert check(repo, "fix: it.", 1) == "-: the subject should not end with a full stop [subject-full-stop]\n"


@pytest.mark.parametrize("config", [None, conventional({})])
def test_messages_that_tools_word_pass(repo, config):
    base = repo.commit("fix: start", {".commitlintrc.json": json.dumps(config)} if config else NEW_READER)
    messages = [*BY_TOOLS, "revert: guard it", *([] if config else ["bump: version 0.1.0 → 0.2.0"])]
    repo.extend((message, {"log": "x\n"}, "Tester <tester@example.com>") for message in messages)
    assert f"{len(messages)} checked" in repo.cli("check", f"{base}..HEAD").stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("commitlint.config.mjs", "import fs from 'fs'; fs.writeFileSync('ran', ''); export default {}"),
        (".commitlintrc.json", {"extends": ["@acme/commitlint-config"], "rules": {"type-empty": [2, "never"]}}),
        (".commitlintrc.json", conventional({}, parserPreset="./parser.js")),
        (".commitlintrc.json", conventional({}, parserPreset=parser(headerPattern=r"^(\p{L}+): (.*)"))),
        (".commitlintrc.json", conventional({}, parserPreset=parser(headerPattern=r"^((\w+ ?)+)+:"))),
        (".commitlintrc.json", conventional({"body-max-length": [2, "always", ["x"]]})),
        (".commitlintrc.json", '{"rules": '),
        (".cz.toml", "[tool.commitizen]\nname = 'cz_acme'"),
        (".cz.json", {"commitizen": {"name": "cz_customize", "customize": {"schema_pattern": r"((\w+ ?)+)+:"}}}),
    ],
)
def test_a_configuration_that_cannot_be_applied_blocks_nothing(repo, name, text):
    configured(repo.path, text, name)
    said = check(repo, "Guard the total against every kind of rounding error\n\nWhy.")
    assert "warning: " in said and f"{name} is not enforced" in said
    assert not (repo.path / "ran").exists()


def test_it_takes_every_linter_to_reject_and_own_settings_only_warn(repo):
    configured(repo.path, conventional({}))
    configured(repo.path, "[tool.commitizen]\n", "pyproject.toml")
    configured(repo.path, "max_length = 20\n", ".commitwright.toml")
    assert "warning: the type 'bump'" in check(repo, "bump: version 1.0.0")
    assert "warning: the first line has 24" in check(repo, "fix: guard the sum total")
    assert "[type-enum]" in check(repo, "fxi: guard it", 1)
    assert "only what pyproject.toml does" in repo.cli("init").stderr


COMMITIZEN = [
    {},
    {"allowed_prefixes": ["WIP", "1."]},
    {"allowed_prefixes": []},
    {"name": "cz_jira"},
    {"name": "cz_customize", "customize": {"schema_pattern": r"(Fix|New|✨ feat)(\(\w+\))?:(\s.*)"}},
    {"name": "cz_customize", "customize": {"example": "anything"}},
]


def cz_accepts(**arguments):
    try:
        Check(read_cfg(".cz.json"), arguments)()
    except InvalidCommitMessageError:
        return False
    return True


@pytest.mark.parametrize("config", COMMITIZEN)
def test_the_same_messages_pass_as_in_commitizen(tmp_path, monkeypatch, config):
    monkeypatch.chdir(configured(tmp_path, {"commitizen": config}, ".cz.json"))
    linter, messages = read(tmp_path).linter, sample_messages(300)
    assert [text for text in messages if cz_accepts(message=text) == bool(linter.lint(text, "#"))] == []


def test_a_range_has_the_rejections_of_cz_check(repo):
    base = repo.commit("fix: start", {".cz.toml": "[tool.commitizen]\nmessage_length_limit = 30\n"})
    repo.extend((text, {"log": "x\n"}, "Tester <tester@example.com>") for text in sample_messages(100))
    theirs = subprocess.run(
        [CZ, "check", "--rev-range", f"{base}..HEAD"], cwd=repo.path, capture_output=True, text=True
    )
    ours = repo.cli("check", f"{base}..HEAD", status=1).stderr
    rejected = {line[:8] for line in ours.splitlines() if ": warning: " not in line}
    assert rejected == set(re.findall(r'commit "(\w{8})', theirs.stderr))
    assert "warning: the first line has 45 characters, and the limit is 30" in check(repo, "fix: " + "x" * 40)


def test_suggestions_take_their_types_from_a_schema_pattern(repo):
    custom = {"name": "cz_customize", "customize": {"schema_pattern": r"(bug fix|feature):(\s.*)"}}
    repo.commit("Set up", {".cz.json": json.dumps({"commitizen": custom})})
    repo.stage(NEW_READER)
    line = repo.suggest()
    assert line.startswith("feature: add ")
    subprocess.run([CZ, "check", "-m", line], cwd=repo.path, check=True)


def test_cz_bump_works_with_check_as_its_hook(repo):
    repo.commit("feat: add a reader", {**NEW_READER, ".cz.toml": '[tool.commitizen]\nversion = "0.1.0"\n'})
    install_as_hook(repo)
    subprocess.run([CZ, "bump", "--yes"], cwd=repo.path, check=True)
    assert repo.last_message() == "bump: version 0.1.0 → 0.2.0"
    repo.git("commit", "--allow-empty", "-m", "revert: add a reader")
    assert repo.git("commit", "--allow-empty", "-m", "Add a reader", check=False).returncode


@pytest.mark.parametrize(
    ("cleanup", "flags", "kept"),
    [("default", [], True), ("default", ["-e"], False), ("strip", [], False), ("scissors", ["-e", "-v"], True)],
)
def test_a_line_that_looks_like_a_comment_counts_when_git_keeps_it(repo, cleanup, flags, kept):
    repo.commit("Start the project", NEW_READER)
    install_as_hook(repo)
    repo.git("config", "commit.cleanup", cleanup)
    repo.append(NEW_READER)
    done = repo.git("commit", "-m", "#130 Guard total", *flags, check=False, env={**os.environ, "GIT_EDITOR": "true"})
    assert (repo.last_message() == "#130 Guard total", "the message is empty" in done.stderr) == (kept, not kept)


@pytest.mark.parametrize("message", ["#12 fix\n", "#12 fix\nfix: guard the total\n"])
def test_stdin_has_no_comments_for_commitlint(repo, message):
    repo.commit("fix: start", {".commitlintrc.json": '{"extends": ["@commitlint/config-conventional"]}'})
    assert "[type-empty]" in check(repo, message, status=1)


def test_a_kept_comment_is_judged_as_a_first_line(project):
    install_as_hook(project)
    assert "type(scope)" in project.git("commit", "--allow-empty", "-m", "#130 Guard total", check=False).stderr
