"""Keeps report.html in step with the results. It shows times, which differ in every run, so DVC does not track it."""

from contextlib import suppress

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.store import fingerprint
from flows.project.run import Run, digest_of

_PAGE, _DRAWN_FROM = "report.html", ".report-drawn-from"


def write(run: Run, html: str) -> None:
    """To be called once the results are written."""
    disk.write(run.data(_PAGE), html)
    disk.write(run.data(_DRAWN_FROM), _results(run))


def refresh(run: Run) -> None:
    """After `dvc pull` or `dvc checkout`, the page is missing or shows another run, and yet DVC skips `report`."""
    with suppress(FileNotFoundError):
        if run.data(_PAGE).exists() and run.data(_DRAWN_FROM).read_text() == _results(run):
            return
    run.data(_PAGE).unlink(missing_ok=True)
    if run.data("predictions.json").exists():
        from stages.report import redraw

        # Results that do not fit params.yaml are about to be made again, and the page with them.
        with suppress(OSError, LookupError, ValueError, CommitwrightError):
            redraw(run)


def _results(run: Run) -> str:
    files = run.data("predictions.json"), run.data("statistics.parquet"), run.metrics("scores"), run.metrics("run")
    return fingerprint([digest_of(file) for file in files])
