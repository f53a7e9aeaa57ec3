"""Where a study's files are. Ratings and judgements are only ever added."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from commitwright import disk, documents
from commitwright.errors import CommitwrightError
from commitwright.study import findings
from commitwright.study.design import Study
from commitwright.study.judge import Judgement
from commitwright.study.ratings import Ratings, name_key
from commitwright.study.register import Receipts, Register

_STUDIES = Path("studies")
_RECEIPTS = "receipts.json"


@dataclass(frozen=True)
class Folder:
    path: Path

    @cached_property
    def study(self) -> Study:
        if not (self.path / "study.json").is_file():
            known = ", ".join(sorted(path.parent.name for path in _STUDIES.glob("*/study.json")))
            advice = f"choose from {known}" if known else "run this where you ran `commitwright study create`"
            raise CommitwrightError(f"there is no study {self.path}; {advice}")
        return documents.read(self.path / "study.json", Study, "a study")

    @property
    def tracked(self) -> Path:
        """The analysis, which a clone has without the study."""
        return findings.FOLDER / f"{self.path.name}.json"

    def create(self, study: Study) -> None:
        if taken := [path for path in (self.path, self.tracked) if path.exists()]:
            raise CommitwrightError(f"{taken[0]} exists, and a study is never overwritten: choose another name")
        disk.write(self.path / "study.json", documents.as_json(study))
        disk.write(self.path / ".gitignore", "# The diffs, and the key to the letters, stay out of git.\n*\n")

    def ratings(self) -> dict[str, Ratings]:
        """Each rater's newest, by `name_key`."""
        return {name_key(found.rater): found for found in self._stored("ratings", Ratings)}

    def register(self) -> Register:
        path = self.path / _RECEIPTS
        receipts = documents.read(path, Receipts, "a study's receipts").receipts if path.exists() else []
        return Register(self._stored("ratings", Ratings), receipts)

    def keep_receipts(self, register: Register) -> None:
        disk.write(self.path / _RECEIPTS, documents.as_json(Receipts(register.receipts)))

    def judgements(self) -> dict[str, Judgement]:
        """Each model's newest."""
        return {found.model: found for found in self._stored("model-labelled", Judgement)}

    def keep_ratings(self, ratings: Ratings) -> Path:
        return self._keep("ratings", ratings.rater, ratings)

    def keep_judgement(self, judgement: Judgement) -> str:
        """Says what came of it."""
        if self.judgements().get(judgement.model) != judgement:
            self._keep("model-labelled", judgement.model.partition(" at ")[0], judgement)
        kept = f"Kept {len(judgement.answers)} model-labelled answers; {judgement.unreadable} could not be read."
        return f"{kept}\nThen: commitwright study analyse {self.path.name}"

    def _stored(self, kind: str, shape: type[Any]) -> list[Any]:
        stored = []
        for path in sorted((self.path / kind).glob("*.json")):
            if not re.match(r"\d{4}-", path.name):
                raise CommitwrightError(f"{path} has not been checked: move it out, and give it to `study add`")
            stored.append(documents.read(path, shape, f"a file of {kind}"))
            if stored[-1].study != self.study.id:
                raise CommitwrightError(f"{path} belongs to another study")
        return stored

    def _keep(self, kind: str, name: str, document: Any) -> Path:
        folder = self.path / kind
        folder.mkdir(exist_ok=True)
        number = 1 + max((int(path.name[:4]) for path in folder.glob("[0-9]" * 4 + "-*.json")), default=0)
        slug = re.sub(r"\W+", "-", name.lower()).strip("-")[-40:]
        path = folder / f"{number:04}-{slug}.json"
        with path.open("x", encoding="utf-8") as file:
            file.write(documents.as_json(document))
        return path


def named(name: str) -> Folder:
    """Takes NAME, or studies/NAME as a shell completes it."""
    bare = Path(name).name
    if Path(name).parent not in (Path(), _STUDIES) or not re.fullmatch(r"\w[\w-]{0,59}", bare):
        raise CommitwrightError(f"a study's name has up to 60 letters, digits, - and _, unlike {name!r}")
    return Folder(_STUDIES / bare)
