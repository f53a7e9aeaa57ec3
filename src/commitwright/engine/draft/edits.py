"""Subjects from small rewrites: versions, links, spelling, and replaced names."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from commitwright.changes import facts
from commitwright.engine.draft.analysis import IDENTIFIER, ChangeAnalysis, Proposal
from commitwright.engine.draft.quoting import quotable

_MAX_FILES = 6
_MAX_RENAMES = 2
_MIN_RENAME_CHARS = 6
"""For the old and the new name together."""
_MAX_PACKAGES = 3
_MIN_PACKAGES_FOR_SUMMARY = 3
_MIN_TYPO_SIMILARITY = 0.75


def propose(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    yield from _versions(analysis)
    files = analysis.primary_files[:_MAX_FILES]
    swaps = [(tuple(old), tuple(new), file) for file in files for old, new in facts.replacements(file)]
    if not swaps:
        return
    # A subject about one kind of edit is offered only if the change holds no other.
    only_swaps = (
        analysis.fully_read
        and len(files) == len(analysis.primary_files)
        and all(len(file.added) == len(file.removed) for file in files)
    )
    where = (
        f"{analysis.main_topic} docs"
        if analysis.main.role == "docs" and analysis.main_topic.lower() != "readme"
        else analysis.main_topic
    )
    plural = "s" * (len({swap[:2] for swap in swaps}) > 1)
    prose = analysis.main.role in ("docs", "changelog") or all(facts.comments(file.added) for file in files)
    if only_swaps and all(
        old and new and old[0].startswith("http") and new[0].startswith("http") for old, new, _ in swaps
    ):
        yield Proposal(f"update link{plural}", "links")
        yield Proposal(f"update link{plural} in {where}", "links")
    elif only_swaps and prose and all(_is_respelling(old, new) for old, new, _ in swaps):
        yield Proposal(f"fix typo{plural}", "typo")
        yield Proposal(f"fix typo{plural} in {where}", "typo")
    elif only_swaps and analysis.main.role == "docs":
        yield Proposal(f"update wording in {where}", "wording")
    names = Counter(
        (old[0], new[0])
        for old, new, _ in swaps
        if len(old) == len(new) == 1
        and IDENTIFIER.fullmatch(old[0])
        and IDENTIFIER.fullmatch(new[0])
        and len(old[0] + new[0]) >= _MIN_RENAME_CHARS
        and quotable(analysis, f"{old[0]} {new[0]}")
    )
    for (before, after), _ in names.most_common(_MAX_RENAMES):
        if after in analysis.new_definitions and before in analysis.only_removed(
            facts.definitions, analysis.primary_files
        ):
            yield Proposal(f"rename {analysis.format_name(before)} to {analysis.format_name(after)}", "renamed")
        else:
            yield Proposal(f"use {analysis.format_name(after)} instead of {analysis.format_name(before)}", "replaced")


def _versions(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    files = analysis.with_role("build", "ci", "config") + [
        file for file in analysis.with_role("source") if "version" in file.hunks.lower()
    ]
    before = facts.versions(line for file in files for line in file.removed)
    after = facts.versions(line for file in files for line in file.added)
    changed = {name: version for name, version in after.items() if before.get(name, version) != version}
    declared = " ".join(line for file in files if file.role in ("build", "ci") for line in file.added)
    packages = {
        name: version for name, version in changed.items() if name in declared and name.strip("_").lower() != "version"
    }
    for name, version in changed.items():
        if name.strip("_").lower() == "version":
            yield Proposal(f"set version to {version}", "own version")
    for name, version in list(packages.items())[:_MAX_PACKAGES]:
        yield Proposal(f"update {name} to {version}", "version")
    if len(packages) >= _MIN_PACKAGES_FOR_SUMMARY and analysis.with_role("build"):
        yield Proposal("update dependencies", "versions")


def _is_respelling(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    before, after = "".join(old), "".join(new)
    return (
        before.isalpha()
        and after.isalpha()
        and SequenceMatcher(None, before.lower(), after.lower()).ratio() >= _MIN_TYPO_SIMILARITY
    )
