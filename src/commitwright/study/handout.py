"""What a rater gets: a page, and a sheet for those who prefer one. Neither names a system or a commit."""

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from commitwright import disk, documents, pages
from commitwright.changes.diff import parse
from commitwright.pages.diffs import shown
from commitwright.study.design import Study
from commitwright.study.sheet import empty_sheet

_DIFF_CHARS = 30_000


def hand_out(study: Study, folder: Path, items: Collection[int], arbiter: bool = False) -> tuple[Path, Path]:
    """A sheet that is there already stays, since someone may have filled it in."""
    page = folder / ("arbiter.html" if arbiter else "rate.html")
    disk.write(page, rater_page(study, items, arbiter))
    if not (sheet := page.with_suffix(".csv")).exists():
        disk.write(sheet, empty_sheet(study, items, arbiter))
    return page, sheet


def rater_page(study: Study, items: Collection[int], arbiter: bool = False) -> str:
    blind = [
        {
            "number": number,
            "diff": shown(parse(study.items[number].diff), _DIFF_CHARS),
            "messages": {letter: message.text for letter, message in study.items[number].messages.items()},
            "choose": study.asks_preference(number),
        }
        for number in items
    ]
    data = {"format": documents.FORMAT, "study": study.id, "arbiter": arbiter, "rubric": asdict(study.rubric)}
    return pages.render("rate.html", rubric=study.rubric, data=data | {"items": blind})
