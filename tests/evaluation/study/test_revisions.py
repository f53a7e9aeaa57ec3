"""Each person counts once, with their newest ratings, and what is handed out follows."""

import csv
import os
import shutil
from itertools import count, permutations
from pathlib import Path

import pytest
from studies import analysed, create, rate, study

from commitwright.evaluation.study.folder import study_folder

FOLDER = Path("studies/pilot")
ARBITERS_SHEET = FOLDER / "arbiter.csv"


@pytest.fixture
def send():
    """Writes a curation's file that keeps the items in `kept`. Each is an hour newer than the one before."""
    key, hours = create("--rubric", "curation"), count(1)

    def write(name, kept, form="page", **fields):
        hour = next(hours)
        path = Path(f"ratings-{hour}.{'csv' if form == 'sheet' else 'json'}")
        if form == "sheet":
            rows = "".join(f"{name},{item},A,{int(item in kept)}\n" for item in "1234")
            path.write_text(f"rater,item,message,what_and_why\n{rows}")
        else:
            stamp = {"saved": f"2025-01-01T{hour:02}:00:00.000Z", "browser": name.lower()} if form == "page" else {}
            rate(key, name, lambda item, *_: int(str(item) in kept), **stamp | fields).rename(path)
        os.utime(path, (1_700_000_000 + hour * 3600,) * 2)
        return path

    return write


def add(*arguments, status=0):
    return study("add", "pilot", *arguments, status=status)


def counting():
    stored = study_folder("pilot").ratings().values()
    return {r.rater: "".join(str(row.item) for row in r.ratings if row.scores["what_and_why"]) for r in stored}


def for_the_arbiter():
    with ARBITERS_SHEET.open(encoding="utf-8-sig") as file:
        return "".join(row["item"] for row in csv.DictReader(file))


EVERY_FORM = pytest.mark.parametrize("form", ["page", "page without a time", "sheet"])


@EVERY_FORM
def test_a_pseudonym_holds_for_the_same_file_and_for_later_ones(send, form):
    ann = send("Ann", "12", form)
    add(ann, "--rater", "R1")
    assert "R1: these ratings are in already" in add(shutil.copy(ann, f"copy{ann.suffix}"), ann)
    assert "in already as R1" in add(ann, "--rater", "R2", status=1)
    later = send("ANN", "13", form)
    assert "--revise" in add(later, status=1)
    add(ann, later, send("Bo", "13", form), "--revise")
    assert counting() == {"R1": "13", "Bo": "13"}
    assert "third person" in add(send("Ann", "4", form), "--arbiter", status=1)
    assert "in already as R1" in add(send("Ann", "4", form, browser=""), "--arbiter", "--rater", "R3", status=1)
    assert "ann" not in str(analysed()["people"]["raters"]).lower()


@EVERY_FORM
def test_no_order_of_files_puts_an_older_one_back(send, form):
    files = [send("Ann", kept, form) for kept in "123"]
    for at in range(3):
        add(*reversed(files[: at + 1]), "--revise")
    files[0].touch()
    for order in (*permutations(files), files[:1]):
        add(*order, "--revise")
        assert counting() == {"Ann": "3"}
    assert "one file" in add(*files, "--restore", status=1)
    add(files[1], "--restore")
    add(*files, "--revise")
    assert counting() == {"Ann": "2"}


@EVERY_FORM
def test_an_older_file_that_was_never_added_does_not_count(send, form):
    older, newer = send("Ann", "1", form), send("Ann", "2")
    add(newer)
    assert "--restore" in add(older, newer, "--revise", status=int(form != "page"))
    assert counting() == {"Ann": "2"}


def test_the_newest_of_a_pages_files_counts_even_if_it_returns_to_earlier_scores(send):
    files = [send("Ann", "1", ratings=[{"item": 1, "message": "A", "scores": {"what_and_why": 0}}]), send("Ann", "1")]
    add(*files)
    for kept in "21":
        files.append(send("Ann", kept))
        add(*files, "--revise")
        assert counting() == {"Ann": kept}


def test_equal_sheets_without_names_are_two_people_but_one_file_is_not(send):
    first, second = send("", "12", "sheet"), send("", "12", "sheet")
    add(first, "--rater", "R1")
    assert "in already as R1" in add(first, "--rater", "R2", status=1)
    add(second, "--rater", "R2")
    add(first, second)
    first.write_text(first.read_text().replace("\n,", "\nAnn,"))
    assert "exactly the ratings of R1" in add(first, status=1)
    assert counting() == {"R1": "12", "R2": "12"}


@EVERY_FORM
def test_two_people_of_one_name_are_told_apart_once(send, form):
    first, second = send("Sam", "1", form), send("Sam", "2", form, browser="another")
    add(first, second, "--revise", status=1)
    add(first)
    add(second, "--rater", "Sam B")
    add(second, first, "--revise")
    assert counting() == {"Sam": "1", "Sam B": "2"}


def test_a_name_is_the_same_however_its_accents_are_composed(send):
    add(send("Zo\u00eb", "1"), "--rater", "R1")
    add(send("Zoe\u0308", "2", "sheet"), "--revise")
    assert counting() == {"R1": "2"}


def test_one_pseudonym_is_not_given_to_several_people(send):
    assert "several raters" in add(send("Ann", "1"), send("Bo", "1"), "--rater", "R1", status=1)


def test_ratings_that_are_taken_out_of_the_folder_are_forgotten(send):
    add(ann := send("Ann", "1"), "--rater", "R1")
    shutil.rmtree(FOLDER / "ratings")
    add(ann, "--rater", "R2")
    assert counting() == {"R2": "1"}


def test_the_forms_follow_a_revision(send):
    files = [send("Ann", "12"), send("Bo", "1")]
    add(*files)
    assert for_the_arbiter() == "2"
    files.append(send("Bo", "13"))
    add(*files, "--revise")
    assert for_the_arbiter() == "23"

    filled = ARBITERS_SHEET.read_text().replace(",\n", ",1\n")
    ARBITERS_SHEET.write_text(filled)
    add(ruling := shutil.copy(ARBITERS_SHEET, "ruling.csv"), "--rater", "Cy")
    assert (ARBITERS_SHEET.read_text(), (FOLDER / "curated.jsonl").exists()) == (filled, True)

    assert "arbiter-earlier-1.csv" in add(ruling, *files, send("Bo", "134"), "--revise")
    assert (for_the_arbiter(), (FOLDER / "arbiter-earlier-1.csv").read_text()) == ("234", filled)
    assert '"number":4' in (FOLDER / "arbiter.html").read_text()
    assert not (FOLDER / "curated.jsonl").exists()

    add(send("Bo", "12"), "--revise")
    assert [path.name for path in FOLDER.glob("arbiter*")] == ["arbiter-earlier-1.csv"]
    assert len((FOLDER / "curated.jsonl").read_text().splitlines()) == 2
