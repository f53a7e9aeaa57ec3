"""What may be called whitespace or comments, on patches that git made."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repository import Repository

from commitwright.changes.cosmetic import only_comments, only_whitespace
from commitwright.changes.diff import parse, render
from commitwright.changes.intent import intent_of
from commitwright.engine.draft.outline import Outline
from commitwright.engine.draft.rules import subjects
from commitwright.git.repo import Repo
from commitwright.git.staged import staged
from commitwright.history.context import Context

PROSE = "Dear reader of this letter\n" * 6
CALLS = "".join(f"  call({number});\n" for number in range(6))
SCRIPT = "      echo one\n" * 6

# A file's name, and its text with the edit as «old|new».
WHITESPACE = [
    ("a.c", "int f() {\n«|    »return g(«a,b|a, b»);\n}\n"),
    ("a.c", "int f()« |\n»{\n  x«=-1| = -1»;\n}\n"),
    ("a.js", f"function f() {{\n{CALLS}«\t|  »go(`a ${{b}}`, /x y/);\n{CALLS}}}\n"),
    ("a.js", "f(«a, b|\n  a,\n  b\n»)\n"),
    ("a.ts", "/**\n * It's one.\n * Two.\n * Three.\n * Four.\n */\nfunction f() {\n«|  »go()\n}\n"),
    ("a.ts", "interface A {\n" + "  a?: string\n" * 5 + "«|  »b: number\n" + "  c: Map<a, b, c>\n" * 5 + "}\n"),
    ("a.go", "func f() {\n«  |\t»x«:=| := »1\n}\n"),
    ("a.py", "def f():\n    return 1«  |»\n«|\n\n»x«=| = »2\n"),
    ("a.py", "x = f(\n«  |    »1,\n)\n"),
    ("a.py", f'def f():\n    """Text.\n{PROSE}    """\n    x = 1« |»\n    return x\n'),
    ("a.py", "x = 1«\r|»\ny = 2«\r|»\n"),
    ("a.py", "x = 1«|\n»"),
    ("a.json", '{\n«|  »"a":«| »1\n}\n'),
    ("a.css", "a«| »{\n«|  »color:«| »red;\n}\n"),
    ("a.yml", "a: 1«  |»\n«|\n»b: 2\n"),
    ("a.sh", "if true; then\n«|  »echo hi\nfi\n"),
    ("a.html", "<ul>\n«|  »<li>a</li>\n</ul>\n"),
    ("a.md", "It's text.« |»\n\n«\n|»More.\n"),
    ("Makefile", "all:\n\tcc a.c« |»\n«|\n»b:\n"),
    ("a.vue", '<script lang="ts">\nf(\n«|  »a)\n</script>\n'),
    ("a.vue", f"<script>\n{CALLS}«|  »go();\n{CALLS}</script>\n"),
    ("a.rb", "def f\n" + "  go(1)\n" * 5 + "«|  »stop\nend\n"),
    ("a.unknown", "one« |»\ntwo\n"),
]
COMMENTS = [
    ("a.py", "«|# why\n»x = 1\n"),
    ("a.py", "if x:\n    # «one|two»\n    go()\n"),
    ("a.js", "/**\n" + " * It's a line of text.\n" * 9 + " * «one|two»\n" + " * More.\n" * 9 + " */\ngo()\n"),
    ("a.c", "«/* gone */\n|»int x;\n"),
    ("a.sql", "«|-- why\n»SELECT 1;\n"),
    ("a.vue", "<template>\n«|  <!-- why -->\n»</template>\n"),
]
NEITHER = [
    ("a.py", "if x:\n    a()\n«    |»b()\n"),
    ("a.py", "«a()\nb()|b()\na()»\n"),
    ("a.js", f"«a();\n|»{CALLS}{CALLS}«|a();\n»"),
    ("a.py", 'sep = "« |»"\n'),
    ("a.c", "char c = '« |\t»';\n"),
    ("a.c", "int« |»x;\n"),
    ("a.c", "y = a -« |»-b;\n"),
    ("a.c", "#define F«| »(x) x\n"),
    ("a.c", "#if A«\n| »-1\n#endif\n"),
    ("a.c", "// off«\n| »go();\n"),
    ("a.cpp", 'auto s = R"(\n«|  »a\n)";\n'),
    ("a.js", "function f() {\n  return« |\n»1\n}\n"),
    ("a.js", "s.split(/,«| »/)\n"),
    ("a.js", "s = `\n«|  »a();\n`\n"),
    ("a.js", f"s = `\n{CALLS}«|  »a();\n{CALLS}`\n"),
    ("a.js", f"function f() {{\n  s = `\n{CALLS}«|  »a();\n`\n}}\n"),
    ("a.js", "s = '\x1b[«31|32»m'\n"),
    ("a.js", "s = «'\u00a0'|' '»\n"),
    ("a.jsx", "x = <p>Hello,« |»you</p>\n"),
    ("a.py", 's = """\na\n«|\n»b\n"""\n'),
    ("a.py", f'def f():\n    s = """\n{PROSE}a«| »\n{PROSE}"""\n'),
    ("a.py", "x = 1 + \\«| »\n  2\n"),
    ("a.py", 'password = "«open sesame|opensesame»"\n'),
    ("a.css", "a« |».b { top: 0 }\n"),
    ("a.yml", "a:\n  b: 1\n«  |»c: 2\n"),
    ("a.yml", "a: |\n  one\n«|\n»  two\n"),
    ("a.yml", f"a:\n  - run: |\n{SCRIPT}«|\n»{SCRIPT}"),
    ("Makefile", "all:\n«\t|    »cc a.c\n"),
    ("Makefile", "DIR = out«| »\n"),
    ("a.sh", "rm -r /tmp/«| »x\n"),
    ("a.sh", "cat <<EOF\n«|  »a\nEOF\n"),
    ("a.html", "<pre>\n«|  »a\n</pre>\n"),
    ("a.md", "- a\n«|  »- b\n"),
    ("a.md", "one\n«|\n»two\n"),
    ("a.tsv", "a\tb«\t|»\n"),
    ("a.unknown", "a\n«|  »b\n"),
    ("a.c", "«|  »go();\n" * 3000 + "x = «1|2»;\n"),
    ("a.c", "«|// why\n»" * 3000 + "x = «1|2»;\n"),
    ("a.c", "«|/*\n»go();\n«|*/\n»"),
    ("a.c", "/* why */ x = «1|2»;\n"),
    ("a.c", "x = a\n  * «b|c»;\n"),
    ("a.c", "# define A «1|2»\n"),
    ("a.py", "x = (a\n  // «2|3»)\n"),
    ("a.py", 's = """\n# «One|Two»\n"""\n'),
    ("a.js", "s = `\n// «one|two»\n`\n"),
    ("a.go", "«|//go:build linux\n»package a\n"),
    ("a.md", "# «One|Two»\n"),
    ("a.vue", '<template lang="pug">\ndiv\n  p(a)\n«|  »  b(c)\n</template>\n'),
    ("a.vue", '<template lang="pug">\n' + "p(a)\n" * 6 + "«|  »b(c)\n</template>\n<script>\n"),
    ("a.html", '<p>a</p>\n<script type="text/python">\nif a:\n  x()\n«  |»y()\n</script>\n'),
    ("a.html", '<script type="py">\nif a:\n' + "  x()\n" * 6 + "«  |»y()\n</script>\n<p>a</p>\n"),
    ("a.go", '// int limit = 1;\n«\n|»import "C"\n'),
    ("a.go", "// #cgo LDFLAGS: «-lm|-lz»\n" + "//\n" * 6 + 'import "C"\n'),
    ("a_test.go", "func Example() {\n\tf()\n\t// Output: «1|2»\n}\n"),
    ("a.py", '# /// script\n# dependencies = ["rich«<2|>3»"]\n# ///\nimport rich\n'),
    ("a.py", "# /// script\n# dependencies = [\n" + '#   "a",\n' * 5 + '«|#   "b",\n»' + '#   "c",\n' * 5),
    ("a.yml", "k: a\n«|\n»  b\n"),
    ("a.yml", 'k: "a\n«|\n»  b: c"\n'),
    ("a.yml", "k: a« |» b\n"),
    ("a.rb", "x = 1\n__END__\n« |»a\n"),
    ("a.rb", f"x = 1\n__END__\n{PROSE}« |»a\n"),
]
CASES = [*WHITESPACE, *COMMENTS, *NEITHER]


def side(text, which):
    first, *rest = text.split("«")
    return first + "".join(edit.split("|")[which] + after for edit, after in (part.split("»") for part in rest))


@pytest.fixture(scope="module")
def patches(tmp_path_factory):
    repo = Repository.create(tmp_path_factory.mktemp("cosmetic") / "repo")
    old, new = ({f"{n:03}/{name}": side(text, which) for n, (name, text) in enumerate(CASES)} for which in (0, 1))
    repo.commit("start", old)
    repo.stage(new)
    return dict(zip(CASES, parse(staged(Repo(repo.path)).patch), strict=True))


def draft(*files):
    return [subject.text for subject in subjects(Outline(files, Context()))]


def label(case):
    return f"{CASES.index(case)}-{case[0]}"


@pytest.mark.parametrize("case", WHITESPACE, ids=label)
def test_a_true_reformat_is_called_whitespace(patches, case):
    assert draft(patches[case]) == [f"adjust whitespace in {case[0]}"]
    assert only_whitespace(*parse(render([patches[case]])))


@pytest.mark.parametrize("case", COMMENTS, ids=label)
def test_edited_comments_are_recognised(patches, case):
    assert (only_comments(patches[case]), only_whitespace(patches[case])) == (True, False)


@pytest.mark.parametrize("case", NEITHER, ids=label)
def test_a_change_of_meaning_is_neither(patches, case):
    file = patches[case]
    assert (only_whitespace(file), only_comments(file)) == (False, False)
    assert intent_of((file,)) != "style"
    assert not any("whitespace" in subject or "comments" in subject for subject in draft(file))


def test_a_cosmetic_edit_does_not_stand_for_a_real_one_beside_it(patches):
    (settings,) = parse("diff --git a/app.toml b/app.toml\n@@ -1 +1 @@\n-port = 1\n+port = 2")
    for case, alone in ((WHITESPACE[0], "style"), (COMMENTS[0], "docs")):
        assert (intent_of((patches[case],)), intent_of((patches[case], settings))) == (alone, "chore")
        assert not any("comments" in subject for subject in draft(patches[case], settings))


PIECES = st.sampled_from([*"\"'`\\/*#(){} \t", "\n+", "\n-", "\n ", "\n@@", '"""', "<<A", "a", ": |"])


@given(st.sampled_from(sorted({name for name, _ in CASES})), st.lists(PIECES, max_size=30))
def test_an_added_word_is_never_whitespace_or_a_crash(name, pieces):
    (file,) = parse(f"diff --git a/{name} b/{name}\n@@ -5 +5 @@\n {''.join(pieces)}\n+\n+word")
    assert (only_whitespace(file), only_comments(file)) == (False, False)
    (file,) = parse(f"diff --git a/{name} b/{name}\n@@ -1 +1,2 @@\n+\n {''.join(pieces)}")
    assert not only_whitespace(file) or sorted("".join(file.added).split()) == sorted("".join(file.removed).split())
