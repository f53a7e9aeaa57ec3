"""Measures how well `split` recovers real commits that were tangled into one change.

    stages/python benchmarks.split cases              chooses the cases, and lists them in metrics/split/cases.json
    stages/python benchmarks.split export SET FOLDER  writes each system's unanswered requests as a batch file
    stages/python benchmarks.split import FILE...     reads the answers into the reply cache
    stages/python benchmarks.split score SET          writes metrics/split/SET.json, and tracks the answers used
    stages/python benchmarks.split wrong SET SYSTEM   prints the cases that a system got wrong

SET is `tuning` or `test`.
"""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from commitwright.conventions.message import subject_line
from commitwright.engine.prompter import Answer, Prompt, Prompter, PromptSettings
from commitwright.engine.suggestion import Exchange
from commitwright.errors import CommitwrightError
from commitwright.evaluation.tangled import scores
from commitwright.evaluation.tangled.cases import Tangle, choose, quoting, tangle, telling_subjects
from commitwright.evaluation.tangled.systems import NEED_A_MODEL, SYSTEMS
from commitwright.git.history import entries_of
from commitwright.git.repo import Repo
from commitwright.git.sources import locate, name_of, pin
from commitwright.history.context import Context
from commitwright.history.index import HistoryIndex
from commitwright.models import batch
from commitwright.splitting.division import Plan
from commitwright.splitting.plan_text import as_text
from commitwright.splitting.rules import is_clearly_two
from commitwright.store import Store
from flows.generate import unanswered_by
from flows.project.params import load
from flows.project.run import Run, cache_folder, command, mirror_folder, read_json, write_json
from stages.batch import import_answers
from stages.tracked_answers import TrackedAnswers

CORPUS = "replay_large"
"""It names the repositories, their revisions and the model."""
_WANTED = {"test": {1: 4, 2: 5, 3: 3}, "tuning": {1: 2, 2: 3, 3: 1}}
"""From each repository, the number of cases with one, two and three commits."""
_CASES = Path("metrics", "split", "cases.json")


class Case(NamedTuple):
    name: str
    tangle: Tangle
    context: Context
    other_subjects: list[str]
    """The other cases' subjects, which no prompt may show."""


@contextmanager
def sources(corpus: str) -> Iterator[dict[str, tuple[Repo, str]]]:
    """Each repository with its revision. New objects go to a scratch folder, so a mirror may be read-only."""
    found, places = {}, (cache_folder() / "clones", mirror_folder())
    with tempfile.TemporaryDirectory() as scratch:
        for source in load().corpora[corpus].sources:
            url = source.git or ""
            revision, repo = pin(url, source.rev, *places), locate(url, *places)
            objects = str((repo.common_dir / "objects").resolve())
            env = {"GIT_OBJECT_DIRECTORY": scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES": objects}
            found[name_of(url)] = Repo(repo.path, env), revision
        yield found


def choose_cases() -> None:
    listed: dict[str, Any] = {name: {} for name in _WANTED}
    dropped: Counter[str] = Counter()
    with sources(CORPUS) as repos:
        for source, (repo, revision) in repos.items():
            for name, cases in choose(repo, revision, _WANTED, dropped).items():
                listed[name][source] = [" ".join(commit.id for commit in case.commits) for case in cases]
    write_json(_CASES, {"dropped": dict(sorted(dropped.items())), **listed})
    print({name: sum(map(len, by_source.values())) for name, by_source in listed.items()}, dict(dropped))


@contextmanager
def cases_of(set_name: str) -> Iterator[list[Case]]:
    """The commits of every case, in either set, are hidden from the history."""
    listed, cases = read_json(_CASES), []
    with sources(CORPUS) as repos:
        for source, (repo, revision) in repos.items():
            ids = [commit for name in _WANTED for case in listed[name][source] for commit in case.split()]
            commits = {entry.id: entry for entry in entries_of(repo, ids)}
            hidden = quoting(repo, revision, list(commits.values()))
            tangles = [tangle(repo, [commits[commit] for commit in case.split()]) for case in listed[set_name][source]]
            with tempfile.TemporaryDirectory() as scratch:
                index = HistoryIndex(repo, Path(scratch, "index"), hidden=hidden)
                for case in sorted(tangles, key=lambda case: case.commits[0].time):
                    first, own = case.commits[0], telling_subjects(case.commits)
                    others = [subject for subject in telling_subjects(list(commits.values())) if subject not in own]
                    context = index.query(case.change, first.parents[0], first.author)
                    cases.append(Case(f"{source}@{first.id[:10]}", case, context, others))
        yield cases


class Trial:
    """One system on one set. It asks only the reply cache."""

    def __init__(self, set_name: str, system: str, cases: list[Case]) -> None:
        params = load()
        model = params.corpora[CORPUS].model or params.writer.model
        self._system, self._cases = system, cases
        self.unanswered = unanswered_by(model, params.runtime)
        self.exchanges: list[Exchange] = []
        self.tracked = TrackedAnswers(Run("split", params), f"{set_name}-{system}", model)
        self.tracked.restore()
        self.plans = self.unanswered.map(self._plan, cases)

    @cached_property
    def outcomes(self) -> list[scores.Outcome]:
        if self.unanswered.bodies:
            raise CommitwrightError(f"{self._system}: {len(self.unanswered.bodies)} requests have no answer yet")
        outcomes = []
        for case, plan in zip(self._cases, self.plans, strict=True):
            planned = {hunk: place for place, commit in enumerate(plan) for hunk in commit.hunks}
            origins = case.tangle.origins
            outcomes.append(scores.Outcome(list(origins.values()), [planned[hunk] for hunk in origins]))
        return outcomes

    def _plan(self, case: Case) -> Plan:
        def ask(settings: PromptSettings, prompt: Prompt) -> Answer:
            if any(map(settings.render(prompt).__contains__, case.other_subjects)):
                raise CommitwrightError(f"the prompt for {case.name} shows another case's message")
            answer = Prompter(self.unanswered.cached, settings).ask(prompt, one_line=False)
            self.exchanges += answer.exchanges
            return answer

        return SYSTEMS[self._system](case.tangle, case.context, ask)


def export(set_name: str, folder: Path) -> None:
    with cases_of(set_name) as cases:
        for system in NEED_A_MODEL:
            if bodies := Trial(set_name, system, cases).unanswered.bodies:
                path = folder / f"split-{set_name}-{system}.jsonl"
                print(batch.write_requests(bodies, path, Store(cache_folder() / "exported.sqlite")))
            else:
                print(f"{system}: all answered")


def score(set_name: str) -> None:
    """A system that still has unanswered requests is left out."""
    outcomes = {}
    with cases_of(set_name) as cases:
        for system in SYSTEMS:
            trial = Trial(set_name, system, cases)
            if missing := len(trial.unanswered.bodies):
                print(f"{system} is left out: {missing} requests have no answer yet")
                continue
            outcomes[system] = trial.outcomes
            if trial.exchanges:
                trial.tracked.keep(trial.exchanges)
    by_case = {system: [outcome.pairs.f1 for outcome in found] for system, found in outcomes.items()}
    flagged = Counter(len(case.tangle.commits) > 1 for case in cases if is_clearly_two(case.tangle.change))
    report = {
        "cases_by_commits": dict(sorted(Counter(len(case.tangle.commits) for case in cases).items())),
        "hunks": sum(len(case.tangle.origins) for case in cases),
        "cases_with_a_file_in_two_commits": sum(map(_divides_a_file, cases)),
        "systems": {system: scores.summary(found) for system, found in outcomes.items()},
        "against": {ours: _against(ours, by_case) for ours in ("with_model", "without_model") if ours in by_case},
        "clearly_two": {"tangled": flagged[True], "single": flagged[False]},
    }
    f1 = {case.name: {system: round(by_case[system][n], 3) for system in by_case} for n, case in enumerate(cases)}
    write_json(_CASES.with_name(f"{set_name}.json"), {**report, "f1_by_case": f1})
    print(json.dumps(report, indent=1))


def print_wrong(set_name: str, system: str) -> None:
    with cases_of(set_name) as cases:
        trial = Trial(set_name, system, cases)
        for case, plan, outcome in zip(cases, trial.plans, trial.outcomes, strict=True):
            if outcome.pairs.f1 < 1:
                print(f"##### {case.name}: F1 {outcome.pairs.f1:.2f}")
                for place, commit in enumerate(case.tangle.commits):
                    numbers = [number for number, origin in enumerate(outcome.real, 1) if origin == place]
                    print(f"really: {subject_line(commit.message)} {numbers}")
                print(as_text(plan, case.tangle.division))


def _divides_a_file(case: Case) -> bool:
    origins = case.tangle.origins
    return len({(hunk.place, origin) for hunk, origin in origins.items()}) > len({hunk.place for hunk in origins})


def _against(ours: str, by_case: dict[str, list[float]]) -> dict[str, Any]:
    """For each other system, our lead in F1, and our errors (1 - F1) as a share of its errors."""
    return {
        other: {
            "lead_interval": scores.interval([a - b for a, b in zip(by_case[ours], theirs, strict=True)]),
            "error_ratio": round((len(theirs) - sum(by_case[ours])) / errors, 4),
        }
        for other, theirs in by_case.items()
        if other != ours and (errors := len(theirs) - sum(theirs))
    }


def main(*arguments: str) -> None:
    match arguments:
        case ("cases",):
            choose_cases()
        case ("export", set_name, folder) if set_name in _WANTED:
            export(set_name, Path(folder))
        case ("import", *names) if names:
            for name in names:
                import_answers(Path(name))
        case ("score", set_name) if set_name in _WANTED:
            score(set_name)
        case ("wrong", set_name, system) if set_name in _WANTED and system in SYSTEMS:
            print_wrong(set_name, system)
        case _:
            raise CommitwrightError(f"{__doc__}SYSTEM is one of {', '.join(SYSTEMS)}.")


if __name__ == "__main__":
    command(main)
