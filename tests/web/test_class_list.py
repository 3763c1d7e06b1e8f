import re

from running_site import SPEC, submit, text_of


def test_a_list_is_shown_before_it_is_saved_and_can_be_read_again(teacher):
    roster = "Numer,Kto,Pokój\n11,Łukasz Żółć,4\n12,Ewa Bąk,5\n".encode("cp1250")
    asked = teacher.post("/teacher/new-class", {"roster": ("lista.csv", roster)}, name="Polska")
    settings = {"encoding": "cp1250", "column-id": "Numer", "column-name": "Kto"}
    shown = teacher.send(asked, "again", **settings)
    assert "Added Łukasz Żółć (11)" in text_of(shown)
    assert 'Polska</a> <span class="soft">0 students' in teacher.browser.get("/teacher/").text
    assert "Ewa Bąk (12)" in text_of(teacher.send(shown, **settings))


def test_a_list_uploaded_again_shows_its_differences_and_can_be_undone(site, teacher):
    assignment = teacher.assign()
    links = teacher.rows(assignment, "links")
    submit(links["s2"]["link"], a="0.61")
    asked = teacher.upload(
        teacher.school_class, "id,name,email\ns1,Zed Cole,\ns3,Cy Li,bo@example.edu\n", field="roster"
    )
    assert "The id s1 was Ana Ruiz's, but this list gives it to Zed Cole" in text_of(asked)
    teacher.send(asked, remove="on")
    assert {who: row["name"] for who, row in teacher.rows(assignment, "marks").items()} == {
        "s1": "Zed Cole",
        "s3": "Cy Li",
    }
    assert site.visitor().get(links["s2"]["link"]).status_code == submit(links["s2"]["link"], b="1").status_code == 403
    teacher.send(teacher.send(teacher.browser.get(teacher.school_class + "history"), containing="Undo: Made 3"))
    assert teacher.scores(assignment) == {"s1": "", "s2": "1"}
    assert teacher.rows(assignment, "links") == links
    assert "Ana Ruiz" in site.visitor().get(links["s1"]["link"]).text


def test_one_student_is_added_corrected_removed_and_restored(teacher):
    first = teacher.assign()
    second = teacher.post(teacher.school_class + "new", spec=SPEC).url.path
    teacher.upload(first, "id,1a\ns3,0.61\n")
    assert "Added Cy (s3)" in teacher.post(teacher.school_class + "student/add", id="s3", name="Cy").text
    assert "has that id already" in teacher.post(teacher.school_class + "student/add", id="S3").text
    assert (teacher.scores(first)["s3"], teacher.scores(second)["s3"]) == ("1", "")
    link = teacher.rows(first, "links")["s3"]["link"]
    form = teacher.browser.get(teacher.school_class + "student?key=s3")
    assert "same id" in teacher.send(form, id="s1", name="Cy").text
    teacher.send(form, id="s30", name="Cy")
    teacher.send(form, id="s3", name="Cy Twombly")  # from the stale page, on which the id was not touched
    assert teacher.rows(first, "marks")["s30"]["name"] == "Cy Twombly"
    removed = teacher.send(form, "remove")
    assert "nothing was done" in teacher.send(form, name="Cy T.").text
    assert "s30" not in teacher.scores(first)
    teacher.send(removed, containing="Restore Cy")
    assert (teacher.scores(first)["s30"], teacher.rows(first, "links")["s30"]["link"]) == ("1", link)


def test_everyone_has_a_paper_however_they_joined(site, teacher, week):
    own = teacher.assign("id,name\ns2,Bo Li\ns7,Bea Li\n", name="Mixed")
    site.command("publish", "week", "--class", "Mixed", "--teacher", teacher.username)
    published = re.search(r"/teacher/assignments/\d+/", teacher.browser.get(teacher.school_class).text)[0]
    assert published != own
    assert teacher.scores(own).keys() == teacher.scores(published).keys() == {"007", "s2", "s3", "s7"}
