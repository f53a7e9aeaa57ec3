"""A study's results as a page shows them: a card for each set of raters, with a heading and a radar chart."""

from collections.abc import Mapping
from dataclasses import dataclass

from commitwright.evaluation import pages
from commitwright.evaluation.pages import charts
from commitwright.evaluation.study.results import ModelLabelled, RatingSummary, StudyResults


@dataclass(frozen=True)
class SummaryCard:
    heading: str
    summary: RatingSummary
    chart: charts.Chart | None
    model: ModelLabelled | None = None


def titled_summaries(results: StudyResults) -> list[tuple[str, RatingSummary, ModelLabelled | None]]:
    listed: list[tuple[str, RatingSummary, ModelLabelled | None]] = []
    if people := results.people:
        count = len(people.raters)
        listed.append((f"People: all {count} raters" if count > 1 else "People: one rater", people, None))
    if some := results.most_agreeing:
        listed.append((f"People: the {len(some.raters)} who agree most", some, None))
    return listed + [(f"Model-labelled: {name}", found.panel, found) for name, found in results.model_labelled.items()]


def summary_cards(results: StudyResults, colours: Mapping[str, str]) -> list[SummaryCard]:
    own = {system: colours[system] for system in results.systems}
    return [
        SummaryCard(title, summary, _radar(results, summary, own), model)
        for title, summary, model in titled_summaries(results)
    ]


def study_page(results: StudyResults) -> str:
    return pages.render(
        "analysis.html", analysis=results, cards=summary_cards(results, charts.palette(results.systems))
    )


def _radar(results: StudyResults, summary: RatingSummary, colours: Mapping[str, str]) -> charts.Chart | None:
    axes = {
        name.replace("_", " "): {
            system: 100 * (spread.mean - criterion.lowest) / (criterion.highest - criterion.lowest)
            for system, spread in summary.scores[name].items()
        }
        for name, criterion in results.rubric.criteria.items()
        if summary.scores.get(name)
    }
    if summary.preferred:
        axes["preferred"] = {system: 100 * share for system, share in summary.preferred.items()}
    return charts.radar("Means, as % of each scale", axes, colours) if axes and not results.rubric.kind else None
