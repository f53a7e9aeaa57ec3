import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import problems
from commitwright.conventions.compose import compose
from commitwright.conventions.header import Header
from commitwright.conventions.message import is_bot, subject_line
from commitwright.conventions.routine import is_routine
from commitwright.conventions.style import Style, detect

subjects = st.lists(
    st.sampled_from(["add", "skip", "the", "`a_b`", "(old)", "parser", "x: y", "naïve"]), min_size=2, max_size=30
)


@given(st.sampled_from(list(CONVENTIONS)), subjects, st.integers(30, 100), st.booleans())
def test_a_composed_line_passes_the_check_and_has_whole_words(name, words, limit, capitalised):
    convention = CONVENTIONS[name]
    style = Style(name, convention.TYPES, max_length=limit, capitalised=capitalised)
    line = compose(
        Header(convention.default_type("fix", "core"), "", " ".join([*words[:1], "parser", *words[1:]])), style
    )
    assert problems(line, style) == []
    assert line.split()[-1].rstrip(":") in " ".join([*words, "parser"]).replace(":", "").split()


@given(
    st.sampled_from(list(CONVENTIONS.values())),
    st.text(max_size=20),
    st.sampled_from(["", "fix(a)!: ", "Ui: ", ":bug: ", "add "]),
)
def test_formatting_what_was_parsed_is_stable(convention, text, prefix):
    if header := convention.parse(subject_line(prefix + text)):
        assert convention.parse(convention.format(header)) == header


@pytest.mark.parametrize(
    ("message", "line"),
    [
        ("fix: a (#12)\n\nbody", "fix: a"),
        ("fix: a (fix #3) (#12) [skip ci]", "fix: a"),
        ("fix: a, closes #3", "fix: a"),
        ("fix: keep #1 first", "fix: keep #1 first"),
    ],
)
def test_trailing_references_are_stripped(message, line):
    assert subject_line(message) == line


def test_bots_and_routine_commits_are_recognised():
    assert [is_bot(name) for name in ("renovate[bot] <a@b>", "Release Bot <a@b>", "Abbott <a@bot.example>")] == [
        1,
        1,
        0,
    ]
    assert all(
        map(is_routine, ["chore: release v4.0.1", "v1.2.3", "Bump ruff from 0.1 to 0.2", "🔖 Release version 0.13.1"])
    )
    assert not any(
        map(is_routine, ["fix: release the lock", "docs: update link to guide", "feat: support Python 3.13"])
    )


def test_the_tense_follows_history():
    style = detect(["Added the parser", "Fixed the router", "Dropped the cache"])
    assert compose(Header("", "", "stop the clock"), style) == "Stopped the clock"


@given(
    st.sampled_from(["Fix", "✨ feat", ":bug: fix", "bug fix"]), st.sampled_from(["", "ui"]), subjects, st.booleans()
)
def test_a_listed_type_of_any_form_is_read_back(kind, scope, words, breaking):
    style = Style(types=(kind,), max_length=500)
    header = Header(kind, scope, " ".join(words), breaking)
    line = compose(header, style)
    assert (style.parse(line), style.subject_of(line), problems(line, style)) == (header, header.subject, [])
