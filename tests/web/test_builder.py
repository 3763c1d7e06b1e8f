"""The builder in Chromium, and its reading of pasted cells."""

import re
import tomllib
from pathlib import Path

import browsing
import pytest
from playwright.sync_api import expect
from running_site import PASSWORD, ROSTER
from support import run, write

from grader.errors import InputError
from grader.problems import kinds
from grader.setting.spec import ready_specs
from grader.web.builder.pasting import read_pasted

POINTS = {"x": [1, 2, 3], "y": ["2.5", 4, "7.25"]}
# What has no control, or is written in a way that no control would write it.
AWKWARD = """title = "Awkward"
precision = "4dp+2sf"
story = ["sport", "science"]
instructions = "One\\nTwo"

[kinds.mine]
kind = "line"
title = "Mine"
size = 5
ask = "slope"

[[problems]]
kind = "mine"

[[problems]]
kind = "Line"
notation = "A + BX"
x = [1, 2.50, "7/2", 6]
y = [2, 3, 5, 9]
x_name = "two\\nlines"
at = [4, 7]
ask = ["prediction", "slope"]
points = [1, 3, 0.5]

[[problems]]
kind = "matrix"
a = [[1, 0], [1, 1], [1, 2]]
b = [6, 0, 0]
"""


@pytest.mark.parametrize(
    "text",
    [
        "1\t2.5\n2\t4\n3\t7.25\n",
        "x\ty\n1\t2,5\n2\t4\n3\t7,25",
        "y\tx\n2.5\t1\n4\t2\n7.25\t3",
        "1;2,5\n2;4\n3;7,25",
        "1\t2\t3\n2,5\t4\t7,25",
        "1, 2, 3\n2.5, 4, 7.25",
        "x\t1\t2\t3\ny\t2.5\t4\t7.25",
        "(1, 2.5) (2, 4) (3, 7.25)",
        "x\ty\n1\t2.5\n2\t4\n3 7.25",
    ],
)
def test_cells_are_read_however_they_lie(text):
    assert read_pasted(text, kinds.load("line")) == POINTS


def test_headings_periods_and_the_missing_value_are_read():
    names = {"x_name": "Load", "x_unit": "N", "y_name": "Length", "y_unit": ""}
    assert read_pasted("Load (N)\tLength\n1\t2.5\n2\t4\n3\t7.25", kinds.load("line")) == POINTS | names
    assert read_pasted("2019 Q4\t5\n2020 Q1\t7", kinds.load("forecast"))["x"] == ["2019 Q4", "2020 Q1"]
    assert read_pasted("Jan 2020\t5\nFeb 2020\t7", kinds.load("forecast"))["x"] == ["Jan 2020", "Feb 2020"]
    assert read_pasted("1\t5\n2\tk\n3\t9", kinds.load("missing-k"))["y"] == [5, "k", 9]
    read = read_pasted("Time (s)\tCost (k)\n1\t5\n2\tk\n3\t9", kinds.load("missing-k"))
    assert (read["y"], read["y_unit"]) == ([5, "k", 9], "k")
    read = read_pasted("Year\tSales since Jan 2020\n2020\t5\n2021\t7", kinds.load("forecast"))
    assert read["y_name"] == "Sales since Jan 2020"


@pytest.mark.parametrize(
    "text", ["1\t2\n2\tfour\n3\t5", "1\t2\t3\n4\t5\t6\n7\t8\t8", "1\n2\n3", "words", "1\t2\n2\t\n3\t5", "1\t2\n" * 9000]
)
def test_doubtful_cells_are_refused(text):
    with pytest.raises(InputError):
        read_pasted(text, kinds.load("line"))


@pytest.fixture
def page(site, teacher, page):
    """The builder of a new class."""
    teacher.assign(ROSTER)
    page.set_viewport_size({"width": 1366, "height": 800})
    cookies = teacher.browser.cookies.items()
    page.context.add_cookies([{"name": name, "value": value, "url": site.address} for name, value in cookies])
    page.goto(site.address + teacher.school_class + "new")
    return page


def inspect(page, name):
    for width in (360, 1366):
        page.set_viewport_size({"width": width, "height": 800})
        browsing.inspect(page, f"builder-{name}-{width}")


def press(page, name):
    with page.expect_event("load"):
        page.get_by_role("button", name=name, exact=True).click()


def add(page, kind):
    page.get_by_label("Add a problem").select_option(kind)
    press(page, "Add")


def unfold(page, title):
    page.get_by_text(title, exact=True).evaluate("summary => summary.parentElement.open = true")


def upload(page, text):
    unfold(page, "Start from a ready or saved spec")
    page.get_by_label("Or a file").set_input_files(write("up.toml", text))
    press(page, "Upload")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_own_data_from_paste_to_marks(page, teacher):
    inspect(page, "empty")
    page.get_by_label("Title").fill("Springs")
    add(page, "line")
    sheet, data = page.locator("#sheet"), page.get_by_label("Your data")
    data.fill(wrong := "Load (N)\tLength (cm)\n1\t2,5\n2\tfour\n3\t7,5")
    expect(page.locator("#fault-0")).to_contain_text("'four' is not a number")
    press(page, "Issue papers")
    expect(page.locator(".finish form")).to_contain_text(["put right first"])
    expect(data).to_have_value(wrong)
    data.fill(wrong.replace("four", "5"))
    expect(sheet).to_contain_text("Length (cm)")
    expect(page.locator(".finish form [role=alert]")).to_have_count(0)
    for part in ("Σx", "Σy", "Σxy", "Σx²", "Line"):
        page.get_by_role("checkbox", name=part, exact=True).uncheck()
    unfold(page, "More parts")
    page.get_by_role("checkbox", name="Prediction", exact=True).check()
    expect(page.locator("#fault-0")).to_contain_text("“Prediction” needs “Value of x to use”")
    inspect(page, "fault")
    page.get_by_label("Value of x to use").fill("4")
    page.get_by_label("Points for Prediction", exact=True).fill("3")
    page.get_by_label("Points for Prediction", exact=True).press("Enter")
    expect(sheet).to_contain_text("5 points")
    press(page, "Add a part of your own")
    page.get_by_label("What you ask").fill("Twice the slope")
    page.get_by_label("Formula", exact=True).fill("2 * slope")
    press(page, "Add a part of your own")
    page.get_by_label("What you ask").last.fill("Is it a good model?")
    page.get_by_label("Model answer").last.fill("Yes: the points are on a line.")
    expect(sheet).to_contain_text("Is it a good model?")
    page.reload()
    page.get_by_label("Show answers").check()
    expect(sheet.locator("b.key")).to_have_text([re.compile("5/2|2.5"), "0", "10", "5", re.compile("Yes")])
    inspect(page, "own")
    run("make", write("own.toml", downloaded(page)), "--copies", 1, "--out", "own", "--format", "html")
    page.get_by_label("Title").fill("Springs, at the last moment")
    press(page, "Issue papers")
    expect(page.get_by_role("heading", level=1)).to_have_text("Springs, at the last moment")
    assignment = page.url[page.url.index("/teacher") :]
    teacher.waited(teacher.browser.get(assignment))
    teacher.upload(assignment, "id,1a,1b,1c,1d\ns1,2.5,1,10,5\n")
    assert teacher.scores(assignment)["s1"] == "5"


def test_what_was_previewed_is_issued_once(page, teacher):
    for kind in ("slope", "forecast", "parabola"):
        add(page, kind)
    press(page, "Move up: Parabola, item 3")
    press(page, "Remove: Forecast, item 3")
    press(page, "Undo")
    press(page, "Copy: Slope, item 1")
    page.go_back()
    page.reload()
    expect(page.locator("#editor h2")).to_have_text(["1. Slope", "2. Slope", "3. Parabola", "4. Forecast"])
    press(page, "Other stories")
    stories = [text.partition(". ")[0] for text in page.locator("#sheet .lead > p").all_inner_texts()]
    form = teacher.browser.get(teacher.school_class + "new")
    first, second = (teacher.send(form, containing="Issue papers").url.path for _ in range(2))
    assert first == second != form.url.path
    assert "out of date" in teacher.send(form, containing="Issue papers", spec=AWKWARD).text
    page.goto(page.url.partition("/teacher")[0] + str(teacher.marked_paper(first, "s1").url.path))
    assert [text.partition(". ")[0] for text in page.locator(".lead > p").all_inner_texts()] == stories


def test_opening_and_editing_loses_nothing(page):
    upload(page, AWKWARD)
    assert downloaded(page) == AWKWARD
    for item in ("Least-squares line, item 1", "Matrix least squares, item 3", "Least-squares line, item 2"):
        press(page, f"Edit: {item}")
    page.get_by_label("Title").fill("Changed")
    expected = tomllib.loads(AWKWARD) | {"title": "Changed"}
    assert tomllib.loads(downloaded(page)) == expected
    page.get_by_label("Points for Slope", exact=True).fill("2")
    expected["problems"][1]["points"] = {"prediction_2": 3, "slope": 2}
    assert tomllib.loads(downloaded(page)) == expected
    page.get_by_label("Value of x to use").fill("4")
    expect(page.locator("#shown-1")).to_contain_text("3 points")
    press(page, "Edit as text")
    page.get_by_label("The spec, in TOML").fill("title = oops")
    expect(page.locator("#paper-fault")).to_contain_text("not valid TOML")
    press(page, "Back to the controls")
    expect(page.get_by_label("The spec, in TOML")).to_have_value("title = oops")
    inspect(page, "text")


def test_a_saved_spec_serves_another_class(page, site, teacher):
    page.get_by_label("Spec", exact=True).select_option("physics-lab")
    press(page, "Open")
    press(page, "Edit: Least-squares line, item 1")
    inspect(page, "ready")
    press(page, "Save")
    teacher.assign(ROSTER)
    page.goto(site.address + teacher.school_class + "new")
    page.get_by_label("Spec", exact=True).select_option(label="Straight-line graphs and their uncertainties")
    press(page, "Open")
    assert downloaded(page) == ready_specs()["physics-lab"].read_text(encoding="utf-8")
    stranger = teacher.colleague("builder-stranger")
    assert stranger.post(teacher.school_class + "new/edit", draft="{}").status_code == 404
    stranger.assign(ROSTER)
    assert "saved-" not in stranger.browser.get(stranger.school_class + "new").text
    press(page, "Remove: Least-squares line, item 2")
    press(page, "Save")
    press(page, "Replace it")
    unfold(page, "Your saved specs")
    press(page, "Delete Straight-line graphs and their uncertainties")
    press(page, "Delete it")
    expect(page.get_by_text("Your saved specs")).to_have_count(0)


def test_every_kind_has_controls_and_a_sheet(teacher):
    teacher.assign(ROSTER)
    for kind in kinds.names():
        text = teacher.post(teacher.school_class + "new/edit", draft="{}", do="add", kind=kind).text
        assert 'name="ask"' in text and 'class="problem"' in text, kind


def test_typing_outlives_a_sign_in(page, site, teacher):
    add(page, "slope")
    page.context.clear_cookies(name="sessionid")
    page.get_by_label("Title").fill("Typed while signed out")
    page.get_by_role("button", name="Issue papers").click()
    expect(page.locator("#unsent")).to_be_visible()
    with page.expect_popup() as popup:
        page.get_by_role("link", name="sign in again").click()
    popup.value.get_by_label("Username").fill(teacher.username)
    popup.value.get_by_label("Password").fill(PASSWORD)
    press(popup.value, "Sign in")
    press(page, "Issue papers")
    expect(page.get_by_role("heading", level=1)).to_have_text("Typed while signed out")


def test_a_story_of_ones_own_and_a_problem_too_slow_to_preview(page):
    add(page, "slope")
    unfold(page, "Your own words")
    press(page, "Write a story for random numbers")
    page.get_by_label("The story's opening sentence").fill("Snails race.")
    expect(page.locator("#sheet")).to_contain_text("Snails race.")
    page.get_by_label("The story's x: most").fill("")
    expect(page.locator("#fault-0")).to_have_text("The story's x: “most” is missing.")
    never_clear = 'ask = ["r_estimate", "which_line", "model_fit", "outlier_point"]\nsize = 40\ncount = 49'
    upload(page, f'[[problems]]\nkind = "line"\n{never_clear}\n[[problems]]\nkind = "slope"')
    expect(page.locator("#shown-0 .message")).to_have_count(1)
    expect(page.locator("#shown-1 .problem")).to_have_count(1)
