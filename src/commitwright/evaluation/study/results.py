"""The results of a study's analysis. They are tracked in git, so they hold no diff and no message."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from commitwright.evaluation import documents
from commitwright.evaluation.study.rubric import Rubric

FOLDER = Path("metrics", "studies")


@dataclass(frozen=True)
class ScoreStatistics:
    n: int
    mean: float
    sd: float | None
    """Over all ratings."""
    sd_of_raters: float | None
    """Over the raters' own means."""


@dataclass(frozen=True)
class Agreement:
    n: int
    kendall_tau: float | None
    cohen_kappa: float | None


@dataclass(frozen=True)
class RaterPair:
    raters: tuple[str, str]
    overall: Agreement
    criteria: dict[str, Agreement]
    same_preference: float | None


@dataclass(frozen=True)
class Comparison:
    criterion: str
    systems: tuple[str, str]
    n: int
    difference: float
    shapiro_w: float | None
    shapiro_p: float | None
    wilcoxon_w: float | None
    wilcoxon_p: float | None


@dataclass(frozen=True)
class Share:
    value: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class Grades:
    n: int
    as_is: Share
    usable: Share
    """As it is, or after a small edit."""
    untrue: Share


@dataclass(frozen=True)
class Preference:
    system: str
    against: str
    wins: int
    losses: int
    ties: int
    p_value: float
    """Of a two-sided sign test, which leaves the ties out."""


@dataclass(frozen=True)
class RatingSummary:
    """The statistics of one set of raters. A statistic that is undefined on their ratings is None."""

    raters: list[str]
    scores: dict[str, dict[str, ScoreStatistics]]
    """By criterion, then system."""
    preferred: dict[str, float]
    choices: int
    agreement: list[RaterPair]
    comparisons: list[Comparison]
    grades: dict[str, Grades] = field(default_factory=dict, metadata=documents.ONLY_IF_SET)
    preference: Preference | None = field(default=None, metadata=documents.ONLY_IF_SET)
    """Each only for a rubric of that kind."""


@dataclass(frozen=True)
class ModelLabelled:
    panel: RatingSummary
    """Where each question was asked in two orders, they count as two raters."""
    questions: int
    unreadable: int
    tau_with_people: float | None


@dataclass(frozen=True)
class Curation:
    arbiter: str | None
    unrated: list[int]
    disputed: list[int]
    unsettled: list[int]
    kept: list[str]

    @property
    def done(self) -> bool:
        return not self.unrated and not self.unsettled


@dataclass(frozen=True)
class StudyResults:
    name: str
    study: str
    corpus: str
    rubric: Rubric
    systems: list[str]
    people: RatingSummary | None
    most_agreeing: RatingSummary | None
    model_labelled: dict[str, ModelLabelled]
    curation: Curation | None
    commits: list[str]
    messages_digest: str
    format: Literal[1] = 1


def read_study_results(corpus: str, root: Path = Path()) -> list[StudyResults]:
    found = [
        documents.read(path, StudyResults, "a study's analysis") for path in sorted((root / FOLDER).glob("*.json"))
    ]
    return [results for results in found if results.corpus == corpus]
