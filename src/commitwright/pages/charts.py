"""Charts as SVG, drawn by pygal, which is small enough for the base install."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import pygal
from pygal.style import Style

from commitwright.changes.diff import printable
from commitwright.evaluate.table import Estimate, labelled

INK, GREY = "#1f2933", "#7b8794"

_PALETTE = ("#0b6bcb", "#e07b00", "#12875f", "#c2407d", "#6f4bc4", "#36a9d6", "#8a5a2b", "#b3a100", "#c8321f", GREY)
_Line = tuple[str, Any, dict[str, Any]]
"""A colour, points, and how they are drawn."""

_WIDTH = 440
_LEGEND = "font:12px system-ui,sans-serif"
_DASHED = {"dasharray": "4 4"}
_CSS = "inline:.axis .guide.line,.axis .line{stroke:#e1e5ea!important;stroke-dasharray:none!important}"


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str

    @property
    def uri(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"


def palette(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, cycle(_PALETTE)))


def intervals(title: str, rows: Mapping[str, tuple[Estimate, str]], marked: Sequence[str]) -> Chart:
    """A row for each label, with its estimate and colour, and a dashed line through the rows that are `marked`."""
    heights = _heights(rows)
    lines: list[_Line] = []
    for label, (estimate, colour) in rows.items():
        height = heights[label]
        if label in marked:
            ends = [(estimate.value, 0.5), (estimate.value, len(rows) + 0.5)]
            lines.append((colour, ends, {"show_dots": False, "stroke_style": _DASHED}))
        lines.append((colour, [(estimate.ci_low, height), (estimate.ci_high, height)], {"show_dots": False}))
        lines.append((colour, [(estimate.value, height)], {"dots_size": 5}))
    top = max(estimate.ci_high for estimate, _ in rows.values())
    return _draw(pygal.XY, title, lines, {}, **_in_rows(heights, top, 40))


def dots(title: str, rows: Mapping[str, Mapping[str, float]], colours: Mapping[str, str]) -> Chart:
    """A row for each label, with a dot for each system. Dots are spread a little, so that equal ones all show."""
    heights, lines = _heights(rows), []
    for number, (system, colour) in enumerate(colours.items()):
        offset = 0.4 * ((len(colours) - 1) / 2 - number) / len(colours)
        points = [(row[system], heights[label] + offset) for label, row in rows.items() if system in row]
        lines.append((colour, points, {"stroke": False, "dots_size": 3.5}))
    top = max(value for row in rows.values() for value in row.values())
    return _draw(pygal.XY, title, lines, colours, **_in_rows(heights, top, 20))


def curves(title: str, steps: Mapping[str, Mapping[str, Estimate]], colours: Mapping[str, str]) -> Chart:
    """A line for each system across the steps, which are evenly spaced, with an interval at each."""
    lines: list[_Line] = []
    for number, (system, colour) in enumerate(colours.items()):
        offset = 0.2 * (number - (len(colours) - 1) / 2) / len(colours)
        found = [(place + offset, step[system]) for place, step in enumerate(steps.values(), 1) if system in step]
        lines.append((colour, [(x, estimate.value) for x, estimate in found], {"dots_size": 4}))
        thin = {"show_dots": False, "stroke_style": {"dasharray": "1 2"}}
        lines += [(colour, [(x, estimate.ci_low), (x, estimate.ci_high)], thin) for x, estimate in found]
    names = [_short(label, 20) for label in steps]
    labels = [{"value": place, "label": name} for place, name in enumerate(names, 1)]
    top = max(estimate.ci_high for step in steps.values() for estimate in step.values())
    crowded = len(names) * max(map(len, names)) > 48
    options = {"xrange": (0.6, len(steps) + 0.4), "range": (0, 1.05 * top or 1), "x_label_rotation": 30 * crowded}
    return _draw(pygal.XY, title, lines, colours, height=280 + 60 * crowded, x_labels=labels, **options)


def radar(title: str, axes: Mapping[str, Mapping[str, float]], colours: Mapping[str, str]) -> Chart:
    """Values are percentages. Fewer than three axes enclose nothing, and are drawn as rows."""
    if len(axes) < 3:
        return dots(title, axes, colours)
    lines: list[_Line] = [
        (colour, [axis.get(system) for axis in axes.values()], {}) for system, colour in colours.items()
    ]
    rings = [{"value": ring, "label": f"{ring}%"} for ring in (25, 50, 75, 100)]
    options = {"x_labels": list(map(printable, axes)), "y_labels": rings, "range": (0, 110)}
    return _draw(pygal.Radar, title, lines, colours, height=380, **options)


def _short(label: str, letters: int) -> str:
    """Of a long repository's or model's name, the owner goes first."""
    label = printable(label if len(label) <= letters else label.rpartition("/")[2] or label)
    return label if len(label) <= letters else f"{label[: letters - 1]}…"


def _heights(labels: Iterable[str]) -> dict[str, int]:
    return {label: height for height, label in enumerate(reversed(list(labels)), 1)}


def _in_rows(heights: Mapping[str, int], top: float, letters: int) -> dict[str, Any]:
    return {
        "margin_left": 8
        - max(len(_short(label, letters)) for label in heights) // 2,  # pygal allows for wider letters than these
        "height": 44 + 30 * len(heights),
        "range": (0.5, len(heights) + 0.5),
        "xrange": (0, 1.05 * top or 1),
        "y_labels": [{"value": height, "label": _short(label, letters)} for label, height in heights.items()],
    }


def _draw(kind: Any, title: str, lines: Sequence[_Line], legend: Mapping[str, str], **options: Any) -> Chart:
    style = Style(
        background="white",
        plot_background="white",
        foreground=INK,
        foreground_strong=INK,
        opacity=1,
        stroke_opacity=1,
        stroke_width=2,
        font_family="system-ui, sans-serif",
        label_font_size=12,
        major_label_font_size=12,
        colors=[colour for colour, _, _ in lines],
    )
    fixed = {"width": _WIDTH, "margin": 8, "explicit_size": True, "truncate_label": 30, "max_scale": 8}
    chart = kind(style=style, css=(..., _CSS), js=(), no_prefix=True, show_legend=False, **fixed | options)
    for _, points, settings in lines:
        chart.add("", points, **settings)
    chart.add_xml_filter(lambda root: _with_legend(_still(root, printable(title)), legend))
    return Chart(title, chart.render(is_unicode=True))


def _still(root: Any, title: str) -> Any:
    """Without pygal's script and its dated comment, so that equal numbers give an equal file."""
    for parent in list(root.iter()):
        for child in list(parent):
            if child.tag in ("script", "desc") or callable(child.tag):
                parent.remove(child)
    root.attrib.pop("id")
    root.find("title").text = title
    return root


def _with_legend(root: Any, colours: Mapping[str, str]) -> Any:
    """In lines below the chart. pygal's own legend would cut the names short at this width."""
    x, y = _WIDTH, int(root.get("height")) - 8
    for system, colour in colours.items():
        name = printable(labelled(system))
        width = 26 + 7 * len(name)
        x, y = (12, y + 18) if x + width > _WIDTH else (x, y)
        root.append(root.makeelement("circle", {"cx": str(x), "cy": str(y - 4), "r": "4.5", "fill": colour}))
        root.append(root.makeelement("text", {"x": str(x + 9), "y": str(y), "fill": INK, "style": _LEGEND}))
        root[-1].text = name
        x += width
    root.attrib.update({"height": str(y + 8), "viewBox": f"0 0 {_WIDTH} {y + 8}", "style": "background:white"})
    return root
