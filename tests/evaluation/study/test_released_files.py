import json
from pathlib import Path

import pytest
from studies import analysed, study

pytestmark = pytest.mark.usefixtures("released")


@pytest.mark.parametrize("name", ["pilot", "clean"])
def test_a_released_study_gives_its_released_analysis(name):
    before = json.loads(Path(f"metrics/studies/{name}.json").read_text(), parse_float=lambda x: pytest.approx(float(x)))
    assert analysed(name=name) == before


def test_released_predictions_give_the_same_study():
    study("create", "again", "--from", "predictions.json")
    for file in ("study.json", "rate.csv"):
        assert Path("studies/again", file).read_text() == Path("studies/pilot", file).read_text()


def test_a_pseudonym_without_a_receipt_is_asked_about_once():
    files, before = ["returned/ann-first.json", "returned/ann-second.json", "returned/bo.json"], analysed()
    assert "exactly the ratings of R1" in study("add", "pilot", *files, "--revise", status=1)
    study("add", "pilot", files[1], "--rater", "R1")
    assert "ann-first.json: R1: left out" in study("add", "pilot", *files, "--revise")
    assert analysed() == before


def test_someone_else_with_the_scores_of_a_released_rater_counts():
    Path("cy.json").write_text(Path("returned/bo.json").read_text().replace('"Bo"', '"Cy"'))
    study("add", "pilot", "cy.json", "returned/bo.json")
    assert analysed()["people"]["raters"] == ["Bo", "Cy", "R1"]


def test_a_released_arbiters_sheet_is_read_and_replaced():
    sheet = Path("studies/clean/arbiter.csv")
    Path("ruling.csv").write_text(sheet.read_text().rstrip() + "1\n")
    study("add", "clean", "ruling.csv", "--rater", "Cy")
    assert len(analysed(name="clean")["curation"]["kept"]) == 2
    Path("bo.json").write_text(Path("returned/clean-ann.json").read_text().replace('"Ann"', '"Bo"'))
    study("add", "clean", "bo.json", "--revise")
    assert not list(sheet.parent.glob("arbiter*"))
