"""From rating in headless Chromium to the analysis."""

from pathlib import Path

from studies import FORMULA, HOSTILE, SYSTEMS, analysed, create, rate, study

PAGE = Path("studies/pilot/rate.html")


def start(page, name):
    page.fill("#name", name)
    page.keyboard.press("Enter")
    return page


def messages(page):
    return page.locator("#messages .message").all_text_contents()


def chosen(page):
    return page.locator("[aria-pressed=true]").all_text_contents()


def download(page, act):
    with page.expect_download() as saving:
        act()
    saving.value.save_as(saving.value.suggested_filename)
    return saving.value.suggested_filename


def test_a_rater_works_by_keyboard_through_a_reload_to_the_analysis(visit):
    create()
    page, seen = start(visit(PAGE), "r1"), []
    for number in range(4):
        assert page.inner_text("#done") == f"{number} of 4 done"
        assert page.locator(".line.added").all_text_contents() == [f"+{HOSTILE}"]
        good = [text.endswith("good") for text in messages(page)]
        seen += messages(page)
        page.keyboard.type("43" if good[0] else "10")
        if number == 1:
            page.reload()
            assert chosen(page) == list("43" if good[0] else "10")
        page.keyboard.type("9z" + ("43b" if good[1] else "10a"))
        if number < 3:
            page.keyboard.press("Enter")
    assert {f"{HOSTILE}, good", f"{FORMULA}, poor"} <= set(seen)
    study("add", "pilot", download(page, lambda: page.keyboard.press("Enter")))
    assert "Send that file back" in page.inner_text("#status")
    assert analysed()["people"]["preferred"] == {SYSTEMS[0]: 1, SYSTEMS[1]: 0}

    results = visit(Path("studies/pilot/analysis.html"))
    assert results.inner_text(".means tbody tr").split()[:2] == [SYSTEMS[0], "4.00"]
    assert results.locator("figure img").evaluate("image => image.naturalWidth") > 0


def test_on_a_phone_the_rubric_stays_in_view_and_unfinished_work_can_be_sent(visit):
    create("--rubric", "ericommitter")
    page = start(visit(PAGE, width=360), "r1")
    page.get_by_role("group", name="Message A accuracy").get_by_text("2").click()
    rubric = page.locator("#rubric .criterion:visible")
    assert "Integrity what" in rubric.inner_text()
    assert 0 < rubric.bounding_box()["y"] < 800 - rubric.bounding_box()["height"] + 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    name = download(page, lambda: page.click("#save"))
    assert "Not finished: 4 of 4" in page.inner_text("#status")
    assert "r1, item 1, message A: no integrity_what" in study("add", "pilot", name, status=1)


def test_two_tabs_share_a_raters_work_and_two_raters_do_not(visit):
    create()
    first = start(visit(PAGE), "r1")
    second = visit(PAGE)
    second.keyboard.press("ArrowRight")
    second.keyboard.type("1")
    first.keyboard.type("23")
    first.keyboard.press("ArrowUp")
    first.keyboard.type("4")
    assert chosen(first) == ["2", "4"]
    first.keyboard.press("ArrowRight")
    assert chosen(first) == ["1"]
    first.click("#rater")
    assert chosen(start(first, "r2")) == []


def test_a_browser_that_stores_nothing_says_so_and_still_works(visit):
    create()
    page = visit(PAGE)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    start(page, "r1").keyboard.type("12")
    assert page.is_visible("#forgetful")
    assert chosen(page) == ["1", "2"]


def test_the_arbiter_sees_only_what_is_disputed(visit):
    key = create("--rubric", "curation")
    study("add", "pilot", rate(key, "r1", lambda *_: 0), rate(key, "r2", lambda item, *_: int(item == 3)))
    study("analyse", "pilot")
    page = start(visit(Path("studies/pilot/arbiter.html")), "r3")
    assert (page.inner_text("#done"), messages(page)) == ("0 of 1 done", [key["items"]["3"]["messages"]["A"]["text"]])
    page.keyboard.type("1")
    study("add", "pilot", download(page, lambda: page.click("#onward")))
    assert analysed()["curation"]["kept"] == [f"owner/project@{key['items']['3']['commit']}"]
