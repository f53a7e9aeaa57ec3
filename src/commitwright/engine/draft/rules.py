"""Tries the rules in order, from those that know the most about a change to those that know the least."""

from commitwright.changes.secrets import MASK
from commitwright.engine.draft import code, files, names, prose, settings, statements, versions
from commitwright.engine.draft.coverage import accounts_for
from commitwright.engine.draft.outline import Outline, Subject

_WHOLE_CHANGE = (prose.small_corrections, versions.release_notes)
_RULES = (
    versions.release,
    statements.changelog_entry,
    versions.runtimes,
    versions.dependencies,
    files.moved,
    files.new_folder,
    code.imports,
    code.reformatted,
    names.new_option,
    names.replaced,
    names.implemented,
    names.deprecated,
    statements.tested_behaviour,
    statements.tests_alone,
    statements.new_comment,
    names.definitions,
    files.added_or_removed,
    code.small_edit,
    settings.settings,
    prose.documents,
    code.edited_functions,
    files.any_change,
)


def subjects(outline: Outline) -> list[Subject]:
    """The best first. There is always one."""
    if fact := files.plain_fact(outline):
        return [fact]
    found = [subject for rule in _WHOLE_CHANGE for subject in rule(outline)]
    if of_comments := prose.comments_alone(outline):
        found += [*names.deprecated(outline), *of_comments]
    else:
        found += [subject for rule in _RULES for subject in rule(outline)]
    found = [one._replace(sure=one.sure and accounts_for(one, outline)) for one in found]
    ordered = sorted((subject for subject in found if MASK not in subject.text), key=lambda subject: not subject.sure)
    distinct: dict[str, Subject] = {}
    for subject in ordered:
        distinct.setdefault(subject.text, subject)
    return list(distinct.values()) or list(files.any_change(outline))
