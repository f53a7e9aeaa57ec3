"""Subjects of earlier commits that are true of this change too."""

from collections.abc import Iterator

from commitwright.changes.grounding import ungrounded
from commitwright.changes.words import words
from commitwright.conventions.verbs import verb_of
from commitwright.systems.draft.view import Proposal, View

_FILLERS = frozenset(("the", "an", "to", "in", "for", "of", "on", "and", "with", "from", "into", "some"))
_NEUTRAL = ("update", "adjust", "change", "tweak")


def propose(view: View) -> Iterator[Proposal]:
    for precedent in (*view.context.similar, *view.context.same_files):
        subject = view.context.style.subject_of(precedent.message)
        if holds(subject, view):
            yield Proposal(subject, "precedent")


def holds(subject: str, view: View) -> bool:
    """Whether the change shows everything that the subject names, on the side that its verb implies."""
    first, _, rest = subject.partition(" ")
    verb = (verb_of(first) or ("",))[0]
    grown, shrunk = (" ".join(names) for names in view.edited_names)
    paths = {
        status: " ".join(file.path for file in view.change if file.status == status) for status in ("added", "deleted")
    }
    if verb in _NEUTRAL:
        shown = " ".join([grown, shrunk, *(f"{file.path} {file.role}" for file in view.core)])
    elif verb in ("add", "use"):
        shown = " ".join([*view.defined, *view.headings, paths["added"]])
    elif verb in ("remove", "drop", "delete"):
        shown = paths["deleted"]
    else:
        return False
    said = {word.removesuffix("s") for word in words(rest) if word not in _FILLERS}
    numbers = [part for part in rest.split() if any(map(str.isdigit, part))]
    added = "\n".join(line for file in view.files for line in file.added)
    return (
        bool(said)
        and said <= {word.removesuffix("s") for word in words(shown)}
        and all(number.strip("v`") in added for number in numbers)
        and not ungrounded(subject, view.evidence)
    )
