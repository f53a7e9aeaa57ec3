"""The score table that is printed after a run and quoted in the docs."""

from collections.abc import Mapping, Sequence
from typing import Any

from commitwright.systems import SYSTEMS

SMOKE_TEST_BELOW = 30

_SCORES = {"bleu": "BLEU", "b_norm": "B-Norm", "rouge_l": "ROUGE-L", "meteor": "METEOR", "log_mnext": "Log-MNEXT"}
_SHARES = {"type_accuracy": "type", "prefix_accuracy": "prefix", "match_accuracy": "match", "grounded": "grounded"}


def score_table(scores: Mapping[str, Mapping[str, Any]]) -> str:
    """Markdown, padded so that it reads as plain text too."""
    shown = [name for name in (*_SCORES, *_SHARES) if any(name in system for system in scores.values())]
    rows = [["system", "subject ROUGE-L (95% CI)", "p", *((_SCORES | _SHARES)[name] for name in shown)]]
    for name, system in scores.items():
        headline = system["subject_rouge_l"]
        rows.append(
            [
                f"{name} (upper bound)" if name in SYSTEMS and SYSTEMS[name].upper_bound else name,
                "{value:.1f} ({ci_low:.1f}-{ci_high:.1f})".format(**headline),
                f"{headline['p_value']:.3f}" if "p_value" in headline else "ref.",
                *(f"{system[key]['value']:.{1 if key in _SCORES else 2}f}" if key in system else "" for key in shown),
            ]
        )
    count = min(system["n"] for system in scores.values())
    note = " That is only a smoke test: too few to compare systems." if count < SMOKE_TEST_BELOW else ""
    return f"{markdown(rows)}\n\n{count} test commit{'s' * (count != 1)}.{note}"


def markdown(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)
