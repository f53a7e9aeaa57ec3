"""commitlint configurations in JavaScript and TypeScript: literals are read as commitlint reads them."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.settings.linters import read_linters, scripts
from commitwright.settings.linters.javascript import NotLiteralError, exported_literal

LINT_ALL = """
import load from "@commitlint/load";
import lint from "@commitlint/lint";
import { json } from "node:stream/consumers";
const [folders, messages] = await json(process.stdin);
const verdicts = [];
for (const cwd of folders) {
  const config = await load({}, { cwd });
  const options = { ...config, parserOpts: config.parserPreset?.parserOpts };
  const reports = await Promise.all(messages.map((message) => lint(message, config.rules, options)));
  verdicts.push(reports.map((report) => [...report.errors, ...report.warnings].map((one) => [one.name, one.level])));
}
console.log(JSON.stringify(verdicts));
"""
MESSAGES = [
    *("fix(api): guard the total", "fix(db): guard the total.", "chore: tidy", "Guard the total", "feat(no): Add it"),
    *("[fix] guard a/b", "[oops] guard it", "fix(it's): guard it", "fix(🐛): guard it", "fix: " + "word " * 30 + "end"),
]
PLAIN = "module.exports = {extends: ['@commitlint/config-conventional'], rules: {'scope-enum':[2,'always',['api']]}}"
ANGULAR = "export default { extends: ['@commitlint/config-angular'] }"
LITERALS = [
    {"commitlint.config.js": PLAIN},
    {".commitlintrc.mjs": "\ufeff// Shared rules\r\n" + ANGULAR + ";\r\n"},
    {
        ".commitlintrc.cjs": r"""'use strict';
        /** @type {import('@commitlint/types').UserConfig} */
        const scopes = ['no', 'it\'s', "\ud83d\udc1b", `api`, /* 'db', */];
        const rules = {
            'scope-enum': [1, 'always', scopes], // it's only a warning
            'header-max-length': [2, 'always', Infinity],
        };
        module.exports = { extends: '@commitlint/config-conventional', rules, helpUrl: 'https://example.com/a' };"""
    },
    {
        "commitlint.config.ts": """import type { UserConfig } from '@commitlint/types';
        import { RuleConfigSeverity } from '@commitlint/types';

        const Configuration: UserConfig = {
          extends: ['@commitlint/config-conventional'],
          rules: {
            'subject-full-stop': [RuleConfigSeverity.Warning, 'never', '.'] as const,
            'type-enum': [RuleConfigSeverity.Error, 'always', ['fix']],
            'subject-case': [RuleConfigSeverity.Disabled],
          },
        };

        export default Configuration;"""
    },
    {"commitlint.config.mts": ANGULAR + " satisfies import('@commitlint/types').UserConfig"},
    {
        "commitlint.config.cjs": r"""module.exports = {
          parserPreset: {
            parserOpts: { headerPattern: /^\[(\w+)\] ([a-z /]+)$/, headerCorrespondence: ['type', 'subject'] },
          },
          rules: { 'type-enum': [2, 'always', ['fix']], 'subject-empty': [2, 'never'] },
        }"""
    },
    {"commitlint.config.js": PLAIN, ".commitlintrc.ts": ANGULAR},
]
PROGRAMS = [
    "",
    "const config = {}",
    "module.exports = require('./shared')",
    "module.exports = {rules: shared}",
    "module.exports = {...shared}",
    "module.exports = {[key]: 1}",
    "module.exports = {__proto__: {rules: {}}}",
    "module.exports = {ignores: [(message) => message.includes('WIP')]}",
    "module.exports = {rules: {'header-max-length': [2, 'always', 50 + 50]}}",
    "module.exports = {rules: {'header-max-length': [2, 'always', 0100]}}",
    "module.exports = {rules: {'scope-enum': [2, 'always', 'a b'.split(' ')]}}",
    "module.exports = {helpUrl: `${base}/help`}",
    "module.exports = {parserPreset: {parserOpts: {headerPattern: /^(fix): (.*)/i}}}",
    "module.exports = {rules: {}}\nmodule.exports.rules['type-empty'] = [0]",
    "module.exports = {a: {}}\n['a']",
    "module.exports = {} // no more\u2028module.exports.rules = {}",
    "const config = {rules: {}}; if (process.env.CI) config.rules = {}; export default config",
    "import { patch } from './patch.js'; export default {}",
    "export default {",
    "export default " + "[" * 5000,
]


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder


def test_the_same_rules_break_as_in_commitlint(node_modules, tmp_path):
    (tmp_path / "node_modules").symlink_to(node_modules)
    folders = [write(tmp_path / str(number), files) for number, files in enumerate(LITERALS)]
    command, jobs = ["node", "--input-type=module", "-e", LINT_ALL], json.dumps([folders, MESSAGES], default=str)
    done = subprocess.run(command, cwd=tmp_path, input=jobs, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for folder, verdicts in zip(folders, json.loads(done.stdout), strict=True):
        (config,) = read_linters(folder, [])
        assert (config.why_unenforced, scripts(folder)) == ("", [])
        for message, theirs in zip(MESSAGES, verdicts, strict=True):
            findings = config.linter.lint(message, None)
            ours = [[finding.text.rpartition("[")[2][:-1], 1 + finding.is_error] for finding in findings]
            assert sorted(ours) == sorted(theirs), (config.file, message)


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source[:60])
def test_anything_but_literals_is_a_program(tmp_path, source):
    warnings = []
    (config,) = read_linters(write(tmp_path, {"commitlint.config.js": source}), warnings)
    assert "program" in config.why_unenforced
    assert (config.linter, config.style, warnings, scripts(tmp_path)) == (None, {}, [], ["commitlint.config.js"])


def test_check_enforces_a_literal_and_doctor_names_a_program(repo):
    write(repo.path, {"commitlint.config.js": PLAIN})
    assert "[scope-enum]" in repo.cli("check", "-", input="fix(db): guard it", status=1).stderr
    said = repo.cli("doctor").stdout
    assert "api  (commitlint.config.js)" in said
    assert "not read" not in said

    write(repo.path, {"commitlint.config.js": PLAIN + "; require('fs').writeFileSync('ran', '')"})
    repo.cli("check", "-", input="fix(db): guard it")
    assert "commitlint.config.js not read" in repo.cli("doctor").stdout
    assert not (repo.path / "ran").exists()


texts = st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1000, 1000) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


@given(values, st.booleans(), st.sampled_from([None, 2]))
def test_exported_json_is_read_back(value, escaped, indent):
    assert exported_literal(f"export default {json.dumps(value, ensure_ascii=escaped, indent=indent)};") == value


@given(st.integers(0, len(PLAIN) - 1))
def test_a_truncated_file_is_no_literal(length):
    with pytest.raises(NotLiteralError):
        exported_literal(PLAIN[:length])
