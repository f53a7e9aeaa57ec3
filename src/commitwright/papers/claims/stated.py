"""A paper's claims with its own figures, as the TOML files beside this module state them."""

from dataclasses import dataclass
from pathlib import Path

from commitwright.evaluation import documents


@dataclass(frozen=True)
class Claim:
    text: str
    source: str
    """The paper's table or figure. Empty for a comparison that only we make."""
    systems: tuple[str, str]
    """The first is said to score higher than the second."""
    figures: dict[str, tuple[float, float] | tuple[()]]
    """For each metric or rated criterion, the paper's figures for the two systems, if it prints them."""


@dataclass(frozen=True)
class Paper:
    rubric: str
    rated: list[str]
    """The systems whose messages are rated."""
    claims: list[Claim]


def read_paper(name: str) -> Paper:
    return documents.read(Path(__file__).with_name(f"{name}.toml"), Paper, "a paper's claims")
