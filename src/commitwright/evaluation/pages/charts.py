"""Charts as SVG, drawn by pygal, which is small enough for the base install."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import pygal
from pygal.style import Style

from commitwright.changes.diff import printable
from commitwright.evaluation.table import Estimate, labelled

INK, GREY = "#1f2933", "#7b8794"

_PALETTE = ("#0b6bcb", "#e07b00", "#12875f", "#c2407d", "#6f4bc4", "#36a9d6", "#8a5a2b", "#b3a100", "#c8321f", GREY)
_Line = tuple[str, Any, dict[str, Any]]
"""A colour, points, and how they are drawn."""

_WIDTH, _MARGIN = 440, 8
_ROW_HEIGHT, _AXIS_HEIGHT = 30, 44
_CURVES_HEIGHT, _RADAR_HEIGHT = 280, 380
_HEADROOM = 1.05
_LONG_LABEL_CHARS, _SHORT_LABEL_CHARS = 40, 20
_MAX_UNROTATED_CHARS, _ROTATION_DEGREES, _ROTATED_LABELS_HEIGHT = 48, 30, 60
_DOTS_SPREAD, _CURVES_SPREAD = 0.4, 0.2  # as shares of a row or a step
_MIN_RADAR_AXES = 3
_PERCENT_STEP = 25
_LEGEND_INDENT, _LEGEND_LINE_HEIGHT, _LEGEND_MARKER_WIDTH, _LEGEND_CHAR_WIDTH = 12, 18, 26, 7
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
    return _draw(pygal.XY, title, lines, {}, **_row_layout(heights, top, _LONG_LABEL_CHARS))


def dots(
    title: str, rows: Mapping[str, Mapping[str, float]], colours: Mapping[str, str], percent: bool = False
) -> Chart:
    """A row for each label, with a dot for each system. Dots are spread a little, so that equal ones all show."""
    heights, lines = _heights(rows), []
    for number, (system, colour) in enumerate(colours.items()):
        offset = _DOTS_SPREAD * ((len(colours) - 1) / 2 - number) / len(colours)
        points = [(row[system], heights[label] + offset) for label, row in rows.items() if system in row]
        lines.append((colour, points, {"stroke": False, "dots_size": 3.5}))
    top = max(value for row in rows.values() for value in row.values())
    layout = _row_layout(heights, top, _SHORT_LABEL_CHARS)
    if percent:
        layout |= {"xrange": (0, 100), "x_labels": _percent_labels(0), "margin_right": 2 * _MARGIN}
    return _draw(pygal.XY, title, lines, colours, **layout)


def curves(title: str, steps: Mapping[str, Mapping[str, Estimate]], colours: Mapping[str, str]) -> Chart:
    """A line for each system across the steps, which are evenly spaced, with an interval at each."""
    lines: list[_Line] = []
    for number, (system, colour) in enumerate(colours.items()):
        offset = _CURVES_SPREAD * (number - (len(colours) - 1) / 2) / len(colours)
        found = [(place + offset, step[system]) for place, step in enumerate(steps.values(), 1) if system in step]
        lines.append((colour, [(x, estimate.value) for x, estimate in found], {"dots_size": 4}))
        thin = {"show_dots": False, "stroke_style": {"dasharray": "1 2"}}
        lines += [(colour, [(x, estimate.ci_low), (x, estimate.ci_high)], thin) for x, estimate in found]
    names = [_shorten(label, _SHORT_LABEL_CHARS) for label in steps]
    labels = [{"value": place, "label": name} for place, name in enumerate(names, 1)]
    top = max(estimate.ci_high for step in steps.values() for estimate in step.values())
    crowded = len(names) * max(map(len, names)) > _MAX_UNROTATED_CHARS
    options = {
        "xrange": (0.6, len(steps) + 0.4),
        "range": (0, _HEADROOM * top or 1),
        "x_label_rotation": _ROTATION_DEGREES * crowded,
    }
    height = _CURVES_HEIGHT + _ROTATED_LABELS_HEIGHT * crowded
    return _draw(pygal.XY, title, lines, colours, height=height, x_labels=labels, **options)


def radar(title: str, axes: Mapping[str, Mapping[str, float]], colours: Mapping[str, str]) -> Chart:
    """Values are percentages. Fewer than three axes enclose nothing, and are drawn as rows."""
    if len(axes) < _MIN_RADAR_AXES:
        return dots(title, axes, colours, percent=True)
    lines: list[_Line] = [
        (colour, [axis.get(system) for axis in axes.values()], {}) for system, colour in colours.items()
    ]
    options = {"x_labels": list(map(printable, axes)), "y_labels": _percent_labels(_PERCENT_STEP), "range": (0, 110)}
    return _draw(pygal.Radar, title, lines, colours, height=_RADAR_HEIGHT, **options)


def _percent_labels(first: int) -> list[dict[str, Any]]:
    return [{"value": value, "label": f"{value}%"} for value in range(first, 101, _PERCENT_STEP)]


def _shorten(label: str, max_chars: int) -> str:
    """A long name of a repository or a model first loses its owner, and then its end."""
    label = printable(label if len(label) <= max_chars else label.rpartition("/")[2] or label)
    return label if len(label) <= max_chars else f"{label[: max_chars - 1]}…"


def _heights(labels: Iterable[str]) -> dict[str, int]:
    return {label: height for height, label in enumerate(reversed(list(labels)), 1)}


def _row_layout(heights: Mapping[str, int], top: float, max_chars: int) -> dict[str, Any]:
    longest = max(len(_shorten(label, max_chars)) for label in heights)
    return {
        "margin_left": _MARGIN - longest // 2,  # pygal overestimates the width of the labels
        "height": _AXIS_HEIGHT + _ROW_HEIGHT * len(heights),
        "range": (0.5, len(heights) + 0.5),
        "xrange": (0, _HEADROOM * top or 1),
        "y_labels": [{"value": height, "label": _shorten(label, max_chars)} for label, height in heights.items()],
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
    fixed = {"width": _WIDTH, "margin": _MARGIN, "explicit_size": True, "truncate_label": 30, "max_scale": 8}
    chart = kind(style=style, css=(..., _CSS), js=(), no_prefix=True, show_legend=False, **fixed | options)
    for _, points, settings in lines:
        chart.add("", points, **settings)
    chart.add_xml_filter(lambda root: _with_legend(_reproducible(root, printable(title)), legend))
    return Chart(title, chart.render(is_unicode=True))


def _reproducible(root: Any, title: str) -> Any:
    """Removes pygal's script and its dated comment, so that equal numbers give an equal file."""
    for parent in list(root.iter()):
        for child in list(parent):
            if child.tag in ("script", "desc") or callable(child.tag):
                parent.remove(child)
    root.attrib.pop("id")
    root.find("title").text = title
    return root


def _with_legend(root: Any, colours: Mapping[str, str]) -> Any:
    """Adds a legend below the chart. pygal's own legend would cut the names short at this width."""
    x, y = _WIDTH, int(root.get("height")) - _MARGIN
    for system, colour in colours.items():
        name = printable(labelled(system))
        width = _LEGEND_MARKER_WIDTH + _LEGEND_CHAR_WIDTH * len(name)
        x, y = (_LEGEND_INDENT, y + _LEGEND_LINE_HEIGHT) if x + width > _WIDTH else (x, y)
        root.append(root.makeelement("circle", {"cx": str(x), "cy": str(y - 4), "r": "4.5", "fill": colour}))
        root.append(root.makeelement("text", {"x": str(x + 9), "y": str(y), "fill": INK, "style": _LEGEND}))
        root[-1].text = name
        x += width
    root.attrib.update(
        {"height": str(y + _MARGIN), "viewBox": f"0 0 {_WIDTH} {y + _MARGIN}", "style": "background:white"}
    )
    return root
