"""Reads each package back by the LMS's documented rules, and compares its verdicts with the marker's."""

import base64
import html
import os
import re
import subprocess
import sys
import zipfile
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
from support import BANK, SEVEN_POINTS, THREE_POINTS, run, spec_text, write

from grader.documents.editable import pandoc_path
from grader.lms import moodle
from grader.lms.variants import QuestionBank
from grader.marking.examiner import Examiner
from grader.maths import exact
from grader.maths.precision import Number
from grader.problems import kinds
from grader.problems.bank import built_in_folder
from grader.progress import quietly
from grader.setting.spec import read_spec

VARIANTS = 6
PROBLEMS = {kind: {"kind": kind} for kind in kinds.names()} | {
    "inference": {"kind": "line", "ask": ["se_slope", "t", "p", "conclusion", "slope_interval"]},
    "printout": {"kind": "line", "given": "printout", "ask": ["line", "r2_meaning", "residual", "slope_interval"]},
    "vector": {"kind": "line", "ask": ["residuals"]},
}
NASTY = "{1:NM:=5} ~#} <b>& ]]> \\ a/b @@PLUGINFILE@@"


def exported(target, *problems, variants=VARIANTS, **settings):
    write("spec.toml", spec_text(*problems, **settings))
    assert (
        "import"
        in run("export", "spec.toml", "--to", target, "--variants", variants, "--seed", "s", "--out", "package.zip").out
    )
    return "package.zip"


def cloze_gaps(question):
    """Each gap's weight and alternatives: (credit, answer, feedback). The first that matches wins."""
    gaps = []
    for weight, body in re.findall(
        r"\{(\d+):(?:NUMERICAL|MULTICHOICE(?:_V)?):(.*?)\}", question.findtext("questiontext/text")
    ):
        parsed = [re.fullmatch(r"(?:(=)|%(\d+)%)(.+?)(?<!&)#(.*)", text).groups() for text in body.split("~")]
        gaps.append(
            (
                int(weight),
                [
                    (1 if full else int(share) / 100, answer, html.unescape(note))
                    for full, share, answer, note in parsed
                ],
            )
        )
    return gaps


def moodle_grades(alternatives, typed):
    for credit, answer, feedback in alternatives:
        if answer != "*":
            centre, tolerance = map(float, answer.split(":"))
            if abs(float(typed) - centre) > tolerance + 1e-14 * max(1, abs(centre)):
                continue
        return credit, feedback
    raise AssertionError("no alternative matched")


def questions(path):
    return ElementTree.parse(path).findall("question[@type='cloze']")


def canvas_groups(path):
    with zipfile.ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(package.namelist()) - {
            "imsmanifest.xml"
        }
        quiz = ElementTree.fromstring(
            package.read(manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))
        )
    groups = quiz.findall(".//{*}section/{*}section")
    assert all(group.findtext(".//{*}selection_number") == "1" for group in groups)
    return [group.findall("{*}item") for group in groups]


def canvas_passes(item, typed):
    """Every condition that sets a score counts as fully right."""
    entered = round(Decimal(typed), 4)
    for condition in item.iterfind(".//{*}respcondition[{*}setvar]"):
        low, high = (Decimal(condition.findtext(f".//{{*}}{bound}")) for bound in ("vargte", "varlte"))
        if centre := condition.findtext(".//{*}varequal"):
            assert high - Decimal(centre) == Decimal(centre) - low
        if low <= entered <= high:
            return True
    return False


def blackboard_files(path):
    """Each file's rows of fields, in the order of the parts."""
    with zipfile.ZipFile(path) as package:
        return {
            name: [row.split("\t") for row in package.read(name).decode("ascii").split("\r\n")]
            for name in package.namelist()
        }


def blackboard_passes(row, typed):
    kind, _, answer, tolerance = row
    assert kind == "NUM"
    return abs(float(typed) - float(answer)) <= float(tolerance)


def canvas_feedback(item):
    return item.findtext("{*}itemfeedback//{*}mattext")


def trials(variant, gap, policy):
    """Decimals around the key, on its routes and on its mistakes, each with the marker's finding."""
    key, precision = variant.problem.keys[gap.quantity.name], policy.precision
    value = exact.parse(key.value)
    places = precision.places(value)
    near = [exact.rounded(value, places + 1) + exact.shifted(k, -places - 1) for k in range(-16, 17, 2)]
    near += [precision.round(value) + exact.shifted(5 * k, -places - 1) for k in range(-6, 7)]
    near += [exact.rounded(value, places + k) for k in range(-1, 8)]
    examiner = Examiner(variant.problem, policy, BANK.vocabulary)
    for typed in {*near, round(value), *map(precision.round, (-value, *examiner.landmarks(gap.quantity)))}:
        number = Number(typed, exact.decimal_places(typed))
        yield str(number), examiner.try_out(gap.quantity, number)


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_both_packages_give_the_markers_verdicts(problem):
    kind = problem["kind"]
    count = (
        1
        if kind == "seasonal" or "ask" in problem
        else 2
        if kind in ("exponential", "power", "partial", "coded-data")
        else VARIANTS
    )
    bank = QuestionBank(read_spec({"problems": [problem]}, BANK), count, "s", quietly)
    ((_, variants),), policy = bank.problems(), bank.assignment.policy
    in_moodle = questions(exported("moodle", problem, variants=count))
    in_canvas = zip(*canvas_groups(exported("canvas", problem, variants=count)), strict=True)
    named = 0
    for variant, question, items in zip(variants, in_moodle, in_canvas, strict=True):
        assert sum(weight for weight, _ in cloze_gaps(question)) == int(question.findtext("defaultgrade"))
        for gap, (_, alternatives), item in zip(variant.gaps, cloze_gaps(question), items, strict=True):
            assert 0 < len(canvas_feedback(item)) <= 5120
            if gap.part.options:
                right = "ABCD".index(gap.part.answer)
                assert [credit for credit, _, _ in alternatives] == [
                    int(place == right) for place in range(len(alternatives))
                ]
                assert item.findtext(".//{*}varequal") == item.findall(".//{*}response_label")[right].get("ident")
                named += 1
                continue
            for typed, finding in trials(variant, gap, policy):
                credit, feedback = moodle_grades(alternatives, typed)
                assert credit == policy.credit(finding.status), (variant.problem.data, gap.quantity, typed, finding)
                if len(typed.partition(".")[2]) <= 4:
                    assert canvas_passes(item, typed) == (finding.status == "correct"), (variant.problem.data, typed)
                named += bool(finding.mistake) and not feedback.startswith("This is not the right value")
    assert named


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_blackboard_gives_the_markers_verdicts_without_early_rounding(problem):
    spec = read_spec({"problems": [problem]}, BANK)
    bank = QuestionBank(spec._replace(policy=spec.policy._replace(early_rounding=False)), 2, "s", quietly)
    ((_, variants),), policy = bank.problems(), bank.assignment.policy
    files = blackboard_files(exported("blackboard", problem, variants=2))
    for variant, rows in zip(variants, zip(*files.values(), strict=True), strict=True):
        for gap, row in zip(variant.gaps, rows, strict=True):
            if gap.part.options:
                assert row[0] == "MC"
                assert row[3::2] == [
                    "correct" if x == gap.part.answer else "incorrect" for x in gap.part.lettered_options
                ]
                continue
            assert "Do not round until the last step" in row[1]
            key = exact.parse(variant.problem.keys[gap.name].value)
            for typed, finding in trials(variant, gap, policy):
                if blackboard_passes(row, typed) == (finding.status == "correct"):
                    continue
                if finding.status == "correct":  # only a count as a whole number, which the question does not allow
                    assert Fraction(typed) == round(key), (row, typed)
                else:  # only the far end of the range, or between the two neighbours at a tie
                    unit = Fraction(1, 10) ** policy.precision.places(key)
                    assert abs(Fraction(typed) - Fraction(row[2])) == unit / 2 or key % unit == unit / 2, (row, typed)


@pytest.mark.parametrize("slope", ["0.614962", "-0.614962", "0.605001", "0.625", "0.099996", "123456.784999"])
def test_every_rounding_of_a_key_at_the_end_of_its_range_passes(slope):
    problem = {"kind": "slope", "x": [0, 1, 2], "y": [0, float(slope), 2 * float(slope)], "ask": ["slope"]}
    ((_, alternatives),) = cloze_gaps(questions(exported("moodle", problem))[0])
    ((item,),) = canvas_groups(exported("canvas", problem))
    ((row,),) = blackboard_files(exported("blackboard", problem)).values()
    for typed in (str(round(Decimal(slope), places)) for places in range(2, 7)):
        assert moodle_grades(alternatives, typed)[0] == 1, typed
        assert canvas_passes(item, typed) and blackboard_passes(row, typed), typed


def test_a_default_moodle_export_fits_and_a_chosen_number_is_kept():
    said = run("export", "time-series", "--to", "moodle", "--seed", "s", "--out", "fit.xml").out
    count = int(re.search(r"Variants of each problem: (\d+)", said)[1])
    assert 1_800_000 < Path("fit.xml").stat().st_size <= 2_000_000
    assert questions("fit.xml")[count - 1].findtext("name/text").endswith(f"{count:03}")
    write("long.toml", spec_text({"kind": "slope", "text": "Find the slope. " * 100}, instructions="Take care. " * 100))
    with patch.object(moodle, "MAX_BYTES", 40_000):
        said = run("export", "long.toml", "--to", "moodle", "--variants", 9, "--out", "over.xml").out
    assert len(questions("over.xml")) == 9 and re.search(r"about [1-8] fit", " ".join(said.split()))


def test_a_second_export_has_categories_of_its_own():
    def categories():
        run("export", "--to", "moodle", "--variants", 1, "--out", "q.xml")
        return {one.text for one in ElementTree.parse("q.xml").iterfind("question/category/text")}

    first = categories()
    assert len(first) == 5 and first.isdisjoint(categories())


def test_no_solution_names_a_letter():
    solutions = [one.findtext("generalfeedback/text") for one in questions(exported("moodle", {"kind": "predict"}))]
    solutions += [canvas_feedback(item) for item in canvas_groups(exported("canvas", {"kind": "predict"}))[-1]]
    assert all("polation" in text and not re.search(r">[A-D]\. ", text) for text in solutions)


@pytest.mark.parametrize("name", [path.stem for path in sorted(built_in_folder().glob("specs/*.toml"))])
def test_canvas_can_save_every_question_of_a_ready_spec(name):
    run("export", name, "--to", "canvas", "--variants", 1, "--seed", "s", "--out", "quiz.zip")
    for (item,) in canvas_groups("quiz.zip"):
        assert 0 < len(canvas_feedback(item)) <= 5120 and len(item.findtext(".//{*}mattext")) <= 16384


def test_a_written_part_is_an_essay_and_what_is_left_out_is_named():
    spec = spec_text({"kind": "line", "ask": ["slope", "drawn_line", "model_fit", "why"], "size": 10})
    write("s.toml", spec + '\n[[problems.parts]]\nname = "why"\nprompt = "Say why."\nanswer = "It is close."\n')
    said = {
        to: run("export", "s.toml", "--to", to, "--variants", 2, "--out", f"{to}.zip").out
        for to in ("moodle", "canvas", "blackboard")
    }
    assert all("'drawn_line', is left out" in text and "'why', is an essay" in text for text in said.values())
    assert [to for to, text in said.items() if "'model_fit', is left out" in text] == ["blackboard"]
    essays = ElementTree.parse("moodle.zip").findall("question[@type='essay']")
    assert len(essays) == 2 and "It is close." in essays[0].findtext("graderinfo/text")
    assert "It is close." not in questions("moodle.zip")[0].findtext("generalfeedback/text")
    item = canvas_groups("canvas.zip")[-1][0]
    assert item.findtext(".//{*}fieldentry") == "essay_question" and item.find(".//{*}setvar") is None
    assert [*blackboard_files("blackboard.zip").values()][-1][0][::2] == ["ESS", "It is close."]


def test_moodle_takes_roundings_and_early_routes_but_no_neighbour():
    first, second = questions(
        exported("moodle", THREE_POINTS | {"ask": ["line"]}, SEVEN_POINTS | {"ask": ["intercept"]})
    )
    slope, intercept = cloze_gaps(first)[0][1], cloze_gaps(second)[0][1]
    assert [moodle_grades(slope, typed)[0] for typed in ("0.61", "0.605", "0.6", "0.62", "23")] == [1, 1, 0.5, 0, 0]
    assert "upside down" in moodle_grades(slope, "1.65")[1]
    assert [moodle_grades(intercept, typed)[0] for typed in ("0.8", "0.82", "0.85")] == [1, 1, 0]
    assert (
        len(ElementTree.fromstring(base64.b64decode(first.findtext("generalfeedback/file"))).findall("{*}circle")) == 3
    )
    assert "@@PLUGINFILE@@/" + first.find("generalfeedback/file").get("name") in first.findtext("generalfeedback/text")
    assert float(Fraction(slope[0][1].split(":")[0])) == 0.6053


def test_users_text_is_neither_xml_nor_cloze_syntax():
    problem = {"kind": "interpret", "slope": 2, "intercept": 3, "x_name": NASTY, "text": NASTY}
    path = exported("moodle", problem, title=NASTY)
    (question,) = questions(path)
    assert [len(alternatives) for _, alternatives in cloze_gaps(question)] == [4, 4, 4, 4]
    text = question.findtext("questiontext/text")
    assert "<b>&" not in text
    assert "@@PLUGINFILE@@" not in text
    assert NASTY in html.unescape(text)
    assert "a//b" in ElementTree.parse(path).findtext("question/category/text")
    item = canvas_groups(exported("canvas", problem, title=NASTY))[0][0]
    assert NASTY in html.unescape(item.findtext(".//{*}mattext"))
    ((row,), *_) = blackboard_files(exported("blackboard", problem | {"text": f"{NASTY}\t$$\né"})).values()
    assert len(row) == 10 and "<b>" not in row[1] and f"{NASTY} $$ é" in html.unescape(row[1])


def test_an_independent_reader_finds_the_canvas_groups_and_keys():
    Path(exported("canvas", THREE_POINTS | {"ask": ["slope"]}, {"kind": "predict"}, variants=2)).rename("quiz.zip")
    environment = os.environ | {"PATH": f"{Path(pandoc_path()).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(
        [sys.executable, "-c", "import qti2latex; qti2latex.main()", "quiz.zip", "--answer-key", "-o", "quiz.tex"],
        env=environment,
        check=True,
        capture_output=True,
    )
    latex = "".join(path.read_text(encoding="utf-8") for path in Path().rglob("*.tex"))
    assert "0.61" in latex
    assert "Extrapolation" in latex


def test_a_solution_too_long_for_canvas_keeps_its_last_step():
    x = [n + 0.125 for n in range(1000, 1040)]
    problem = {"kind": "line", "x": x, "y": [round(1.7 * v + v * v % 9, 3) for v in x], "ask": ["sse"]}
    said = run("export", write("s.toml", spec_text(problem)), "--to", "canvas", "--out", "quiz.zip").out
    ((item,),) = canvas_groups("quiz.zip")
    assert "cut down" in said and "SSE =" in canvas_feedback(item) and len(canvas_feedback(item)) <= 5120
