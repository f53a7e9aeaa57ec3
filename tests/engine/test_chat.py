"""What a chat model is shown, and what is made of its reply."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repository import NEW_READER, PERSON

import commitwright
from commitwright.changes.diff import parse
from commitwright.conventions.body import wrap_body
from commitwright.conventions.style import detect
from commitwright.engine.candidates import candidates
from commitwright.engine.inputs import Options, in_context
from commitwright.engine.repair import repair
from commitwright.engine.reply_layout import laid_out
from commitwright.history.context import Context

CHANGE = parse("diff --git a/calc.py b/calc.py\n@@ -1 +1 @@\n-total = 1\n+total = 2")
ANGULAR = ["fix(calc): round up", "feat: add sums"]
OTHER = "Other <other@example.com>"
WHY = "\n\nIt was asked for by the people who use it, who found the old way\nfar too slow for their work."


def repaired(reply, history=ANGULAR, count=1, **options):
    style = detect(history)
    context = Context(style, types=(style.parse(history[0]).type,), scopes=("",))
    inputs = in_context(CHANGE, context, Options(**options))
    return "\n---\n".join(
        filter(None, (repair(text, inputs, "") for text in candidates(laid_out(reply, style, count), style, count)))
    )


@pytest.mark.parametrize(
    "reply",
    [
        '{"response": "fix(calc): add two"}',
        '```json\n{"type": "fix", "scope": "calc", "subject": "add two"}\n```',
        "The diff changes the total.\n\n- one becomes two\n- nothing else\n\nfix(calc): add two",
        "This commit raises the total:\n1. It was one.\n\nCommit message:\n```\nfix(calc): add two\n```",
        "fix(calc)\uff1aadd two",
        "fix\uff08calc\uff09\uff1a add two",
        "🐛 fix(calc): add two",
        "fix(calc): fix: add two",
        "Fix(calc): Add two.\n\nLet me know if you want another.",
    ],
)
def test_the_message_alone_is_taken_with_one_prefix(reply):
    assert repaired(reply, body=True) == "fix(calc): add two"


@pytest.mark.parametrize(
    ("reply", "history"),
    [
        ("revert: feat(a)!: add sums", ANGULAR),
        ("fix: avoid FileNotFoundError", ANGULAR),
        ("perf(io): clamp to min/max and read 8KiB on Python 3.12", ANGULAR),
        ("fix(@shop/calc): add two", ANGULAR),
        ("CI/linux: add two", ["calc: round up", "CI/linux: use gcc"]),
        *((reply, ["Round up", "add sums", "Use gcc"]) for reply in ("add two", "Add two")),
        ("fix: add two\n\nThe sum is passed to read_totals(), which was\nwrong before.\n\n    total = 2", ANGULAR),
        ("feat!: add two\n\nBREAKING CHANGE: the total is higher", ANGULAR),
    ],
)
def test_a_message_in_form_is_kept_whole(reply, history):
    assert repaired(reply, history, body=True) == reply


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        (["🚑 fix(calc): round up", "✨ feat: add sums"], "🚑 fix(calc): add two"),
        (["fix(calc): :bug: round up", "feat: :sparkles: add sums"], "fix(calc): :bug: add two"),
    ],
)
def test_an_emoji_goes_where_history_has_it(history, expected):
    assert repaired("fix(calc): add two", history) == repaired(expected, history) == expected


@pytest.mark.parametrize(
    ("reply", "history", "options"),
    [
        ("release: v1.2.3", ANGULAR, {}),
        ("fix: use color #333", ANGULAR, {}),
        ("fix: support spread ...", ANGULAR, {}),
        ("Prevent division by zero", [f"Add thing {number}" for number in range(12)], {}),
        ("fix(calc): add two", ["Round up", "Add sums", "fix: use gcc"] * 4, {}),
        ("fix: Absturz behoben", ANGULAR, {"language": "German"}),
        ("fix: Add two [skip ci]", ANGULAR, {"instructions": "Start with a capital, and end with [skip ci]"}),
        ("fix: add two\n\nTested-by: CI", ANGULAR, {"instructions": "End with Tested-by: CI"}),
        ("fix: add two\n\nFixes #22", ANGULAR, {"feedback": "say that it fixes #22"}),
        ("fix: add two\n\nBREAKING CHANGE: the total is higher", ANGULAR, {}),
    ],
)
def test_repair_undoes_nothing_that_the_history_or_the_author_allows(reply, history, options):
    assert repaired(reply, history, **options) == reply


def test_an_amended_body_is_revised_on_request_and_keeps_its_trailers():
    previous, reply = "wip\n\nIt is one.\n\nSigned-off-by: A <a@example.com>", "fix: add two\n\nIt is two."
    assert repaired(reply, previous=previous) == previous.replace("wip", "fix: add two")
    assert repaired(reply, previous=previous, body=True) == f"{reply}\n\nSigned-off-by: A <a@example.com>"


def test_a_range_keeps_its_commits_trailers():
    existing = ("wip\n\nFixes #9\nChange-Id: I12ab", "more")
    assert repaired("fix: add two\n\nCloses #77", existing=existing) == "fix: add two\n\nFixes #9"


def test_a_project_with_emoji_alone_gets_no_second_prefix():
    assert repaired("🐛 fix(calc): add two", ["✨ Add sums"]) == "🐛 Add two"


def test_a_number_from_the_branch_goes_where_history_has_numbers():
    history = ["[4801] Round up", "[4790] Add sums"]
    assert repaired("[4801] Add two", history, branch="feature/4821-guard") == "[4821] Add two"
    assert repaired("Add two", history, branch="release/2.10") == "Add two"


@given(
    st.lists(
        st.sampled_from(["word ", "a_long_name_" * 3, " #12", "\n", "\n\n", "\n- ", "\n    ", "\n```"]), max_size=60
    )
)
def test_wrapping_loses_no_word(parts):
    assert wrap_body("".join(parts), 40).split() == "".join(parts).split()


@given(
    st.lists(
        st.sampled_from(["fix: ", "{", '"a"', ":", "\n", "---", "- ", "🐛", "```", "Commit message:", "x"]), max_size=12
    )
)
def test_any_reply_gives_a_line_in_the_convention_or_nothing(parts):
    for message in filter(None, repaired("".join(parts), count=3).split("\n---\n")):
        assert detect(ANGULAR).parse(message.partition("\n")[0])


def test_a_body_follows_the_authors_habit_and_the_setting(repo, model):
    repo.grow(12, "{type}: {subject}" + WHY + "\n\nCloses #7", author=PERSON).append(NEW_READER)
    model.default = "feat: read trailers\n\n" + "They end a packet. " * 5
    found = commitwright.suggest(repo.path)
    assert found.message.split("\n")[2:] == ["They end a packet. " * 3 + "They end a", "packet. They end a packet."]
    assert f"A whole message by the author:\ntest: cover the session{WHY}\n\n" in found.prompt
    assert commitwright.suggest(repo.path, body=False).message == "feat: read trailers"
    (repo.path / ".commitwright.toml").write_text('body = "never"')
    assert (repo.suggest(), "packet" in repo.suggest("--body")) == ("feat: read trailers", True)


def test_an_author_who_writes_no_bodies_gets_none_where_others_do(repo, model):
    repo.grow(12).grow(12, "{type}: {subject}" + WHY, start=12, author=OTHER).append(NEW_READER)
    model.default = "feat: read trailers\n\nThey end a packet."
    assert repo.suggest() == "feat: read trailers"
    assert repo.suggest(env={"GIT_AUTHOR_NAME": "Other"}) == model.default


def test_the_prompt_has_the_files_history_and_both_sets_of_instructions(repo, model, tmp_path):
    repo.commit("fix(parser): tolerate a stray zebra", NEW_READER, OTHER)
    repo.extend((f"docs: explain part {n}", {"a.md": "x\n"}, PERSON) for n in range(30)).append(
        {"src/parser.py": "y\n"}
    )
    (tmp_path / "commitwright").mkdir()
    (tmp_path / "commitwright/config.toml").write_text('instructions = "Be brief."')
    (repo.path / ".commitwright.toml").write_text('instructions = """\nSay colour.\nNever color."""')
    prompt = repo.suggest("--show-prompt", env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert "Latest commits on src/parser.py:\nfix(parser): tolerate a stray zebra" in prompt
    assert "The author's latest commits:\ndocs: explain part 29" in prompt
    assert "Be brief.\nSay colour.\nNever color." in prompt


def test_the_room_for_the_diff_follows_the_model_and_the_setting(repo, model):
    repo.stage({"a.py": "".join(f"value_{n} = compute({n})\n" for n in range(800))})
    on_own_server, last = repo.suggest("--show-prompt"), "value_799 = compute(799)"
    assert (len(on_own_server) < 9000, last in on_own_server) == (True, False)
    assert last in repo.suggest("--show-prompt", "--model", "openai:any")
    assert last in repo.suggest("--show-prompt", env={"COMMITWRIGHT_DIFF_CHARS": "24000"})


def test_a_model_of_a_few_billion_parameters_is_shown_no_history_to_copy(project, model):
    project.commit("feat: count zebras", {"zoo.py": "zebras = 1\n"})
    project.stage({"zoo.py": "zebras = 2\n"})
    assert "count zebras" in project.suggest("--show-prompt", "--model", "qwen2.5:14b")
    brief = project.suggest("--show-prompt", "--model", "llama3.2:3b")
    assert ("count zebras" in brief, "+zebras = 2" in brief) == (False, True)


def test_a_small_chat_model_explains_first_and_sees_only_the_titles_of_tests(project, model):
    project.append(NEW_READER)
    project.stage({"tests/read.test.js": "it('reads a signed message', () => {\n  read('feat: add zebras')\n})\n"})
    model.default = "**Explanation:** This change reads trailers.\n\n**Commit subject:** `Added a trailer reader`"
    assert project.suggest("--model", "llama3.2:3b", "--body").split(": ", 1)[1].strip() == (
        "add a trailer reader\n\nThis change reads trailers."
    )
    prompt = project.suggest("--show-prompt", "--model", "llama3.2:3b")
    assert ("reads a signed message" in prompt, "zebras" in prompt) == (True, False)


def test_a_small_chat_model_is_not_asked_what_the_draft_is_sure_of(project, model):
    project.commit("docs: add a guide", {"guide.md": "You will recieve a message.\n"})
    project.stage({"guide.md": "You will receive a message.\n"})
    assert "typo" in project.suggest("--model", "llama3.2:3b")
    assert not model.requests


def test_an_exact_revert_costs_no_request_unless_the_author_asks_for_more(project, model):
    project.commit("feat: count zebras", {"zoo.py": "zebras = 1\n"})
    project.git("revert", "--no-commit", "HEAD")
    project.git("revert", "--quit")
    assert (project.suggest().startswith('Revert "feat: count zebras"'), model.requests) == (True, [])
    assert (project.suggest("--body", "-n", "3").startswith('Revert "'), model.requests) == (True, [])
    project.suggest("--language", "French")
    assert "undoes this earlier commit: feat: count zebras" in model.prompts[0]


def test_a_subject_that_the_project_reuses_is_no_copy(project, model):
    for number in (1, 2):
        project.commit("build: refresh upstream snapshots", {"pins.cfg": f"core = {number}\n"})
    project.stage({"pins.cfg": "core = 3\n"})
    model.default = "build: refresh upstream snapshots"
    assert (project.suggest().strip(), len(model.requests)) == (model.default, 1)


def test_a_small_chat_models_message_is_not_sure(project, model):
    project.commit("feat: add a zoo", {"zoo.py": "zebras = 0\n"})
    project.stage({"zoo.py": "zebras = count(herd) if herd else len(pens)\nprint(zebras)\n"})
    model.default = "feat: count animals"
    found = [commitwright.suggest(project.path, model=name) for name in ("qwen2.5:14b", "llama3.2:3b")]
    assert [(one.message, one.sure) for one in found] == [(model.default, True), (model.default, False)]


def test_a_chosen_type_and_scope_hold_for_any_writer(project, model):
    project.append(NEW_READER)
    for name in ("tiny", "none"):
        assert commitwright.suggest(project.path, model=name, type="perf", scope="io").message.startswith("perf(io): ")
    assert project.suggest("--scope", "", "--model", "none").startswith("feat: ")
    assert "is not one of" in project.cli("suggest", "--type", "fxi", status=1).stderr


def test_the_messages_of_an_amend_or_a_range_are_revised_unless_a_file_is_excluded(project, model):
    project.commit("wip zebra\n\nStripes were missing.", NEW_READER)
    project.commit("more quagga", {"internal/a.py": "x = 1\n", "b.py": "y = 1\n"})
    assert "more quagga" in project.suggest("--amend", "--show-prompt")
    assert "wip zebra\n\nStripes were missing.\n---\nmore quagga" in project.suggest(
        "--range", "HEAD~2..", "--show-prompt"
    )
    (project.path / ".commitwright.toml").write_text('exclude = ["internal/"]')
    assert "quagga" not in project.suggest("--range", "HEAD~2..", "--show-prompt")
