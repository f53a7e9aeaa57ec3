"""A log of the files that a study has received. It identifies a new file's rater, even one who was renamed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from commitwright.errors import CommitwrightError
from commitwright.evaluation.study.ratings import Ratings, name_key


@dataclass(frozen=True)
class Receipt:
    """Where one set of ratings came from."""

    rater: str
    """The name under which the ratings are stored."""
    name_in_file: str
    digest: str
    file: str
    """A hash of its path."""
    modified: float
    """The file's time, in seconds since 1970. A copy may have a later one."""
    saved: float | None
    """When the page saved it, if the file says so."""
    browser: str


@dataclass(frozen=True)
class Receipts:
    receipts: list[Receipt]
    format: Literal[1] = 1


class SubmissionLog:
    def __init__(self, stored: Sequence[Ratings], receipts: Iterable[Receipt]) -> None:
        self.stored = list(stored)
        # Ratings that were taken out of the folder are forgotten.
        present = {(name_key(ratings.rater), ratings.digest) for ratings in stored}
        self.receipts = [receipt for receipt in receipts if (name_key(receipt.rater), receipt.digest) in present]

    @property
    def current(self) -> dict[str, Ratings]:
        return {name_key(ratings.rater): ratings for ratings in self.stored}

    def versions(self, rater: str) -> list[Ratings]:
        """Every version of this rater's ratings. The last is the current one."""
        return [ratings for ratings in self.stored if _same(ratings.rater, rater)]

    def receipts_of(self, rater: str) -> list[Receipt]:
        return [receipt for receipt in self.receipts if _same(receipt.rater, rater)]

    def has(self, rater: str, ratings: Ratings) -> bool:
        return any(version.ratings == ratings.ratings for version in self.versions(rater))

    def record(self, receipt: Receipt) -> None:
        if receipt not in self.receipts:
            self.receipts.append(receipt)

    def possible_raters(self, receipt: Receipt) -> list[str]:
        """The raters who have sent a file under this name or, if it has none, this very file."""
        name, found = receipt.name_in_file, []
        for rater in (ratings.rater for ratings in self.current.values()):
            earlier = self.receipts_of(rater)
            if name:
                names = [other.name_in_file for other in earlier if other.name_in_file] or [rater]
                matches = any(_same(name, other) for other in names)
            else:
                matches = any(_is_same_file(receipt, other) for other in earlier)
            if matches:
                found.append(rater)
        return found

    def identify(self, receipt: Receipt, ratings: Ratings, any_browser: bool) -> str:
        """The rater of a file that came without --rater. Equal scores never show that two names are one person."""
        name, raters = receipt.name_in_file, self.possible_raters(receipt)
        if len(raters) > 1:
            by_browser = [rater for rater in raters if receipt.browser in self._browsers(rater)]
            by_answers = [rater for rater in raters if self.has(rater, ratings)][:1]
            if not (by_browser or by_answers):
                raise CommitwrightError(f"it may be from {' or '.join(raters)}: add it alone, and say who with --rater")
            return (by_browser or by_answers)[0]
        if raters:
            if self._is_from_another_browser(receipt, raters[0]) and not any_browser:
                raise CommitwrightError(
                    f"{raters[0]} has also sent ratings from another browser: add it alone, with --rater {raters[0]!r}"
                    " if this is the same person, and with another name if not"
                )
            return raters[0]
        if not name:
            raise CommitwrightError("it does not start with its rater's name: fill in the column rater, or add --rater")
        if not self.versions(name):
            self._check_not_stored_under_another_name(receipt, ratings)
        return name

    def check_not_another_rater(self, receipt: Receipt, ratings: Ratings, revising: bool) -> None:
        """--rater may tell two people of one name apart, but not make two raters of one person."""
        possible_raters = self.possible_raters(receipt)
        if any(_same(rater, receipt.rater) and self.has(rater, ratings) for rater in possible_raters):
            return
        is_new_name = not any(_same(rater, receipt.rater) for rater in possible_raters)
        for rater in possible_raters:
            if _same(rater, receipt.rater) or self._is_from_another_browser(receipt, rater):
                continue
            versions = self.versions(rater)
            if (
                receipt.browser in self._browsers(rater)
                or any(ratings.is_part_of(version) or version.is_part_of(ratings) for version in versions)
                or (is_new_name and (revising or ratings.arbiter != versions[-1].arbiter))
            ):
                raise CommitwrightError(
                    f"its rater is in already as {rater}, and cannot also be {receipt.rater}."
                    " If this is another person, put another name in the file"
                )

    def _check_not_stored_under_another_name(self, receipt: Receipt, ratings: Ratings) -> None:
        """Equal ratings with no record of the name in their file may be this person's. Only the user can tell."""
        for rater in (version.rater for version in self.stored if version.ratings == ratings.ratings):
            earlier = self.receipts_of(rater)
            if not earlier or any(not other.name_in_file and other.file == receipt.file for other in earlier):
                raise CommitwrightError(
                    f"it has exactly the ratings of {rater}, who may be the same person:"
                    f" add it alone, with --rater {rater!r} if so, and with --rater {receipt.name_in_file!r} if not"
                )

    def _browsers(self, rater: str) -> set[str]:
        return {receipt.browser for receipt in self.receipts_of(rater)} - {""}

    def _is_from_another_browser(self, receipt: Receipt, rater: str) -> bool:
        known = self._browsers(rater)
        return bool(receipt.browser and known and receipt.browser not in known)


def _is_same_file(one: Receipt, other: Receipt) -> bool:
    """Two people who agree send equal sheets, perhaps under one file name, so the time has to be equal too."""
    return (one.file, one.modified, one.digest) == (other.file, other.modified, other.digest)


def _same(name: str, other: str) -> bool:
    return name_key(name) == name_key(other)
