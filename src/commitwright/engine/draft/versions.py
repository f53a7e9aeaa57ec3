"""Subjects for releases, and for dependencies and tools that are bumped, added or removed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from commitwright.changes.words import words
from commitwright.engine.draft.edits import COMMENT, Edit
from commitwright.engine.draft.habits import RELEASE_WORDS, VERSION, in_usual_words
from commitwright.engine.draft.outline import Outline, Subject, is_most, listed, paths

_MAX_NAMED = 3
_FEW_LINES, _MAX_FOLLOWING_LINES = 10, 30
_NOTES_WORDS = "update sync add release notes changelog"
_OWN_VERSION = rf"""(?i)\s*(?:(?:export|const|var) )*["']?_*version_*["']? *[:=] *["']?v?({VERSION})"""
# A long run of digits and letters with no dot is more likely a secret than a version.
_NUMBER = r"(?:\d{1,4}(?:\.[\dx*]{1,10}){1,3}(?:[-+.]?[a-z]+[\w.]{0,20}|-\d+)?|\d{1,2}\b)"
_RANGE = rf"(?:[\^~<>=!]=? *)?v?{_NUMBER}(?:(?:, *| +| *\|\| *)(?:[\^~<>=!]=? *)?{_NUMBER}){{0,5}}"
_REQUIREMENT = rf"(?P<name>[A-Za-z][\w.-]*)(?:\[[\w, -]+\])? *\(?(?=[<>=~!]=|[<>])(?P<range>{_RANGE})"
_DECLARATIONS = {
    r"(?:package|composer)\.json$": (
        rf'"packageManager": "(?P<name>\w+)@(?P<range>{VERSION})',
        rf'"(?!version")(?P<name>[@\w./-]+)": "(?:(?P<range>{_RANGE})"|(?:catalog|workspace|npm|github):)',
    ),
    r"pnpm-workspace\.yaml$": (rf"""["']?(?P<name>[@\w./-]+)["']?: ["']?(?=.*\.)(?P<range>{_RANGE})["']?$""",),
    r"(?:requirements|constraints).*\.(?:txt|in)$": (_REQUIREMENT, r"(?P<name>[A-Za-z][\w.-]*)$"),
    r"pyproject\.toml$|setup\.(?:py|cfg)$|tox\.ini$": (
        rf"""["']?{_REQUIREMENT}""",
        rf'(?P<name>[\w-]+) = (?:\{{ *version = )?"(?=[\^~>])(?P<range>{_RANGE})"',
    ),
    r"Cargo\.toml$": (rf'(?!version|edition|resolver)(?P<name>[\w-]+) = (?:\{{.*version = )?"(?P<range>{_RANGE})"',),
    r"go\.mod$": (r"(?:require )?(?P<name>go|[\w.-]+/\S+) (?P<range>v?\d\S*)",),
    r"Gemfile$": (rf"""gem ["'](?P<name>[\w-]+)["'](?:, ["'](?:~> )?(?P<range>{_RANGE}))?""",),
    r"\.gradle(?:\.kts)?$": (rf"""\w+[ (]+["'][\w.-]+:(?P<name>[\w.-]+):(?P<range>{_RANGE})""",),
    r"\.bazel$": (rf'bazel_dep\(name = "(?P<name>[\w.-]+)", version = "(?P<range>{_RANGE})"',),
    r"\.tool-versions$": (rf"(?P<name>[\w-]+) (?P<range>{_RANGE})$",),
    r"Dockerfile": (r"FROM (?P<name>[\w./-]+):(?P<range>\d[\w.-]*)",),
    r"\.ya?ml$": (r"(?:- )?uses: (?P<name>[\w.-]+/[\w.-]+)[^@]*@(?:(?:\S+ +# *)?(?P<range>v?\d+(?:\.\d+)*)$)?",),
    r"compose[\w.-]*\.ya?ml$|workflows/": (r"""image: ["']?(?P<name>[\w./-]+):(?P<range>v?\d[\w.-]*)""",),
    r"\.(?:ya?ml|toml)$": (
        r"""(?:- )?(?P<name>python|node|go|ruby|java|rust)(?:[-_]version)? ?[:=] ["']?(?P<range>\d[\d.x]*)["']?$""",
    ),
}
"""For the paths that match each key, the forms of a line that declares a dependency."""
_NAMED_ABOVE = {
    r"rev: [\"']?(?:\S+ +# frozen: )?(v?\d+\.[\w.-]+)": r"repo: \S+/(?:mirrors-)?([\w.-]+?)(?:-pre-commit|\.git)?$",
    r"<version>(\d[\w.-]*)</version>": r"<artifactId>([\w.-]+)<",
}
"""The forms of a line that has only a version, each with that of the earlier line that names its owner."""
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Gemfile")
_RUNTIMES = (
    ("Python", r"Language :: Python :: (3\.\d+)", "add support for", "drop support for"),
    ("Python", r"(?i)python(?:[-_]version)?s?: *\[(.*)\]", "test on", "stop testing on"),
    ("Node.js", r"(?i)node(?:[-_]version)?s?: *\[(.*)\]", "test on", "stop testing on"),
)
_LIST_OPENING = r"(?i)(?:dependencies|require)\W*$"
_VERSION_FILES = {".nvmrc": "node", ".node-version": "node", ".python-version": "python", ".ruby-version": "ruby"}


class _Dependency(NamedTuple):
    range: str
    """Empty if the line has no version, as for one that is pinned to a commit."""
    line: str
    path: str


def release(outline: Outline) -> Iterator[Subject]:
    edits = [edit for edit in outline.all_edits if edit.form != "prose" and edit.size]
    old, new = (_own_versions(line for edit in edits for line in getattr(edit, side)) for side in ("old", "new"))
    if not (old and len(set(new)) == 1 and new[0] not in old):
        return
    if not is_most(sum(new[0] in line for edit in edits for line in edit.new), sum(len(edit.new) for edit in edits)):
        return
    notes = [file for file in outline.change if file.role == "changelog"]

    def sets_version(edit: Edit) -> bool:
        return edit.is_cosmetic or (0 < len(edit.old) == len(edit.new) and all(new[0] in line for line in edit.new))

    covers = outline.edited_only(sets_version) | paths(notes) | _lockfiles(outline)
    rises = _numbers(new[0]) >= _numbers(old[0])
    if not rises or (notes and not any(file.additions for file in notes)):
        yield Subject(f"set version to {new[0]}", True, covers, "chore")
    elif notes and "dev" not in new[0]:
        usual = in_usual_words(outline, RELEASE_WORDS, "release|version", new[0])
        yield Subject(usual or f"release {new[0]}", True, covers, "release")
    else:
        yield Subject(f"bump version to {new[0]}", True, covers, "chore" if "dev" in new[0] else "release")


def _lockfiles(outline: Outline) -> frozenset[str]:
    return paths(file for file in outline.change if file.role == "lock" and file.status != "deleted")


def _own_versions(lines: Iterable[str]) -> list[str]:
    return [found[1] for line in lines if "version" in line.lower() and (found := re.match(_OWN_VERSION, line))]


def release_notes(outline: Outline) -> Iterator[Subject]:
    """A change to nothing but the changelog."""
    if not all(re.search(r"(?i)release[-_]notes", file.path) or file.role == "changelog" for file in outline.written):
        return
    titles = (line for edit in outline.all_edits for line in edit.new if re.match(r"#|Version |v?\d", line))
    version = next((found[0] for title in titles if (found := re.search(VERSION, title))), "")
    if version and not any(version in line.split() for edit in outline.all_edits for line in edit.old):
        yield Subject(
            in_usual_words(outline, _NOTES_WORDS, "notes|changelog", version) or f"add release notes for {version}",
            True,
        )
    name = "release notes" if "notes" in outline.written[0].path.lower() else "changelog"
    usual = in_usual_words(outline, _NOTES_WORDS.replace(" add", ""), "notes|changelog|sync")
    yield Subject(usual or f"update {name}", True)


def runtimes(outline: Outline) -> Iterator[Subject]:
    """Versions of a language that join or leave a package's classifiers or, in a small change, a workflow's matrix."""
    files = [file for file in outline.files if file.role in ("ci", "build") and file.status == "modified"]
    removed, added, kept = ("\n".join(line for file in files for line in file.lines(sign)) for sign in "-+ ")
    is_small = outline.area == "settings" and outline.size <= _FEW_LINES
    for name, listing, gain, loss in _RUNTIMES if is_small else _RUNTIMES[:1]:
        old, new = (re.findall(r"\d+(?:\.\d+)*", " ".join(re.findall(listing, side))) for side in (removed, added))
        gained = [version for version in dict.fromkeys(new) if version not in old]
        lost = [version for version in dict.fromkeys(old) if not re.search(rf"\b{version}\b", f"{added} {kept}")]
        if parts := [f"{verb} {name} {listed(found)}" for verb, found in ((gain, gained), (loss, lost)) if found]:
            yield Subject(listed(parts), is_small)
            return


def dependencies(outline: Outline) -> Iterator[Subject]:
    covers = outline.edited_only(_only_declares) | _lockfiles(outline)
    return (subject._replace(covers=covers) for subject in _of_dependencies(outline))


def _only_declares(edit: Edit) -> bool:
    """A line that only gains or loses a comma, or that opens or closes a list of dependencies, goes with them."""
    old, new = ({line.strip(" ,") for line in lines} for lines in (edit.old, edit.new))
    changed = (line for line in old ^ new if re.search(r"\w", line) and not re.search(_LIST_OPENING, line))
    return edit.is_cosmetic or (
        edit.form != "prose" and edit.size > 0 and all(_declaration(line, edit) for line in changed)
    )


def _of_dependencies(outline: Outline) -> Iterator[Subject]:
    edits = [edit for edit in outline.all_edits if edit.form != "prose" and edit.size]
    if any(edit.file.status != "modified" and edit.file.role != "test" for edit in edits):
        return
    edits = [edit for edit in edits if edit.file.status == "modified"]
    before, after = _declared(edits, "removed"), _declared(edits, "added")
    bumped = [name for name in after if name in before and _differs(before[name], after[name])]
    added, removed = [name for name in after if name not in before], [name for name in before if name not in after]
    declaring = sum(_declaration(line, edit) is not None for edit in edits for line in edit.added + edit.removed)
    # Tests come with a bump, whereas a new dependency comes with the tests that need it.
    follows = ("test",) if bumped and not added else ()
    total = sum(edit.size for edit in outline.all_edits if edit.form != "prose" and edit.file.role not in follows)
    sure = is_most(declaring, total) and outline.fully_read and outline.area != "docs"
    # Other edits follow from a dependency that goes or is bumped, whereas a new one only serves them.
    only_bump = len(bumped) == 1 and not (added or removed)
    is_cause = len(removed) == 1 >= len(added) or (only_bump and _is_used(bumped[0], outline))
    is_cause = is_cause and all(before[name].path.endswith(_MANIFESTS) for name in removed or bumped)
    if not (sure or is_cause) and (outline.area != "settings" or 2 * declaring < outline.size):
        return
    if is_cause and removed and not sure:
        gone = outline.code(removed[0])
        yield Subject(f"replace {gone} with {outline.code(added[0])}" if added else f"remove {gone} dependency")
    elif len(added) == len(removed) == 1 and not bumped:
        yield Subject(f"add {outline.code(added[0])} and remove {outline.code(removed[0])}", sure)
    elif only_bump:
        yield Subject(_bump(outline.code(bumped[0]), before[bumped[0]].range, after[bumped[0]].range), sure)
        yield Subject(f"update {outline.code(bumped[0])}", sure)
    elif bumped:
        owners = {name.rpartition("/")[0] for name in bumped}
        if len(owners) == 1 and re.match(r"@|.*/", owner := owners.pop()):
            yield Subject(f"update {owner} dependencies", sure and not removed)
        if len(bumped) <= _MAX_NAMED:
            distinct = {name.lower(): name for name in bumped}.values()
            yield Subject(f"update {listed(map(outline.code, distinct))}", sure and not (added or removed))
        yield Subject(f"update {_noun([after[name] for name in bumped], plural=True)}", sure)
    elif bool(added) != bool(removed):
        verb, names, found = ("add", added, after) if added else ("remove", removed, before)
        noun = _noun([found[name] for name in names], plural=len(names) > 1)
        if len(names) <= _MAX_NAMED:
            yield Subject(f"{verb} {listed(map(outline.code, names))} {noun}", sure)
        yield Subject(f"{verb} {len(names)} {noun}", sure)


def _is_used(name: str, outline: Outline) -> bool:
    """Whether the few other edits are to code that names the dependency."""
    code = "\n".join(file.hunks for file in outline.files if file.role == "source")
    return outline.size <= _MAX_FOLLOWING_LINES and set(words(name)) <= set(words(code))


def _declared(edits: list[Edit], side: str) -> dict[str, _Dependency]:
    """One that is declared with several versions is taken to have none."""
    found: dict[str, _Dependency] = {}
    for name, item in filter(None, (_declaration(line, edit) for edit in edits for line in getattr(edit, side))):
        found[name] = item if found.get(name, item).range == item.range else item._replace(range="")
    return found


def _declaration(line: str, edit: Edit) -> tuple[str, _Dependency] | None:
    text, path = line.strip(), edit.file.path
    is_program = edit.form == "code" and edit.file.role != "build" and not ("Dockerfile" in path or ".bazel" in path)
    if is_program or not text or COMMENT.match(text):
        return None
    if (tool := _VERSION_FILES.get(path.rpartition("/")[2])) and re.fullmatch(_RANGE, text):
        return tool, _Dependency(text, text, path)
    for pattern in (
        pattern for files, patterns in _DECLARATIONS.items() if re.search(files, path) for pattern in patterns
    ):
        if found := re.match(pattern, text):
            return found["name"], _Dependency(found.groupdict().get("range") or "", text, path)
    for version_line, owner_line in _NAMED_ABOVE.items():
        if (
            (version := re.match(version_line, text))
            and edit.above
            and (owner := re.search(owner_line, edit.above[-1]))
        ):
            return owner[1], _Dependency(version[1], text, path)
    return None


def _differs(old: _Dependency, new: _Dependency) -> bool:
    """An action that is pinned to a commit can change while the version in its comment stays."""
    if (old.range or new.range) and "uses:" not in new.line:
        return old.range != new.range
    before, after = (item.line.partition(" #")[0].strip("- ,") for item in (old, new))
    return before != after


def _bump(name: str, old: str, new: str) -> str:
    if new in ("", old):
        return f"update {name}"
    if "<" in old and "<" not in new and _numbers(old) == _numbers(new):
        return f"remove the upper bound of {name}"
    if limit := re.search(r"< *(\d[\w.]*)", new):
        if "<" not in old:
            return f"restrict {name} to below {limit[1]}"
        if _numbers(old) == _numbers(new):
            return f"change the upper bound of {name} to {limit[1]}"
    if not re.fullmatch(r"[\^~>=]* *[^\s,]+", new) or (_numbers(old) == _numbers(new) and "-" not in old + new):
        return f"require {name} {new}"
    version = new.lstrip("^~>= ")
    return f"{'downgrade' if _numbers(new) < _numbers(old)[: len(_numbers(new))] else 'update'} {name} to {version}"


def _numbers(version: str) -> list[int]:
    found = re.search(r"\d+(?:\.\d+)*", version)
    return list(map(int, found[0].split("."))) if found else []


def _noun(found: list[_Dependency], plural: bool) -> str:
    if all("uses:" in dependency.line for dependency in found):
        return "GitHub Actions" if plural else "action"
    if all("pre-commit" in dependency.path for dependency in found):
        return "pre-commit hooks" if plural else "hook"
    return "dependencies" if plural else "dependency"
