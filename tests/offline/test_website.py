"""The static site in Chromium, under a sub-path, from a host that knows few file types."""

import csv
import gzip
import json
import re
import shutil
from pathlib import Path

import numpy
import pytest
from browsing import inspect
from playwright.sync_api import expect
from running_site import needs
from static_host import wait_for_marker
from support import THREE_POINTS, files_in, run, spec_text, write

pytestmark = pytest.mark.usefixtures("runtime")
ROSTER = "id,name\n007,Ana Ruiz\ns2,Bo Li\n"
OWN = THREE_POINTS | {"ask": ["slope", "intercept"]}


def issue(*options):
    write("roster.csv", ROSTER)
    write("spec.toml", spec_text(OWN, {"kind": "slope"}, title="Week 3"))
    run("make", "spec.toml", "--roster", "roster.csv", "--out", "week", "--format", "html", "--seed", "1", *options)


def codes():
    return {row["id"]: row for row in csv.DictReader(Path("week/online/codes.csv").read_text().splitlines())}


def test_practice(page, host):
    write("spec.toml", spec_text({"kind": "slope"}, OWN, {"kind": "line", "ask": ["drawn_line"]}))
    run("export", "spec.toml", "--to", "web", "--out", "www/maths/week 1", "--variants", "2", "--seed", "1")
    page.goto(f"{host}/maths/week 1/")
    inspect(page, "static-home")
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/practice-1-*")
    first, rows = page.url, [row.split()[-4:] for row in page.locator(".data tr").all_inner_texts()]
    x, y = (
        re.findall(r"-?[\d.]+", " ".join(row.locator("td").all_inner_texts()).replace("−", "-"))
        for row in page.locator(".data tr").all()
    )
    page.fill("[name='1a']", f"{numpy.polyfit(list(map(float, x)), list(map(float, y)), 1)[0]:.4f}")
    page.keyboard.press("Enter")
    expect(page.locator(".outcome")).to_contain_text("All correct", timeout=90_000)
    inspect(page, "static-solved")
    page.get_by_role("link", name="Try another").first.click()
    page.wait_for_url(lambda url: "practice-1-" in url and url != first)
    assert rows != [row.split()[-4:] for row in page.locator(".data tr").all_inner_texts()]

    page.get_by_role("link", name="All topics").click()
    expect(page.locator("#progress")).to_contain_text("1 of 3 topics solved")
    page.locator(".topic").nth(1).click()
    page.fill("[name='2a']", "38/23")
    expect(page.locator("#reading-2a")).to_contain_text("38/23", timeout=90_000)
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#part-2a")).to_contain_text("upside down")
    inspect(page, "static-mistake")
    page.get_by_role("button", name="Show the solution").click()
    expect(page.locator("main")).to_contain_text("Worked solution")
    page.get_by_role("link", name="Try another").click()  # the teacher's own data has one variant, which starts afresh
    expect(page.locator("[name='2a']")).to_have_value("")

    page.goto(f"{host}/maths/week 1/practice-3-1.html")
    page.get_by_role("slider").first.press("PageUp")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".outcome")).to_contain_text("0 of 1", timeout=90_000)
    inspect(page, "static-drawn")


def test_a_marker_that_failed_to_load_is_loaded_again(page, host):
    write("spec.toml", spec_text(OWN))
    run("export", "spec.toml", "--to", "web", "--out", "www")
    Path("www/runtime/pyodide.bin").rename("away")
    page.goto(f"{host}/practice-1-1.html")
    page.fill("[name='1a']", "0.61")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".sending")).to_contain_text("Your work is still here")
    Path("away").rename("www/runtime/pyodide.bin")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".outcome")).to_contain_text("1 of 2", timeout=90_000)


def test_a_student_opens_checks_and_hands_in_their_own_paper(page, host):
    issue("--self-check")
    run("export", "week", "--to", "web", "--out", "www/w3", "--variants", "1", "--url", f"{host}/w3/")
    page.goto(f"{host}/w3/")
    page.fill("#code", "AAAAA-AAAAA")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No paper has that code")
    inspect(page, "static-code")
    page.fill("#code", codes()["007"]["code"].lower().replace("0", "o").replace("1", "l"))
    page.keyboard.press("Enter")
    expect(page.locator(".who")).to_contain_text("Ana Ruiz")
    for slope in ("7", "8", "9", "-23/38"):
        page.fill("[name='1a']", slope)
        page.fill("[name='1b']", "≈0,26")
        page.keyboard.press("Enter")
        expect(page.locator("[name='was-1a']")).to_have_value(slope, timeout=90_000)
    expect(page.locator("#outcome-1")).to_contain_text("1 / 2 · Check as often", timeout=90_000)
    slope = run("key", "week", "--json").json["papers"][0]["problems"][1]["parts"][0]["answer"]
    page.fill("[name='2a']", slope)
    page.reload()
    expect(page.locator("#outcome-1")).to_contain_text("1 / 2 · Check as often", timeout=90_000)
    inspect(page, "static-paper")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers").click()
    download.value.save_as(name := download.value.suggested_filename)
    graded = run("grade", "week", name, "--json").json
    assert ([student["score"] for student in graded["students"]], graded["review"]) == ([2, None], [])

    page.goto(codes()["s2"]["link"])  # on the same computer
    expect(page.locator(".who")).to_contain_text("Bo Li")
    wait_for_marker(page)
    assert page.input_value("[name='1a']") == page.input_value("[name='2a']") == ""

    page.goto(f"{host}/w3/textbook.html")
    for points, said in ("(2, 3) (1, 1) (-1, -2.0)", "cannot be checked here"), ("(0, 0) (1, 2) (2, 4)", "Correct"):
        page.fill("#points", points)
        page.fill("#slope", "2")
        page.get_by_role("button", name="Check").click()
        expect(page.locator("#textbook")).to_contain_text(said, timeout=90_000)
    inspect(page, "static-textbook")


def test_the_site_shows_nobody_and_no_issued_numbers():
    issue("--self-check")
    assert "Problem 1 is not among" in run("export", "week", "--to", "web", "--out", "www", "--variants", "2").out
    site, seed = files_in("www"), json.loads(Path("week/teacher/papers.json").read_text())["seed"]
    readable = b"".join(content for name, content in site.items() if not name.startswith("runtime/")).decode("latin-1")
    given = codes()
    for secret in ("Ana Ruiz", "Bo Li", "23/38", f'"seed":"{seed}"', given["007"]["code"].replace("-", "")):
        assert secret not in readable
    run("students", "remove", "week", "s2")
    write("www/CNAME", "mine")
    run("export", "week", "--to", "web", "--out", "www", "--variants", "2")
    assert codes() == {"007": given["007"]}
    assert [name.split("/")[0] for name in site.keys() ^ files_in("www").keys()] in (
        ["papers", "CNAME"],
        ["CNAME", "papers"],
    )


def test_what_is_refused():
    issue()
    for target in ("web", "scorm"):
        assert "--self-check" in run("export", "week", "--to", target, "--out", "out", fails=True).error
    assert "holds something else" in run("export", "spec.toml", "--to", "web", "--out", "week", fails=True).error
    assert "limit" in run("export", "--to", "web", "--out", "out", "--variants", "0", fails=True).error
    issue("--self-check")
    assert "address" in run("export", "week", "--to", "web", "--out", "out", "--url", "school.org", fails=True).error
    for private in ("week", "week/online"):
        assert "its codes" in run("export", "week", "--to", "web", "--out", private, fails=True).error
    assert not Path("out").exists()


def test_node_compiles_the_marker_in_advance():
    needs("Node.js", shutil.which("node"))
    run("export", "--to", "web", "--out", "www")
    listing = gzip.decompress(Path("www/runtime/compiled.bin").read_bytes()).partition(b"\n")[0]
    assert any(re.search(r"marking/.*examiner.*\.pyc$", path) for path in json.loads(listing))
