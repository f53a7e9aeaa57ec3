"""The style of a message, and what is done about a model's mistakes."""

import json
import re

import pytest
from endpoint import completion
from repository import NEW_READER

BOT = "helper[bot] <1+helper[bot]@example.com>"


@pytest.mark.parametrize(
    ("header", "start", "convention"),
    [
        ("{Area}: {Subject}", "Parser: Add ", "component"),
        ("{area}: {Subject}", "parser: Add ", "component"),
        ("{emoji} {Subject}", "✨ Add ", "gitmoji"),
        ("{Subject}.", "Add ", "free"),
        ("Update {area} to {subject}", "Add ", "verb-object"),
    ],
)
def test_the_historys_style_is_kept(repo, model, header, start, convention):
    repo.grow(16, header).append(NEW_READER)
    model.default = "feat: add a trailer reader"
    for described in (repo.described(), repo.described("--model", "none")):
        assert described["message"].startswith(start)
        assert described["message"].endswith(".") == header.endswith(".")
        assert described["convention"] == convention


def test_a_new_convention_replaces_the_old(repo):
    repo.grow(120, "{Area}: {Subject}").grow(24, start=120).append(NEW_READER)
    assert repo.suggest().startswith("feat(parser): add ")


def test_bots_set_neither_style_nor_examples(repo):
    repo.grow(12, "{Subject}").grow(30, "chore(bot): {subject}", start=12, author=BOT).append(NEW_READER)
    described = repo.described()
    assert described["message"].startswith("Add ")
    assert "chore(bot)" not in json.dumps(described)


def test_numbers_tickets_and_trailers_are_not_copied(repo, model):
    repo.grow(12, "{type}: ABC-{number} {subject} (#{number})\n\nSigned-off-by: Tester <tester@example.com>")
    repo.append(NEW_READER)
    model.default = "feat: ABC-1004 read trailers (#1004)\n\nThey end a packet.\n\nCloses #1004\nSigned-off-by: Tester"
    assert repo.suggest("--body") == "feat: read trailers\n\nThey end a packet."
    assert not re.search(r"#\d|ABC-|Signed", model.prompts[0] + repo.suggest("--model", "none", "-n", "9"))


def test_a_copy_of_an_example_that_is_untrue_gives_way_to_another_answer(project, model):
    project.commit("feat(parser): add biscuit jar", {"src/jar.py": "x = 1\n"})
    project.append(NEW_READER)
    model.script, model.default = ["feat(parser): add biscuit jar"], "feat(parser): read trailers"
    assert project.suggest() == model.default
    assert "message of an earlier commit" in model.prompts[1]


def test_an_unknown_name_is_a_note_and_the_message_stays(project, model):
    project.append(NEW_READER)
    model.default = "feat(parser): add `read_footer` helper"
    done = project.cli("suggest")
    assert (done.stdout.strip(), len(model.requests)) == (model.default, 1)
    assert "it names read_footer" in done.stderr


def test_a_repeated_message_that_is_true_stands(repo, model):
    repo.commit("docs: update the install guide", {"docs/install-guide.md": "one\n"})
    repo.append({"docs/install-guide.md": "two\n"})
    model.default = "docs: update the install guide"
    assert repo.suggest() == model.default


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("ABC-{number} {Subject}", "ABC-12 Read trailers"),
        ("[ABC-{number}] {type}: {subject}", "[ABC-12] feat: read trailers"),
        ("ABC-{number}: {Subject}", "ABC-12: Read trailers"),
        ("{type}(ABC-{number}): {subject}", "feat(ABC-12): read trailers"),
        ("{type}: {subject} (ABC-{number})", "feat: read trailers (ABC-12)"),
        ("{type}: {subject}", "feat: read trailers"),
    ],
)
def test_the_branchs_ticket_goes_where_history_puts_it(repo, model, header, expected):
    repo.grow(8, header).git("checkout", "-q", "-b", "feature/ABC-12-login")
    repo.append(NEW_READER)
    model.default = "read trailers"
    assert repo.suggest() == expected


RULES = {
    "type-enum": [2, "always", ["new", "bug"]],
    "scope-enum": [2, "always", ["core", "parser"]],
    "header-max-length": [2, "always", 30],
}
COMMITIZEN = """[tool.commitizen]
name = "cz_customize"
message_length_limit = 30
[[tool.commitizen.customize.questions]]
name = "change_type"
choices = [{value = "new"}, {value = "bug"}]
[[tool.commitizen.customize.questions]]
name = "scope"
choices = ["core", "parser"]
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".commitlintrc.json", json.dumps({"rules": RULES})),
        (".commitlintrc.yml", "rules:\n" + "".join(f"  {name}: {rule}\n" for name, rule in RULES.items())),
        ("package.json", json.dumps({"commitlint": {"rules": RULES}})),
        ("pyproject.toml", COMMITIZEN),
    ],
)
def test_a_linters_rules_are_obeyed(repo, model, name, text):
    repo.commit("Set up", {name: text, "commitlint.config.js": "require('fs').writeFileSync('ran', '')\n"})
    repo.stage(NEW_READER)
    model.default = "feat(io): read trailers at the very end of each packet"
    assert repo.suggest() == "new(parser): read trailers"
    repo.cli("check", "-", input=repo.suggest("--model", "none"))
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize(
    "unusable", ["", completion(None), "I'm sorry, I can't help.", completion("feat: re", "length")]
)
def test_an_unusable_reply_is_retried_once_and_then_named(repo, model, unusable):
    repo.stage(NEW_READER)
    model.script, model.default = [unusable], "feat: read trailers"
    assert repo.suggest() == "feat: read trailers"
    model.requests, model.default = [], unusable
    done = repo.cli("suggest", status=1)
    assert re.search("empty|refusal|cut off", done.stderr)
    assert (done.stdout, len(model.requests)) == ("", 2)


def test_new_code_is_not_docs_in_a_file_whose_history_is_all_comments(repo):
    for number in range(24):
        repo.append({"src/parser.py": f"# Reads the trailer data, part {number}.\n"})
        repo.git("commit", "-qm", f"docs: explain part {number}")
    repo.append(NEW_READER)
    assert repo.suggest().startswith("feat")


def test_a_long_subject_and_a_missing_prefix_are_repaired(project, model):
    project.append(NEW_READER)
    model.default = "Read the trailers that stand at the very end of the longer packets whenever present."
    assert project.suggest() == "feat(parser): read the trailers that stand at the very end of the longer"


def test_a_small_model_behind_a_server_continues_a_prompt_and_competes_with_the_draft(project, model):
    project.append(NEW_READER)
    texts = ["add readFooter", "Hi there, I hope you are well", *["add read support for trailers"] * 6]
    model.script = [(200, {"choices": [{"text": f" {text}", "finish_reason": "stop"}]}, {}) for text in texts]
    candidates = project.described("--model", "smol:135m", "-n", "9")["candidates"]
    assert [request["prompt"].rpartition("\n")[2] for request in model.requests] == [
        "Commit message: feat(parser):"
    ] * 8
    assert "feat(parser): add read support for trailers" in candidates[:2]
    assert project.suggest("--model", "none") in candidates
    assert not re.search("Footer|hope", " ".join(candidates[:5]))


def test_a_server_without_completions_gets_a_chat(project, model):
    project.append(NEW_READER)
    model.script = [(404, {}, {})]
    assert project.suggest("--model", "chat-only-0.5b").startswith("feat(parser): ")
    assert ["messages" in request for request in model.requests] == [False, True]
