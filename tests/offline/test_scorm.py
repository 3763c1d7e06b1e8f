"""The package in a frame of scorm-again, an independent player."""

import json
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browsing import inspect
from playwright.sync_api import expect
from static_host import npm_package
from support import THREE_POINTS, assigned, run, spec_text, write

from grader.offline import marker
from grader.offline.drawing import task_json
from grader.offline.tasks import OwnPaper
from grader.studying.attempts import Rules

pytestmark = pytest.mark.usefixtures("runtime")
WRITTEN = '[[problems.parts]]\nname = "comment"\nprompt = "Is a line a good model?"\n'

# The LMS's database is `stored`, which changes only when a commit succeeds.
PLAYER = """<!doctype html><html lang="en"><title>LMS</title><meta name="viewport" content="width=device-width">
<body style="margin: 0"><script src="scorm12.min.js"></script><script>
window.API = new Scorm12API({ logLevel: 5 });
window.stored = JSON.parse(decodeURIComponent(location.hash.slice(1)));
API.loadFromJSON(stored);
window.errors = [];
for (const name of ["LMSGetValue", "LMSSetValue", "LMSCommit", "LMSFinish"]) {
  const usual = API[name].bind(API);
  API[name] = (...given) => {
    if (window.isDown && /Commit|Finish/.test(name)) return "false";
    const result = usual(...given);
    if (API.LMSGetLastError() !== "0") errors.push([name, ...given]);
    if (/Commit|Finish/.test(name)) stored = JSON.parse(JSON.stringify(API.renderCMIToJSONObject().cmi));
    window.isFinished ||= name === "LMSFinish";
    return result;
  };
}
</script><iframe title="Lesson" src="course/7/index.html" style="width: 100%; height: 98vh; border: 0"></iframe>"""


def upload(spec, *options):
    write("spec.toml", spec)
    said = run("export", "spec.toml", "--to", "scorm", "--out", "package.zip", *options).out
    zipfile.ZipFile("package.zip").extractall("www/course/7")
    shutil.copy(npm_package("scorm-again") / "dist/scorm12.min.js", write("www/player.html", PLAYER).parent)
    return said


def launch(page, host, learner="ana", stored=None):
    core = {"student_id": learner}
    if stored:
        core |= {key: stored["core"][key] for key in ("lesson_status", "score")} | {"entry": "resume"}
    page.goto("about:blank")
    page.goto(
        f"{host}/player.html#"
        + json.dumps({"core": core, "suspend_data": stored["suspend_data"] if stored else ""}).replace("%", "%25")
    )
    lesson = page.frame_locator("iframe")
    lesson.get_by_role("button", name="Save and close").wait_for()
    return lesson


def close_window(page):
    page.evaluate("document.querySelector('iframe').remove()")
    assert page.evaluate("errors") == []
    return page.evaluate("stored")


def submit(lesson, number, **answers):
    for letter, text in answers.items():
        lesson.locator(f"[name='{number}{letter}']").fill(text)
    lesson.get_by_role("button", name=f"Submit problem {number}").click()
    expect(lesson.locator(f"#outcome-{number} .receipt").first).to_be_visible(timeout=90_000)


def test_work_resumes_and_the_score_is_recorded(page, host):
    first, second = THREE_POINTS | {"ask": ["slope", "intercept"]}, THREE_POINTS | {"ask": ["sum_x", "comment"]}
    said = upload(spec_text(first, second, title="A & B <1>") + WRITTEN, "--attempts", "5")
    assert "no teacher would see them: 2b" in said and said.count("read the keys") == 1
    listed = {file.get("href") for file in ElementTree.parse("www/course/7/imsmanifest.xml").findall(".//{*}file")}
    assert listed | {"imsmanifest.xml"} == set(zipfile.ZipFile("package.zip").namelist())
    assert Path("package.zip").stat().st_size < 10**7

    lesson = launch(page, host)
    submit(lesson, 1, a="−23/38", b="5/19")
    lesson.locator("[name='2a']").fill("1 + 1; 50%")
    stored = close_window(page)
    assert page.evaluate("isFinished") and (stored["core"]["exit"], stored["core"]["lesson_status"]) == (
        "suspend",
        "incomplete",
    )
    assert stored["core"]["score"] == {"raw": "33.3333", "min": "0", "max": "100"}

    page.evaluate("localStorage.clear()")  # as on another device
    lesson = launch(page, host, stored=stored)
    expect(lesson.locator("#outcome-1")).to_contain_text("1 / 2 · 4 attempts left")
    assert [lesson.locator(f"[name='{label}']").input_value() for label in ("1a", "2a")] == ["−23/38", "1 + 1; 50%"]
    page.evaluate("isDown = true")
    submit(lesson, 1, a="0.61")
    expect(lesson.locator("#outcome-1")).to_contain_text("has not saved")
    stored = close_window(page)
    assert stored["core"]["score"]["raw"] == "33.3333"

    lesson = launch(page, host, stored=stored)  # the browser still has what the LMS refused
    assert page.evaluate("stored.core.score.raw") == "66.6667"
    submit(lesson, 2, a="2")
    lesson.get_by_role("button", name="Save and close").click()
    expect(lesson.get_by_role("alert")).to_contain_text("Your work is saved")
    core = close_window(page)["core"]
    assert (core["score"]["raw"], core["lesson_status"]) == ("100", "completed")


def test_each_learner_keeps_one_variant_until_the_problems_change(page, host):
    upload(spec_text({"kind": "slope"}), "--seed", "1")
    seen = [launch(page, host, learner).locator(".data").inner_text() for learner in ("1", "2", "3", "4", "1")]
    assert seen[0] == seen[-1] and len(set(seen)) > 2
    submit(page.frame_locator("iframe"), 1, a="1234")
    stored = close_window(page)
    upload(spec_text({"kind": "slope"}), "--seed", "2")
    lesson = launch(page, host, "1", stored)
    expect(lesson.locator("#replaced")).to_be_visible()
    assert lesson.locator("[name='1a']").input_value() == ""
    page.goto(f"{host}/course/7/index.html")
    expect(page.locator("#unrecorded")).to_contain_text("could not reach your LMS")
    submit(page, 1, a="1234")
    expect(page.locator("#outcome-1")).to_contain_text("not recorded")
    inspect(page, "scorm")  # outside the frame, into which axe does not look


def test_a_paper_that_could_not_resume_is_refused():
    write("spec.toml", spec_text(*[THREE_POINTS | {"ask": ["sum_x", "sum_y", "slope", "intercept"]}] * 50))
    assert "4,096" in run("export", "spec.toml", "--to", "scorm", "--out", "package.zip", fails=True).error


def test_long_answers_never_crowd_out_later_ones(monkeypatch):
    monkeypatch.setattr(marker, "_shown", lambda page: {"status": page.status})
    assignment = assigned(*[THREE_POINTS | {"ask": ["slope", "intercept", "sum_x"]}] * 50)
    task, saved, refused = task_json(OwnPaper(assignment, Rules(), is_scorm=True)), "", 0
    for number in range(1, 51):
        for slope in ("0.61" + " = 23/38" * 30, "0.61"):
            fields = {"problem": str(number), f"{number}a": slope, f"{number}b": "0.26", f"{number}c": "2"}
            reply = json.loads(marker.answer(task, json.dumps({"fields": fields, "saved": saved})))
            saved, refused = reply["saved"], refused + (reply["status"] != 200)
            if reply["status"] == 200:
                break
    assert refused and reply["percent"] == 100 and len(saved) < 4080
