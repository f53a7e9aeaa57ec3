"""Imports the files that raters send back. If any has a problem, none is imported and all problems are listed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.study import curation
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.folder import StudyFolder
from commitwright.evaluation.study.ratings import (
    MAX_NAME_CHARS,
    MAX_QUOTED_CHARS,
    Ratings,
    Row,
    SavedRatings,
    check,
    name_key,
)
from commitwright.evaluation.study.sheet import MAX_MEGABYTES, read_sheet
from commitwright.evaluation.study.submissions import Receipt, SubmissionLog
from commitwright.store import fingerprint

MAX_RATERS = 100

_DIRECTION_CONTROLS = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
_MAX_LINES_PER_RATER = 50
_HASH_CHARS = 16
_TOO_MANY = f"a study may have {MAX_RATERS} raters at most"


@dataclass(frozen=True)
class ImportOptions:
    rater: str = ""
    """Replaces the name in a file that has one rater."""
    arbiter: bool = False
    partial: bool = False
    revise: bool = False
    restore: bool = False
    """Makes a file the rater's current one even if it is older than that."""


@dataclass(frozen=True)
class _Submission:
    """One rater's checked ratings from one file."""

    path: Path
    ratings: Ratings
    receipt: Receipt
    rows_as_sent: list[Row]

    @property
    def place(self) -> str:
        return f"{self.path}: {self.ratings.rater}"

    def with_rater(self, rater: str) -> "_Submission":
        return replace(self, ratings=replace(self.ratings, rater=rater), receipt=replace(self.receipt, rater=rater))


def import_ratings(folder: StudyFolder, paths: Sequence[Path], options: ImportOptions) -> list[str]:
    """Returns lines that say what happened to each rater's ratings. The order of the files does not matter."""
    study, log = folder.study, folder.submission_log()
    submissions = [submission for path in paths for submission in _read(path, study, options)]
    names = {name_key(submission.receipt.name_in_file) for submission in submissions} - {""}
    if options.rater and len(names) > 1:
        raise CommitwrightError("these files have several raters, so --rater cannot name them: add one at a time")
    if options.restore and len(paths) > 1:
        raise CommitwrightError("--restore takes one file: the one that should count")
    if len(names) > MAX_RATERS:
        raise CommitwrightError(_TOO_MANY)

    def priority(submission: _Submission) -> tuple[bool, bool, float]:
        """Raters go before the arbiter, whose items they decide. Known files go first, to help identify new ones."""
        is_known = any(log.has(rater, submission.ratings) for rater in log.possible_raters(submission.receipt))
        return submission.ratings.arbiter, not is_known, -(submission.receipt.saved or 0)

    importer = _Importer(study, log, options, single_file=len(paths) == 1)
    for submission in sorted(submissions, key=priority):
        importer.add(submission)
    if len(log.current) > MAX_RATERS:
        raise CommitwrightError(_TOO_MANY)
    if problems := importer.problems or ([] if importer.new else importer.gaps_in_stored):
        advice = ["To take ratings that have gaps, add --partial."] * (importer.incomplete or not importer.problems)
        raise CommitwrightError("\n".join(["nothing was added:", *problems, *advice]))
    saved = [f"{new.ratings.rater}: kept as {folder.save_ratings(new.ratings)}" for new in importer.new.values()]
    folder.save_receipts(log)
    return importer.notes + saved


@dataclass
class _Importer:
    """Checks submissions and adds the accepted ones to the log in memory. It writes no file."""

    study: Study
    log: SubmissionLog
    options: ImportOptions
    single_file: bool
    """Whether the user named just one file."""
    new: dict[str, _Submission] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    gaps_in_stored: list[str] = field(default_factory=list)
    """Gaps in ratings that were imported earlier. They do not block other files."""
    incomplete: bool = False

    def add(self, submission: _Submission) -> None:
        try:
            submission = self._identified(submission)
        except CommitwrightError as error:
            self.problems.append(f"{submission.path}: {error}")
            return
        ratings, place, key = submission.ratings, submission.place, name_key(submission.ratings.rater)
        current = self.log.current
        checked = check(self.study, submission.rows_as_sent, curation.items_for(self.study, ratings, current))
        refused_gaps = checked.gaps * (not self.options.partial)
        if checked.errors:
            self.problems += _report_lines(place, checked.errors + refused_gaps)
        elif not ratings.ratings:
            self.problems.append(f"{place} has rated nothing")
        elif key in current and current[key].ratings == ratings.ratings:
            self.log.record(submission.receipt)
            self.notes.append(f"{place}: these ratings are in already")
            self.gaps_in_stored += _report_lines(place, refused_gaps)
        elif self._is_older(submission) and not self.options.restore:
            if self.log.has(key, ratings):
                self.log.record(submission.receipt)
            self.notes.append(f"{place}: left out, since newer ratings count; to go back to these, use --restore")
        elif refused_gaps:
            self.problems += _report_lines(place, refused_gaps)
            self.incomplete = True
        elif key in current and (problem := self._revision_error(submission, current[key])):
            self.problems.append(f"{place} {problem}")
        else:
            self.new[key] = submission
            self.log.stored.append(ratings)
            self.log.record(submission.receipt)
            self.notes += _report_lines(place, checked.gaps)

    def _identified(self, submission: _Submission) -> _Submission:
        receipt, ratings, revising = submission.receipt, submission.ratings, self.options.revise or self.options.restore
        if self.options.rater:
            self.log.check_not_another_rater(receipt, ratings, revising)
        else:
            submission = submission.with_rater(self.log.identify(receipt, ratings, revising and self.single_file))
        _check_name(submission.ratings.rater)
        versions = self.log.versions(submission.ratings.rater)
        # A sheet that was once added with --arbiter does not say so itself.
        if any(version.arbiter and version.ratings == ratings.ratings for version in versions):
            return replace(submission, ratings=replace(submission.ratings, arbiter=True))
        return submission

    def _is_older(self, submission: _Submission) -> bool:
        """True only if that is certain: it was saved before another of the rater's files, or has been replaced."""
        rater, saved = submission.ratings.rater, submission.receipt.saved
        times = [receipt.saved for receipt in self.log.receipts_of(rater) if receipt.saved]
        was_replaced = self.log.has(rater, submission.ratings)
        if saved and times:
            return saved <= max(times) if was_replaced else saved < max(times)
        return was_replaced

    def _revision_error(self, submission: _Submission, current: Ratings) -> str:
        if other := self.new.get(name_key(current.rater)):
            return f"has other ratings in {other.path}: add one of the two"
        if self.options.restore:
            return ""
        if not self.options.revise:
            return "has other ratings in already: with --revise these count, and both files are kept"
        digest = current.digest
        receipts = [receipt for receipt in self.log.receipts_of(current.rater) if receipt.digest == digest]
        if submission.receipt.saved and any(receipt.saved for receipt in receipts):
            return ""
        # Copying changes a file's time, so an earlier time is only a reason to ask the user.
        predates = receipts and submission.receipt.modified < min(receipt.modified for receipt in receipts)
        if predates or submission.ratings.is_part_of(current):
            return "has ratings in already that seem newer: leave this file out, or add it alone with --restore"
        return ""


def _read(path: Path, study: Study, options: ImportOptions) -> list[_Submission]:
    saved, browser = None, ""
    if path.suffix.lower() == ".json":
        from_page = documents.read(path, SavedRatings, "a rater's ratings file", MAX_MEGABYTES)
        saved, browser = from_page.saved.timestamp() if from_page.saved else None, from_page.browser
        found: Sequence[Ratings] = [from_page]
    else:
        found = read_sheet(path, study)
    if found[0].study != study.id:
        raise CommitwrightError(
            f"{path} belongs to another study: {found[0].study[:MAX_QUOTED_CHARS]!r}, where this is {study.id!r}"
        )
    if options.rater and len(found) > 1:
        raise CommitwrightError(f"{path} has several raters, so --rater cannot name them: fill in the column rater")
    submissions = []
    for sent in found:
        name_in_file = _tidied(sent.rater)
        rater = _tidied(options.rater) or name_in_file
        ratings = Ratings(
            documents.FORMAT, study.id, rater, check(study, sent.ratings, ()).rows, sent.arbiter or options.arbiter
        )
        file = fingerprint(str(path.resolve()))[:_HASH_CHARS]
        receipt = Receipt(rater, name_in_file, ratings.digest, file, path.stat().st_mtime, saved, browser)
        submissions.append(_Submission(path, ratings, receipt, sent.ratings))
    return submissions


def _tidied(name: str) -> str:
    """Address books wrap a name in controls of the writing direction, which would also turn the text after it."""
    return " ".join(_DIRECTION_CONTROLS.sub("", name).split())


def _check_name(name: str) -> None:
    """Joiners are a part of Persian and Indic spelling, and a rare letter may be newer than Python's tables."""
    if "\ufffd" in name:
        raise CommitwrightError("the rater's name is not UTF-8 text: save it as CSV UTF-8, or add --rater")
    has_controls = any(unicodedata.category(char) in ("Cc", "Cs") for char in name)
    if has_controls or len(name) > MAX_NAME_CHARS or not name_key(name).strip():
        raise CommitwrightError(f"a rater's name has 1 to {MAX_NAME_CHARS} visible characters: add --rater")


def _report_lines(place: str, lines: Sequence[str]) -> list[str]:
    more = [f"{place}: and {len(lines) - _MAX_LINES_PER_RATER} more"] * (len(lines) > _MAX_LINES_PER_RATER)
    return [f"{place}, {line}" for line in lines[:_MAX_LINES_PER_RATER]] + more
