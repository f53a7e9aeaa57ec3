"""The score table that is printed after a run and quoted in the docs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from commitwright.evaluation.systems import SYSTEMS, load_system

SMOKE_TEST_BELOW = 30

SCORES = {
    "bleu": "BLEU",
    "b_norm": "B-Norm",
    "rouge_l": "ROUGE-L",
    "meteor": "METEOR",
    "log_mnext": "Log-MNEXT",
    "message_rouge_l": "whole message",
}
SHARES = {
    "type_accuracy": "type",
    "prefix_accuracy": "prefix",
    "body_accuracy": "body",
    "match_accuracy": "match",
    "grounded": "grounded",
}


@dataclass(frozen=True)
class Estimate:
    value: float
    ci_low: float
    ci_high: float


def score_table(scores: Mapping[str, Mapping[str, Any]]) -> str:
    """Markdown, padded so that it reads as plain text too."""
    shown = columns(scores)
    rows = [["system", "subject ROUGE-L (95% CI)", "p", *shown.values()]]
    for name, system in scores.items():
        headline = system["subject_rouge_l"]
        rows.append(
            [
                labelled(name),
                "{value:.1f} ({ci_low:.1f}-{ci_high:.1f})".format(**headline),
                f"{headline['p_value']:.3f}" if "p_value" in headline else "ref.",
                *(f"{system[key]['value']:.{1 if key in SCORES else 2}f}" if key in system else "" for key in shown),
            ]
        )
    count = min(system["n"] for system in scores.values())
    note = " That is only a smoke test: too few to compare systems." if count < SMOKE_TEST_BELOW else ""
    return f"{markdown(rows)}\n\n{count} test commit{'s' * (count != 1)}.{note}{_repeats_table(scores)}"


def _repeats_table(scores: Mapping[str, Mapping[str, Any]]) -> str:
    repeated = {name: system for name, system in scores.items() if "repeats" in system["subject_rouge_l"]}
    if not repeated:
        return ""
    shown = {"subject_rouge_l": "subject ROUGE-L"} | {
        key: name for key, name in columns(repeated).items() if key in SCORES
    }
    rows = [["system", "repeats", *shown.values()]]
    for name, system in repeated.items():
        cells = ("{mean:.1f} ({sd:.1f})".format(**system[key]["repeats"]) for key in shown)
        rows.append([labelled(name), str(len(system["subject_rouge_l"]["repeats"]["values"])), *cells])
    return f"\n\nThat is the first repeat. Over all repeats, the mean (and standard deviation) is:\n\n{markdown(rows)}"


def columns(scores: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """The heading of each metric that at least one system has, apart from the headline metric."""
    return {key: name for key, name in (SCORES | SHARES).items() if any(key in system for system in scores.values())}


def labelled(system: str) -> str:
    return f"{system} (upper bound)" if is_upper_bound(system) else system


def is_upper_bound(system: str) -> bool:
    return system in SYSTEMS and load_system(system).upper_bound


def markdown(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)
