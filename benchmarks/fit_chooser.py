"""Fits the ranking of a small model's samples on the tuning windows, and scores each step and each model there.

    stages/python benchmarks.fit_chooser

It needs `make repro CORPUS=replay` first. A repository is scored with weights that were fitted on the others.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Any

import numpy as np
import polars as pl
from sklearn.linear_model import Ridge
from tqdm import tqdm

from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal
from commitwright.engine.draft.ranker import rank
from commitwright.engine.prompter import Prompter
from commitwright.engine.small_model.prompt import completion_prompt
from commitwright.engine.small_model.reranker import WEIGHTS, Features, candidates, ordered
from commitwright.engine.small_model.sampling import sample_subjects
from commitwright.evaluation.metrics.rouge import rouge_l
from commitwright.models.base import Backend
from commitwright.models.cache import CachedBackend
from flows.generate import open_replies
from flows.project.backends import backend_named
from flows.project.params import load
from flows.project.run import Run, command, write_json
from stages.generate import prompt_settings
from stages.tune import with_inputs

_COMMITS, _COMMITS_FOR_EVERY_MODEL = 300, 60
_UNTUNED = ("HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct")
_SYSTEM = "commitwright_tuned"


@dataclass(frozen=True)
class Trial:
    repo: str
    real: str
    draft: str
    drawn: list[str]
    checked: dict[Proposal, Features]
    unchecked: dict[Proposal, Features]


def _trials(run: Run, backend: Backend, count: int) -> list[Trial]:
    commits = (
        pl.read_parquet(run.data("tuning_examples/*.parquet"))
        .filter(split="valid", group="")
        .sort("digest")
        .head(count)
    )
    prompter, found = Prompter(CachedBackend(backend, open_replies()), prompt_settings(run, _SYSTEM)["completion"]), []
    for repo, (inputs, message) in zip(
        commits["repo"], tqdm(with_inputs(commits), "sampling", mininterval=5), strict=True
    ):
        analysis = ChangeAnalysis(inputs.change, inputs.context)
        drawn, drafts = list(sample_subjects(completion_prompt(inputs), prompter).texts), rank(analysis)
        sets = (candidates(analysis, drawn, inputs, drafts, check_plausibility=checked) for checked in (True, False))
        found.append(Trial(repo, inputs.context.style.subject_of(message), drafts[0].subject, drawn, *sets))
    return found


def _fit(trials: Sequence[Trial]) -> dict[str, float]:
    """Only the order within one commit matters, so what all its candidates share is taken out."""
    rows, scores = [], []
    for trial in trials:
        table = np.array([list(values.values()) for values in trial.checked.values()], dtype=float)
        overlaps = np.array([rouge_l(proposal.subject, trial.real) for proposal in trial.checked])
        rows.append(table - table.mean(0))
        scores.append(overlaps - overlaps.mean())
    fitted = Ridge(1, fit_intercept=False).fit(np.vstack(rows), np.hstack(scores))
    return dict(zip(next(iter(trials[0].checked.values())), fitted.coef_.round(4).tolist(), strict=True))


def _scores(trials: Sequence[Trial], weights: dict[str, dict[str, float]]) -> dict[str, Any]:
    steps: dict[str, Callable[[Trial], str]] = {
        "draft": lambda trial: trial.draft,
        "first_sample": lambda trial: next(iter(trial.drawn), ""),
        "ranked": lambda trial: ordered(trial.unchecked, weights[trial.repo])[0].subject,
        "ranked_with_doubts": lambda trial: ordered(trial.checked, weights[trial.repo])[0].subject,
    }
    scores = {name: round(100 * mean(rouge_l(step(t), t.real) for t in trials), 1) for name, step in steps.items()}
    return {"n": len(trials), **scores}


def main() -> None:
    run = Run("replay", load())
    tuned = _trials(run, backend_named(run.trained_model(_SYSTEM), run.params.runtime), _COMMITS)
    WEIGHTS.write_text(json.dumps(_fit(tuned), indent=2) + "\n")
    weights = {repo: _fit([trial for trial in tuned if trial.repo != repo]) for repo in {trial.repo for trial in tuned}}
    report = {
        "tuned": _scores(tuned, weights),
        "tuned, fewer commits": _scores(tuned[:_COMMITS_FOR_EVERY_MODEL], weights),
    }
    print(json.dumps(report, indent=2))
    for name in _UNTUNED:
        trials = _trials(run, backend_named(f"local:{name}", run.params.runtime), _COMMITS_FOR_EVERY_MODEL)
        report[name] = _scores(trials, weights)
        print(name, report[name])
    write_json(run.metrics("choices"), report)


if __name__ == "__main__":
    command(main)
