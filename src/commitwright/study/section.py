"""A study's findings as a page shows them: each panel under its own heading, with its radar chart."""

from collections.abc import Mapping
from dataclasses import dataclass

from commitwright import pages
from commitwright.pages import charts
from commitwright.study.findings import Findings, ModelLabelled, Panel


@dataclass(frozen=True)
class Shown:
    heading: str
    panel: Panel
    chart: charts.Chart | None
    model: ModelLabelled | None = None


def headed(findings: Findings) -> list[tuple[str, Panel, ModelLabelled | None]]:
    listed: list[tuple[str, Panel, ModelLabelled | None]] = []
    if people := findings.people:
        count = len(people.raters)
        listed.append((f"People: all {count} raters" if count > 1 else "People: one rater", people, None))
    if some := findings.most_agreeing:
        listed.append((f"People: the {len(some.raters)} who agree most", some, None))
    return listed + [(f"Model-labelled: {name}", found.panel, found) for name, found in findings.model_labelled.items()]


def panels(findings: Findings, colours: Mapping[str, str]) -> list[Shown]:
    own = {system: colours[system] for system in findings.systems}
    return [Shown(title, panel, _radar(findings, panel, own), model) for title, panel, model in headed(findings)]


def study_page(findings: Findings) -> str:
    return pages.render("analysis.html", findings=findings, panels=panels(findings, charts.palette(findings.systems)))


def _radar(findings: Findings, panel: Panel, colours: Mapping[str, str]) -> charts.Chart | None:
    axes = {
        name.replace("_", " "): {
            system: 100 * (spread.mean - criterion.lowest) / (criterion.highest - criterion.lowest)
            for system, spread in panel.scores[name].items()
        }
        for name, criterion in findings.rubric.criteria.items()
        if panel.scores.get(name)
    }
    if panel.preferred:
        axes["preferred"] = {system: 100 * share for system, share in panel.preferred.items()}
    return charts.radar("Means, as % of each scale", axes, colours) if axes else None
