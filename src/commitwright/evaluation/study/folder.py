"""Where a study's files are. Ratings and judgements are only ever added."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.study import results
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.judge import Judgement
from commitwright.evaluation.study.ratings import Ratings, name_key
from commitwright.evaluation.study.submissions import Receipts, SubmissionLog

_STUDIES = Path("studies")
_RECEIPTS = "receipts.json"
_SERIAL_DIGITS = 4
_MAX_SLUG_CHARS = 40
_MAX_NAME_CHARS = 60


@dataclass(frozen=True)
class StudyFolder:
    path: Path

    @cached_property
    def study(self) -> Study:
        if not (self.path / "study.json").is_file():
            known = ", ".join(sorted(path.parent.name for path in _STUDIES.glob("*/study.json")))
            advice = f"choose from {known}" if known else "run this where you ran `commitwright study create`"
            raise CommitwrightError(f"there is no study {self.path}; {advice}")
        return documents.read(self.path / "study.json", Study, "a study")

    @property
    def results_path(self) -> Path:
        """The analysis is outside the study's folder, so that git can track it."""
        return results.FOLDER / f"{self.path.name}.json"

    def create(self, study: Study) -> None:
        if taken := [path for path in (self.path, self.results_path) if path.exists()]:
            raise CommitwrightError(f"{taken[0]} exists, and a study is never overwritten: choose another name")
        disk.write(self.path / "study.json", documents.as_json(study))
        disk.write(self.path / ".gitignore", "# The diffs, and the key to the letters, stay out of git.\n*\n")

    def ratings(self) -> dict[str, Ratings]:
        """Each rater's newest ratings, by `name_key`."""
        return {name_key(found.rater): found for found in self._read_all("ratings", Ratings)}

    def submission_log(self) -> SubmissionLog:
        path = self.path / _RECEIPTS
        receipts = documents.read(path, Receipts, "a study's receipts").receipts if path.exists() else []
        return SubmissionLog(self._read_all("ratings", Ratings), receipts)

    def save_receipts(self, log: SubmissionLog) -> None:
        disk.write(self.path / _RECEIPTS, documents.as_json(Receipts(log.receipts)))

    def judgements(self) -> dict[str, Judgement]:
        """Each model's newest judgement."""
        return {found.model: found for found in self._read_all("model-labelled", Judgement)}

    def save_ratings(self, ratings: Ratings) -> Path:
        return self._append("ratings", ratings.rater, ratings)

    def save_judgement(self, judgement: Judgement) -> str:
        """Returns a summary for the user. A judgement equal to the model's newest is not saved again."""
        if self.judgements().get(judgement.model) != judgement:
            self._append("model-labelled", judgement.model.partition(" at ")[0], judgement)
        kept = f"Kept {len(judgement.answers)} model-labelled answers; {judgement.unreadable} could not be read."
        return f"{kept}\nThen: commitwright study analyse {self.path.name}"

    def _read_all(self, kind: str, shape: type[Any]) -> list[Any]:
        stored = []
        for path in sorted((self.path / kind).glob("*.json")):
            if not re.match(rf"\d{{{_SERIAL_DIGITS}}}-", path.name):
                raise CommitwrightError(f"{path} has not been checked: move it out, and give it to `study add`")
            stored.append(documents.read(path, shape, f"a file of {kind}"))
            if stored[-1].study != self.study.id:
                raise CommitwrightError(f"{path} belongs to another study")
        return stored

    def _append(self, kind: str, name: str, document: Any) -> Path:
        folder = self.path / kind
        folder.mkdir(exist_ok=True)
        numbered = folder.glob("[0-9]" * _SERIAL_DIGITS + "-*.json")
        number = 1 + max((int(path.name[:_SERIAL_DIGITS]) for path in numbered), default=0)
        slug = re.sub(r"\W+", "-", name.lower()).strip("-")[-_MAX_SLUG_CHARS:]
        path = folder / f"{number:0{_SERIAL_DIGITS}}-{slug}.json"
        with path.open("x", encoding="utf-8") as file:
            file.write(documents.as_json(document))
        return path


def study_folder(name: str) -> StudyFolder:
    """Takes NAME, or studies/NAME as a shell completes it."""
    bare = Path(name).name
    if (
        Path(name).parent not in (Path(), _STUDIES)
        or len(bare) > _MAX_NAME_CHARS
        or not re.fullmatch(r"\w[\w-]*", bare)
    ):
        raise CommitwrightError(f"a study's name has up to {_MAX_NAME_CHARS} letters, digits, - and _, unlike {name!r}")
    return StudyFolder(_STUDIES / bare)
