"""The second step on the site: uploading again, ruling, undoing, and syncing with a folder."""

import random
import re
from pathlib import Path

import pytest
from running_site import submit, text_of
from support import run

ASKS = "would replace answers or lower marks"


def link_of(teacher, assignment, who):
    return teacher.rows(assignment, "links")[who]["link"]


def undo(teacher, place, words):
    return teacher.send(teacher.browser.get(place + "history?online"), containing=f"Undo: {words}")


def test_an_old_spreadsheet_does_not_beat_a_newer_online_answer(teacher):
    assignment = teacher.assign()
    teacher.upload(assignment, "id,1a\ns1,9\n")
    submit(link_of(teacher, assignment, "s1"), a="0.61")
    assert "Marks changed: 1" in teacher.upload(assignment, "id,1a\ns1,9\ns2,0.61\n").text
    assert "Marks changed: 0" in teacher.upload(assignment, "id,1a\ns1,9\n", "copy.csv").text
    teacher.upload(assignment, "Timestamp,id,1a\n2020-01-15 10:00,s1,8\n", "form.csv")
    assert teacher.scores(assignment) == {"s1": "1", "s2": "1"}


def test_the_site_asks_before_it_lowers_a_mark_and_again_if_more_has_changed(teacher):
    assignment = teacher.assign()
    submit(link_of(teacher, assignment, "s1"), a="0.61")
    asked = teacher.upload(assignment, "id,1a\ns1,7\ns2,7\n")
    assert "Ana Ruiz (s1): 1 → 0 (1a: '0.61' → '7', 1 → 0)" in text_of(asked)
    assert teacher.scores(assignment) == {"s1": "1", "s2": ""}
    submit(link_of(teacher, assignment, "s2"), a="0.61")
    again = teacher.send(asked)
    assert "Bo Li (s2): 1 → 0" in text_of(again)
    for _ in range(2):
        assert "Marked." in teacher.send(again).text
    assert teacher.scores(assignment) == {"s1": "0", "s2": "0"}
    assert "Undid" in teacher.send(undo(teacher, assignment, "Read a.csv")).text
    assert teacher.scores(assignment) == {"s1": "1", "s2": "1"}


def test_undoing_an_attempt_gives_it_back_and_a_stale_undo_does_nothing(site, teacher):
    assignment = teacher.assign(attempts=1)
    link = link_of(teacher, assignment, "s1")
    submit(link, a="5")
    asked = undo(teacher, assignment, "Ana Ruiz (s1) answered")
    assert ASKS in asked.text
    in_another_tab = undo(teacher, assignment, "Ana Ruiz (s1) answered")
    teacher.send(asked)
    assert "undone already" in teacher.send(in_another_tab).text
    assert "1 attempt left" in site.visitor().get(link).text
    assert teacher.scores(assignment)["s1"] == ""


def test_a_ruling_lands_only_on_the_answer_that_the_teacher_saw(teacher):
    assignment = teacher.assign()
    link = link_of(teacher, assignment, "s1")
    submit(link, a="5")
    stale = teacher.marked_paper(assignment, "s1")
    submit(link, a="0.6")
    assert "has changed since" in teacher.send(stale, containing="Save 1a", score="0").text
    teacher.override(assignment, "s1", "1a", score="0.25")
    teacher.override(assignment, "s2", "1a", comment="See me")
    assert teacher.scores(assignment) == {"s1": "0.25", "s2": ""}
    submit(link, a="23/38")
    assert teacher.scores(assignment)["s1"] == "1"


def test_the_teacher_names_the_columns_of_answers_on_screen(teacher):
    assignment = teacher.assign()
    asked = teacher.upload(assignment, "Kto,Nachylenie,Wyraz\ns1,0.61,0.26\n")
    assert '<option value="Nachylenie">' in asked.text
    teacher.send(asked, "again", **{"column-id": "Kto", "column-1a": "Nachylenie", "column-1b": "Wyraz"})
    assert teacher.scores(assignment)["s1"] == "2"


@pytest.mark.parametrize("seed", range(2))
def test_publishing_and_fetching_in_any_order_end_in_the_same_marks(site, teacher, week, seed):
    chance, name = random.Random(seed), f"Synced {seed}"
    place = ["week", "--class", name, "--teacher", teacher.username]
    site.command("publish", *place)
    classes = teacher.browser.get("/teacher/").text
    teacher.school_class = re.search(rf'href="([^"]+)">{name}<', classes)[1]
    assignment = re.search(r"/teacher/assignments/\d+/", teacher.browser.get(teacher.school_class).text)[0]

    def in_folder(who, typed):
        Path("a.csv").write_text(f"id,1a\n{who},{typed}\n")
        run("grade", "week", "a.csv")

    def on_site(who, typed):
        if ASKS in (page := teacher.upload(assignment, f"id,1b\n{who},{typed}\n", "b.csv")).text:
            teacher.send(page)

    steps = [
        in_folder,
        on_site,
        lambda who, typed: submit(link_of(teacher, assignment, who), a=typed),
        lambda who, typed: run("override", "week", who, "1b", "--score", 0.5),
        lambda who, typed: teacher.override(assignment, who, "1a", score="0.75"),
        lambda who, typed: (run("override", "week", who, "1a", "--score", 0.1), run("undo", "week")),
    ] * 2 + [lambda *_: site.command("fetch", *place), lambda *_: site.command("publish", *place)]
    for step in chance.sample(steps, len(steps)):
        step(chance.choice(["007", "s2", "s3"]), chance.choice(["0.61", "0.26", "7"]))
    run("students", "add", "week", "f9", "--name", "From Folder")
    teacher.post(teacher.school_class + "student/add", id="w9", name="From Web")
    submit(link_of(teacher, assignment, "w9"), a="0.61")
    for command in chance.sample(["publish", "fetch"], 2):
        site.command(command, *place)
    marks = {
        s["id"]: "" if s["score"] is None else str(s["score"]) for s in run("grade", "week", "--json").json["students"]
    }
    assert marks == teacher.scores(assignment)
    assert (marks["w9"], marks["f9"]) == ("1", "")
    for who, score in marks.items():
        assert f'id="score">{score or 0}<' in site.visitor().get(link_of(teacher, assignment, who)).text


def test_a_folder_in_two_classes_fetches_from_the_right_one(site, teacher, week):
    own, links = ["--teacher", teacher.username], {}
    Path("other.toml").write_text('title = "Twice"\n[[problems]]\nkind = "slope"\n')
    run("make", "other.toml", "--copies", 1, "--out", "twice", "--format", "html")
    for name in ("Morning", "Evening"):
        site.command("publish", "twice", "--class", name, *own)
        links[name] = re.search(r"http\S+", Path("twice/teacher/links.csv").read_text())[0]
    submit(links["Evening"], a="987")
    assert "absent" not in site.command("fetch", "twice", *own)
    submit(links["Morning"], a="654")
    assert "'Morning', 'Evening'" in site.command("fetch", "twice", *own, fails=True)
    site.command("fetch", "twice", "--class", "Evening", *own)
    assert run("grade", "twice", "--json").json["students"][0]["parts"][0]["typed"] == "987"
