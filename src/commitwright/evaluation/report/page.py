"""Puts a run's results together as one page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import chain
from typing import Any

from commitwright.changes.diff import Change, parse
from commitwright.evaluation import pages, table
from commitwright.evaluation.metrics.classification import confusion
from commitwright.evaluation.pages import charts
from commitwright.evaluation.report import breakdowns, explorer, glossary, ranking
from commitwright.evaluation.report.ranking import HEADLINE
from commitwright.evaluation.report.repositories import shown_names
from commitwright.evaluation.report.results import Results
from commitwright.evaluation.study.design import digest
from commitwright.evaluation.study.results import StudyResults
from commitwright.evaluation.study.section import summary_cards
from commitwright.evaluation.systems import SYSTEMS

_TITLE = "Subject ROUGE-L"


@dataclass(frozen=True)
class Report:
    html: str
    charts: Mapping[str, charts.Chart]
    """The page's charts, by a name fit for a file."""


def report(results: Results) -> Report:
    rankings = {group: ranking.ranking(scores) for group, scores in results.scores.items()}
    main = next(iter(rankings))
    systems = [row.system for row in rankings[main]]
    changes = [parse(commit.diff) for commit in results.predictions.commits]
    counted = [at for at, row in enumerate(results.statistics[results.reference]) if row["group"] == main]
    repos = shown_names(results.predictions)
    colours, parts = _colours(results, systems), _breakdowns(results, changes, counted, repos)
    drawn = _charts(results, rankings, parts, colours)
    studies = [(found, summary_cards(found, colours), _is_current(results, found)) for found in results.studies]
    for found, cards, _ in studies:
        for number, card in enumerate(cards, 1):
            kind = "model-labelled" if card.model else "people"
            drawn |= {f"study-{found.name}-{number}-{kind}": card.chart} if card.chart else {}
    html = pages.render(
        "report.html",
        results=results,
        version=version("commitwright"),
        repos=list(repos.values()),
        days=[datetime.fromtimestamp(commit.time, UTC).date() for commit in results.predictions.commits],
        rankings=rankings,
        leads={group: ranking.lead(ranked, results.statistics, group) for group, ranked in rankings.items()},
        systems=systems,
        glossary=glossary,
        known_methods=SYSTEMS,
        score_names={key: name for scores in results.scores.values() for key, name in table.columns(scores).items()},
        colours=colours,
        charts=drawn,
        breakdowns=parts,
        matrices=_matrices(results, systems, counted),
        studies=studies,
        commits=explorer.listed(results, changes, systems, repos),
        table=table,
        metrics=breakdowns.METRICS,
        sizes=list(breakdowns.SIZES),
        level=ranking.SIGNIFICANT_BELOW,
    )
    return Report(html, drawn)


def _colours(results: Results, systems: Sequence[str]) -> dict[str, str]:
    """One colour for a system throughout. The floor is grey and an upper bound is black."""
    others = [found.systems for found in results.ablations.values()] + [found.systems for found in results.studies]
    names = list(dict.fromkeys(chain(systems, *others)))
    colours = charts.palette(name for name in names if not ranking.bound_of(name))
    return {name: colours.get(name, charts.GREY if name == "floor" else charts.INK) for name in names}


def _breakdowns(
    results: Results, changes: Sequence[Change], counted: Sequence[int], repos: Mapping[str, str]
) -> dict[str, Any]:
    """Other groups of sources have other types, so they appear only in the breakdown by repository.

    A breakdown with a single part is left out, unless it is a curation's.
    """
    rows, commits = results.statistics[results.reference], results.predictions.commits
    sizes = {at: breakdowns.size_of(changes[at]) for at in counted}
    found = {
        "type": breakdowns.breakdown(results, {at: rows[at]["true_type"] or "none" for at in counted}),
        "repository": breakdowns.breakdown(results, {at: repos[commit.repo] for at, commit in enumerate(commits)}),
        "size": breakdowns.breakdown(results, sizes, list(breakdowns.SIZES)),
    }
    for study in results.studies:
        if study.curation and study.curation.done:
            verdicts = dict.fromkeys(study.commits, "dropped") | dict.fromkeys(study.curation.kept, "kept")
            labels = {at: verdicts[commit.id] for at, commit in enumerate(commits) if commit.id in verdicts}
            found[f"curation {study.name}"] = breakdowns.breakdown(results, labels, ("kept", "dropped"))
    return {name: parts for name, parts in found.items() if len(parts) > (not name.startswith("curation"))}


def _matrices(results: Results, systems: Sequence[str], counted: Sequence[int]) -> dict[str, breakdowns.Matrix]:
    found: dict[str, Any] = {}
    for system in systems:
        rows = [results.statistics[system][at] for at in counted]
        if any(row["true_type"] for row in rows):
            found[table.labelled(system)] = confusion([r["true_type"] for r in rows], [r["type"] for r in rows])
    found |= {f"{name} classifier": counts for name, counts in results.classifiers.items()}
    return {name: breakdowns.matrix(counts) for name, counts in found.items()}


def _charts(
    results: Results,
    rankings: Mapping[str, list[ranking.Ranked]],
    parts: Mapping[str, Mapping[str, breakdowns.Part]],
    colours: Mapping[str, str],
) -> dict[str, charts.Chart]:
    drawn = {}
    for group, ranked in rankings.items():
        for metric, title in ((HEADLINE, _TITLE), ("bleu", "BLEU")):
            drawn[f"{metric}-{group}".rstrip("-")] = ranking.chart(
                f"{title}, with 95% intervals", ranked, metric, colours
            )
    scored = {system: colour for system, colour in colours.items() if system in results.statistics}
    for name, by_label in parts.items():
        rows = {label: {system: part.scores[system][HEADLINE] for system in scored} for label, part in by_label.items()}
        drawn[f"by-{name}"] = charts.dots(f"{_TITLE} by {name}", rows, scored)
    for name, ablation in results.ablations.items():
        steps = {step: {s: found.subject_rouge_l for s, found in run.items()} for step, run in ablation.runs.items()}
        own = {system: colours[system] for system in ablation.systems}
        drawn[f"ablation-{name}"] = charts.curves(f"{_TITLE} by {ablation.parameter}", steps, own)
    return drawn


def _is_current(results: Results, study: StudyResults) -> bool:
    rated = set(study.commits)
    commits = [commit for commit in results.predictions.commits if commit.id in rated]
    return digest(commits, study.systems) == study.messages_digest
