"""Takes in the files that raters send back: all of them, or none and the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from commitwright import documents
from commitwright.errors import CommitwrightError
from commitwright.study import curation
from commitwright.study.design import Study
from commitwright.study.folder import Folder
from commitwright.study.ratings import Ratings, check
from commitwright.study.sheet import MAX_MEGABYTES, read_sheet

MAX_RATERS = 100

_MAX_NAME_CHARS = 60
_LINES_A_RATER = 50


@dataclass(frozen=True)
class Terms:
    rater: str = ""
    """Stands for the name in a file that has one rater."""
    arbiter: bool = False
    partial: bool = False
    revise: bool = False


def take_in(folder: Folder, paths: Sequence[Path], terms: Terms) -> list[str]:
    """Says what became of each rater's ratings."""
    study, stored = folder.study, folder.ratings()
    arrived = [(path, ratings) for path in paths for ratings in _read(path, study, terms)]
    if len(stored.keys() | {ratings.rater.casefold() for _, ratings in arrived}) > MAX_RATERS:
        raise CommitwrightError(f"a study may have {MAX_RATERS} raters at most")
    new: dict[str, Ratings] = {}
    problems, notes, incomplete = [], [], False
    for path, ratings in sorted(arrived, key=lambda pair: pair[1].arbiter):
        key, place = ratings.rater.casefold(), f"{path}: {ratings.rater}"
        checked = check(study, ratings.ratings, curation.items_for(study, ratings, stored | new))
        ratings = replace(ratings, ratings=checked.rows)
        if not checked.rows and not checked.faults:
            problems.append(f"{place} has rated nothing")
        elif checked.faults or (checked.gaps and not terms.partial):
            problems += _listed(place, checked.faults + checked.gaps * (not terms.partial))
            incomplete |= not checked.faults
        elif key in stored | new and (stored | new)[key].ratings == ratings.ratings:
            notes.append(f"{place}: these ratings are in already")
        elif key in new:
            problems.append(f"{place} has other ratings in an earlier file: add one of the two")
        elif key in stored and not terms.revise:
            problems.append(f"{place} has other ratings in already: with --revise these count, and both files are kept")
        else:
            new[key] = ratings
            notes += _listed(place, checked.gaps)
    if problems:
        advice = ["To take ratings that have gaps, add --partial."] * incomplete
        raise CommitwrightError("\n".join(["nothing was added:", *problems, *advice]))
    return notes + [f"{ratings.rater}: kept as {folder.keep_ratings(ratings)}" for ratings in new.values()]


def _read(path: Path, study: Study, terms: Terms) -> list[Ratings]:
    if path.suffix.lower() == ".json":
        found = [documents.read(path, Ratings, "a rater's ratings file", MAX_MEGABYTES)]
    else:
        found = read_sheet(path, study)
    if found[0].study != study.id:
        raise CommitwrightError(f"{path} belongs to another study: {found[0].study[:40]!r}, where this is {study.id!r}")
    if terms.rater and len(found) > 1:
        raise CommitwrightError(f"{path} has several raters, so --rater cannot name them: fill in the column rater")
    return [
        replace(ratings, rater=_name(path, terms.rater or ratings.rater), arbiter=ratings.arbiter or terms.arbiter)
        for ratings in found
    ]


def _name(path: Path, given: str) -> str:
    if not (name := " ".join(given.split())):
        raise CommitwrightError(
            f"{path} does not start with its rater's name: fill in the column rater, or add --rater"
        )
    if "\ufffd" in name:
        raise CommitwrightError(f"{path}: the rater's name is not UTF-8 text: save it as CSV UTF-8, or add --rater")
    if len(name) > _MAX_NAME_CHARS or not name.isprintable():
        raise CommitwrightError(f"{path}: a rater's name has up to {_MAX_NAME_CHARS} visible characters: add --rater")
    return name


def _listed(place: str, lines: Sequence[str]) -> list[str]:
    more = [f"{place}: and {len(lines) - _LINES_A_RATER} more"] * (len(lines) > _LINES_A_RATER)
    return [f"{place}, {line}" for line in lines[:_LINES_A_RATER]] + more
