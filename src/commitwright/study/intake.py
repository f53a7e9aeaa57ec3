"""Takes in the files that raters send back: all of them, or none and the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from commitwright import documents
from commitwright.errors import CommitwrightError
from commitwright.store import fingerprint
from commitwright.study import curation
from commitwright.study.design import Study
from commitwright.study.folder import Folder
from commitwright.study.ratings import Ratings, Row, Saved, check, name_key
from commitwright.study.register import Receipt, Register
from commitwright.study.sheet import MAX_MEGABYTES, read_sheet

MAX_RATERS = 100

_MAX_NAME_CHARS = 60
_LINES_A_RATER = 50
_TOO_MANY = f"a study may have {MAX_RATERS} raters at most"


@dataclass(frozen=True)
class Terms:
    rater: str = ""
    """Stands for the name in a file that has one rater."""
    arbiter: bool = False
    partial: bool = False
    revise: bool = False
    restore: bool = False
    """Lets a file count even if it is older than the one that does."""


@dataclass(frozen=True)
class _Arrival:
    """One rater's checked ratings from one file."""

    path: Path
    ratings: Ratings
    receipt: Receipt
    rows_as_sent: list[Row]

    @property
    def place(self) -> str:
        return f"{self.path}: {self.ratings.rater}"

    def of(self, rater: str) -> "_Arrival":
        return replace(self, ratings=replace(self.ratings, rater=rater), receipt=replace(self.receipt, rater=rater))


def take_in(folder: Folder, paths: Sequence[Path], terms: Terms) -> list[str]:
    """Says what became of each rater's ratings. The order of the files makes no difference to what counts."""
    study, register = folder.study, folder.register()
    arrivals = [arrival for path in paths for arrival in _read(path, study, terms)]
    names = {name_key(arrival.receipt.name_in_file) for arrival in arrivals} - {""}
    if terms.rater and len(names) > 1:
        raise CommitwrightError("these files have several raters, so --rater cannot name them: add one at a time")
    if terms.restore and len(paths) > 1:
        raise CommitwrightError("--restore takes one file: the one that should count")
    if len(names) > MAX_RATERS:
        raise CommitwrightError(_TOO_MANY)

    def turn(arrival: _Arrival) -> tuple[bool, bool, float]:
        """The raters decide what the arbiter has to rate, and files that are in already tell about the others."""
        is_known = any(register.has(rater, arrival.ratings) for rater in register.senders(arrival.receipt))
        return arrival.ratings.arbiter, not is_known, -(arrival.receipt.saved or 0)

    intake = _Intake(study, register, terms, alone=len(paths) == 1)
    for arrival in sorted(arrivals, key=turn):
        intake.take(arrival)
    if len(register.counting) > MAX_RATERS:
        raise CommitwrightError(_TOO_MANY)
    if problems := intake.problems or ([] if intake.new else intake.old_gaps):
        advice = ["To take ratings that have gaps, add --partial."] * (intake.incomplete or not intake.problems)
        raise CommitwrightError("\n".join(["nothing was added:", *problems, *advice]))
    kept = [f"{new.ratings.rater}: kept as {folder.keep_ratings(new.ratings)}" for new in intake.new.values()]
    folder.keep_receipts(register)
    return intake.notes + kept


@dataclass
class _Intake:
    """Enters what it takes in the register, and writes nothing."""

    study: Study
    register: Register
    terms: Terms
    alone: bool
    """Whether the user named just one file."""
    new: dict[str, _Arrival] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    old_gaps: list[str] = field(default_factory=list)
    """Of ratings that are in already. They hold up no other file."""
    incomplete: bool = False

    def take(self, arrival: _Arrival) -> None:
        try:
            arrival = self._identified(arrival)
        except CommitwrightError as error:
            self.problems.append(f"{arrival.path}: {error}")
            return
        ratings, place, key = arrival.ratings, arrival.place, name_key(arrival.ratings.rater)
        counting = self.register.counting
        checked = check(self.study, arrival.rows_as_sent, curation.items_for(self.study, ratings, counting))
        refused_gaps = checked.gaps * (not self.terms.partial)
        if checked.faults:
            self.problems += _listed(place, checked.faults + refused_gaps)
        elif not ratings.ratings:
            self.problems.append(f"{place} has rated nothing")
        elif key in counting and counting[key].ratings == ratings.ratings:
            self.register.note(arrival.receipt)
            self.notes.append(f"{place}: these ratings are in already")
            self.old_gaps += _listed(place, refused_gaps)
        elif self._is_older(arrival) and not self.terms.restore:
            if self.register.has(key, ratings):
                self.register.note(arrival.receipt)
            self.notes.append(f"{place}: left out, since newer ratings count; to go back to these, use --restore")
        elif refused_gaps:
            self.problems += _listed(place, refused_gaps)
            self.incomplete = True
        elif key in counting and (objection := self._objection_to_revision(arrival, counting[key])):
            self.problems.append(f"{place} {objection}")
        else:
            self.new[key] = arrival
            self.register.kept.append(ratings)
            self.register.note(arrival.receipt)
            self.notes += _listed(place, checked.gaps)

    def _identified(self, arrival: _Arrival) -> _Arrival:
        receipt, ratings, revising = arrival.receipt, arrival.ratings, self.terms.revise or self.terms.restore
        if self.terms.rater:
            self.register.check_is_nobody_else(receipt, ratings, revising)
        else:
            arrival = arrival.of(self.register.identify(receipt, ratings, revising and self.alone))
        _check_name(arrival.ratings.rater)
        versions = self.register.versions(arrival.ratings.rater)
        # A sheet that was once added with --arbiter does not say so itself.
        if any(version.arbiter and version.ratings == ratings.ratings for version in versions):
            return replace(arrival, ratings=replace(arrival.ratings, arbiter=True))
        return arrival

    def _is_older(self, arrival: _Arrival) -> bool:
        """For certain: it was saved before another of the rater's files, or it has been replaced once."""
        rater, saved = arrival.ratings.rater, arrival.receipt.saved
        times = [receipt.saved for receipt in self.register.receipts_of(rater) if receipt.saved]
        was_replaced = self.register.has(rater, arrival.ratings)
        if saved and times:
            return saved <= max(times) if was_replaced else saved < max(times)
        return was_replaced

    def _objection_to_revision(self, arrival: _Arrival, current: Ratings) -> str:
        if other := self.new.get(name_key(current.rater)):
            return f"has other ratings in {other.path}: add one of the two"
        if self.terms.restore:
            return ""
        if not self.terms.revise:
            return "has other ratings in already: with --revise these count, and both files are kept"
        digest = current.digest
        receipts = [receipt for receipt in self.register.receipts_of(current.rater) if receipt.digest == digest]
        if arrival.receipt.saved and any(receipt.saved for receipt in receipts):
            return ""
        # Copying changes a file's time, so that is reason to ask, but not to decide.
        predates = receipts and arrival.receipt.modified < min(receipt.modified for receipt in receipts)
        if predates or arrival.ratings.is_part_of(current):
            return "has ratings in already that seem newer: leave this file out, or add it alone with --restore"
        return ""


def _read(path: Path, study: Study, terms: Terms) -> list[_Arrival]:
    saved, browser = None, ""
    if path.suffix.lower() == ".json":
        from_page = documents.read(path, Saved, "a rater's ratings file", MAX_MEGABYTES)
        saved, browser = from_page.saved.timestamp() if from_page.saved else None, from_page.browser
        found: Sequence[Ratings] = [from_page]
    else:
        found = read_sheet(path, study)
    if found[0].study != study.id:
        raise CommitwrightError(f"{path} belongs to another study: {found[0].study[:40]!r}, where this is {study.id!r}")
    if terms.rater and len(found) > 1:
        raise CommitwrightError(f"{path} has several raters, so --rater cannot name them: fill in the column rater")
    arrivals = []
    for sent in found:
        name_in_file = " ".join(sent.rater.split())
        rater = " ".join(terms.rater.split()) or name_in_file
        ratings = Ratings(1, study.id, rater, check(study, sent.ratings, ()).rows, sent.arbiter or terms.arbiter)
        file = fingerprint(str(path.resolve()))[:16]
        receipt = Receipt(rater, name_in_file, ratings.digest, file, path.stat().st_mtime, saved, browser)
        arrivals.append(_Arrival(path, ratings, receipt, sent.ratings))
    return arrivals


def _check_name(name: str) -> None:
    if "\ufffd" in name:
        raise CommitwrightError("the rater's name is not UTF-8 text: save it as CSV UTF-8, or add --rater")
    if not 0 < len(name) <= _MAX_NAME_CHARS or not name.isprintable():
        raise CommitwrightError(f"a rater's name has 1 to {_MAX_NAME_CHARS} visible characters: add --rater")


def _listed(place: str, lines: Sequence[str]) -> list[str]:
    more = [f"{place}: and {len(lines) - _LINES_A_RATER} more"] * (len(lines) > _LINES_A_RATER)
    return [f"{place}, {line}" for line in lines[:_LINES_A_RATER]] + more
