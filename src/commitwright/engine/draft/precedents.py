"""Proposes the subjects of earlier commits that also describe this change."""

from collections.abc import Iterator

from commitwright.changes.grounding import ungrounded
from commitwright.changes.words import words
from commitwright.conventions.verbs import verb_of
from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal

_STOP_WORDS = frozenset(("the", "an", "to", "in", "for", "of", "on", "and", "with", "from", "into", "some"))
_NEUTRAL_VERBS = ("update", "adjust", "change", "tweak")


def propose(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    for precedent in (*analysis.context.similar, *analysis.context.same_files):
        subject = analysis.context.style.subject_of(precedent.message)
        if holds(subject, analysis):
            yield Proposal(subject, "precedent")


def holds(subject: str, analysis: ChangeAnalysis) -> bool:
    """Whether all that the subject names is added, removed or edited by the change, as its verb claims."""
    first, _, rest = subject.partition(" ")
    verb = (verb_of(first) or ("",))[0]
    grown, shrunk = (" ".join(names) for names in analysis.edited_names)
    paths = {
        status: " ".join(file.path for file in analysis.change if file.status == status)
        for status in ("added", "deleted")
    }
    if verb in _NEUTRAL_VERBS:
        shown = " ".join([grown, shrunk, *(f"{file.path} {file.role}" for file in analysis.primary_files)])
    elif verb in ("add", "use"):
        shown = " ".join([*analysis.new_definitions, *analysis.headings, paths["added"]])
    elif verb in ("remove", "drop", "delete"):
        shown = paths["deleted"]
    else:
        return False
    named = {word.removesuffix("s") for word in words(rest) if word not in _STOP_WORDS}
    numbers = [part for part in rest.split() if any(map(str.isdigit, part))]
    added = "\n".join(line for file in analysis.files for line in file.added)
    return (
        bool(named)
        and named <= {word.removesuffix("s") for word in words(shown)}
        and all(number.strip("v`") in added for number in numbers)
        and not ungrounded(subject, analysis.evidence)
    )
