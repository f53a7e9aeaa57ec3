"""From rating in headless Chromium to the analysis."""

import json
import re
from base64 import b64decode
from pathlib import Path

import pytest
from studies import FORMULA, HOSTILE, SYSTEMS, analysed, create, made_up_run, rate, study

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
    second = start(visit(PAGE), "R1")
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


def test_each_opening_asks_who_is_there_and_a_reload_keeps_the_tabs_rater(visit):
    create()
    first = start(visit(PAGE), "Ann")
    first.keyboard.type("12")
    second = visit(PAGE)
    assert (second.is_visible("#work"), second.input_value("#name")) == (False, "")
    start(second, "Bo").keyboard.type("3")
    for page, name, scores in ((first, "Ann", ["1", "2"]), (second, "Bo", ["3"])):
        page.reload()
        assert (page.inner_text("#rater"), chosen(page)) == (name, scores)
    first.goto(first.url)
    assert not first.is_visible("#work")
    assert first.locator("#names button").all_text_contents() == ["Continue as Ann", "Continue as Bo"]
    second.click("#rater")
    second.reload()
    assert (second.is_visible("#work"), second.input_value("#name")) == (False, "")


def test_work_from_the_released_page_is_still_there(released, visit):
    old = start(visit(PAGE), 'Zoë "Z" 2')
    old.keyboard.type("4310a")
    old.close()
    study("analyse", "pilot")
    page = visit(PAGE)
    page.get_by_role("button", name='Continue as Zoë "Z" 2').click()
    assert (chosen(page), page.inner_text("#done")) == (list("4310A"), "1 of 2 done")


def before_a_longer_item(visit):
    """Item 1 is done. It has one message and item 2 has two, so a score comes to lie where "Next item" is."""
    run = made_up_run()
    second = create(name="draft", run=run)["items"]["2"]["commit"]
    for commit in run["commits"]:
        texts = ("one", "two" if commit["commit"] == second else "one")
        commit["messages"] = dict(zip(SYSTEMS, texts, strict=True))
    create("--rubric", "ericommitter", run=run)
    page = start(visit(PAGE), "r1")
    page.keyboard.type("11111")
    button = page.locator("#onward").bounding_box()
    page.keyboard.press("ArrowRight")
    score = page.get_by_role("group", name="Message B accuracy").get_by_text("2").bounding_box()
    shift = score["y"] - button["y"]
    page.keyboard.press("ArrowLeft")
    page.add_style_tag(content=f"#onward {{ margin-top: {shift}px; }}")
    return page, score["x"] + 15, score["y"] + 15


@pytest.mark.parametrize("way", ["double", "triple", "two single", "tap"])
def test_a_second_click_does_not_score_the_next_item(visit, way):
    page, x, y = before_a_longer_item(visit)
    if way == "tap":
        touch = page.context.new_cdp_session(page)
        for slip in (0, 4):
            touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x + slip, "y": y}]})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    elif way == "two single":
        page.mouse.click(x, y)
        page.mouse.click(x + 4, y)
    else:
        page.mouse.click(x, y, click_count=2 if way == "double" else 3)
    page.wait_for_timeout(1100)
    assert (page.input_value("#place"), chosen(page)) == ("Item 2", [])
    assert page.get_attribute(".question.current", "aria-label") == "Message A accuracy"
    page.mouse.click(x, y)
    assert chosen(page) == ["2"]


def test_a_held_key_acts_once(visit):
    def hold(key):
        for _ in range(6):
            page.keyboard.down(key)

    create("--rubric", "curation")
    page, saved = start(visit(PAGE), "r1"), []
    page.on("download", lambda file: saved.append(file))
    hold("1")
    hold("Enter")
    hold("1")
    assert (page.input_value("#place"), chosen(page)) == ("Item 2", [])
    hold("ArrowRight")
    assert page.input_value("#place") == "Item 3"
    for key in ("1", "Enter", "ArrowRight"):
        page.keyboard.up(key)
    page.keyboard.type("1\n1\n1")
    download(page, lambda: hold("Enter"))
    page.wait_for_timeout(200)
    assert len(saved) == 1


def test_a_score_and_a_preference_can_be_cleared(visit):
    create()
    page = start(visit(PAGE), "r1")
    page.get_by_role("group", name="Message A expressiveness").get_by_text("4").dblclick()
    page.keyboard.type("32")
    page.keyboard.press("Backspace")
    assert chosen(page) == ["4", "3"]
    page.keyboard.type("10b")
    page.keyboard.press("Delete")
    assert (chosen(page), page.inner_text("#done")) == (list("4310"), "0 of 4 done")
    page.keyboard.type("a")
    for at in (-1, 0):
        page.get_by_role("button", name="Clear").nth(at).click()
    page.reload()
    rows = json.loads(Path(download(page, lambda: page.click("#save"))).read_text())["ratings"]
    assert [(list(row["scores"].values()), row["preferred"]) for row in rows[:2]] == [([3], False), ([1, 0], False)]


def test_the_pages_files_say_whose_they_are_and_which_is_newer(visit):
    create("--rubric", "curation", "-n", 1)
    page = start(visit(PAGE), "Ann")
    for score in "01":
        page.locator(".choice").get_by_text(score).click()
        Path(download(page, lambda: page.press("#save", "Enter"))).rename(f"{score}.json")
    study("add", "pilot", "1.json", "--rater", "R1")
    assert "in already as R1" in study("add", "pilot", "0.json", "--rater", "R2", status=1)
    Path("0.json").touch()
    assert "newer ratings count" in study("add", "pilot", "0.json", "--revise")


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


@pytest.mark.parametrize("width", [320, 1280])
def test_keys_scroll_a_long_diff_and_leave_the_answers_alone(visit, width):
    run = made_up_run(1)
    run["commits"][0]["diff"] += "\n+one more line" * 300
    create(run=run)
    page, heights = start(visit(PAGE, width=width), "r1"), []
    for key in ("Home", "PageDown", "Space", "Shift+ArrowDown", "End", "PageUp", "Home"):
        page.keyboard.press(key)
        heights.append(page.locator(".line").last.bounding_box()["y"])
    assert heights[0] > heights[1] > heights[2] > heights[3] > heights[4] < heights[5] < heights[6] == heights[0]
    assert heights[4] < 800
    page.keyboard.type("4")
    assert page.get_by_role("group", name="Message A expressiveness").locator("[aria-pressed=true]").count() == 1


def test_keys_correct_a_finished_item(visit):
    create()
    page = start(visit(PAGE), "r1")
    page.keyboard.type("4310a\n")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("12")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("3b")
    assert chosen(page) == list("1213B")
    page.keyboard.press("Enter")
    assert (page.input_value("#place"), page.inner_text("#done")) == ("Item 2", "1 of 4 done")


@pytest.mark.parametrize("levels", [5, 10])
def test_a_scale_stays_on_one_line_on_a_small_phone(visit, levels):
    lines = ['title = "Own"', "[criteria.clarity]", 'question = "Clear?"']
    Path("own.toml").write_text("\n".join(lines + [f'levels.{level} = "So."' for level in range(levels)]))
    create("--rubric", "own.toml")
    page = start(visit(PAGE, width=320), "r1")
    page.keyboard.type("1")
    boxes = [button.bounding_box() for button in page.locator(".question").first.locator("button").all()]
    assert len(boxes) == levels + 1 and len({box["y"] for box in boxes}) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_any_real_name_goes_from_the_page_to_the_analysis(visit):
    names = [
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # Persian, with a non-joiner
        "\u0dc1\u0dca\u200d\u0dbb\u0dd3",  # Sinhala, with a joiner
        "\U00031350 \u660e",  # a Chinese letter of Unicode 15
        "Mar\u00eda de los \u00c1ngeles " * 5 + "O'Neill-Smith, Jr.",
        "\u660e" * 100,
    ]
    create("--rubric", "preference", "-n", 1)
    page = visit(PAGE, width=320)
    assert not start(page, "\u200b ").is_visible("#work")
    for name in (*names, "\u202aAnn\u202c"):
        start(page, name).keyboard.type("a")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        study("add", "pilot", download(page, lambda: page.press("#save", "Enter")))
        page.press("#rater", "Enter")
    assert set(analysed()["people"]["raters"]) == {*names, "Ann"}


@pytest.mark.parametrize("score", [0, 1])
def test_the_dot_charts_axis_is_the_whole_scale(visit, score):
    study("add", "pilot", rate(create("--rubric", "curation"), "r1", lambda *_: score))
    analysed()
    uri = visit(Path("studies/pilot/analysis.html")).get_attribute("figure img", "src")
    labels = re.findall(r">(\d[^<]*)</text>", b64decode(uri.partition(",")[2]).decode())
    assert labels == ["0%", "25%", "50%", "75%", "100%"]
