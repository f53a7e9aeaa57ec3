"""The rating forms: an HTML page, and a CSV sheet as an alternative. Neither names a system or a commit."""

from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path

from commitwright import disk
from commitwright.changes.diff import parse
from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents, pages
from commitwright.evaluation.pages.diffs import shown
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import MAX_NAME_CHARS, item_numbers
from commitwright.evaluation.study.sheet import empty_sheet, read_sheet

_DIFF_CHARS = 30_000


def export_forms(study: Study, folder: Path, items: Collection[int], arbiter: bool = False) -> tuple[Path, Path]:
    """Writes the page and the sheet. An existing sheet is not replaced, since someone may have filled it in."""
    page = folder / ("arbiter.html" if arbiter else "rate.html")
    disk.write(page, rater_page(study, items, arbiter))
    if not (sheet := page.with_suffix(".csv")).exists():
        disk.write(sheet, empty_sheet(study, items, arbiter))
    return page, sheet


def update_for_arbiter(study: Study, folder: Path, disputed: Collection[int]) -> Path | None:
    """Writes the arbiter's page and sheet for the disputed items, or removes both if there are none.

    An outdated sheet that someone has edited is renamed rather than deleted, and its new path is returned.
    """
    sheet, moved = folder / "arbiter.csv", None
    if sheet.exists() and not (disputed and _items_in(sheet, study) == sorted(disputed)):
        if sheet.read_bytes() == empty_sheet(study, _items_in(sheet, study), arbiter=True).encode():
            sheet.unlink()
        else:
            names = (sheet.with_stem(f"arbiter-earlier-{number}") for number in count(1))
            moved = sheet.rename(next(name for name in names if not name.exists()))
    if disputed:
        export_forms(study, folder, disputed, arbiter=True)
    else:
        sheet.with_suffix(".html").unlink(missing_ok=True)
    return moved


def rater_page(study: Study, items: Collection[int], arbiter: bool = False) -> str:
    blind = [
        {
            "number": number,
            "diff": shown(parse(study.items[number].diff), _DIFF_CHARS),
            "messages": {letter: message.text for letter, message in study.items[number].messages.items()},
            "real": study.items[number].real,
            "choose": study.asks_preference(number),
        }
        for number in items
    ]
    data = {
        "format": documents.FORMAT,
        "study": study.id,
        "arbiter": arbiter,
        "rubric": documents.as_dict(study.rubric),
    }
    return pages.render("rate.html", rubric=study.rubric, data=data | {"items": blind}, max_name_chars=MAX_NAME_CHARS)


def _items_in(sheet: Path, study: Study) -> list[int]:
    """Empty if the sheet cannot be read."""
    with suppress(CommitwrightError):
        return item_numbers(study, [row for ratings in read_sheet(sheet, study) for row in ratings.ratings])
    return []
