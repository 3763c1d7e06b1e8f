"""Printed worksheets: their codes, boxes and layouts."""

import json

import numpy as np
import pypdfium2
import pytest
import zxingcpp
from typer.testing import CliRunner

import grader
from grader.cli import app
from grader.documents.codes import PageCode, assignment_digits, paper_digits
from grader.documents.views import Link
from grader.setting.spec import load_spec, ready_specs


def pictures(content, scale=4):
    with pypdfium2.PdfDocument(content) as document:
        return [np.array(page.render(scale=scale).to_pil().convert("L")) for page in document]


def sheets(assignment, **options):
    return [file.content for file in grader.render(assignment, "worksheets", "pdf", **options)][:-1]


def page_counts(spec, **changes):
    return {len(pictures(sheet, 0.1)) for sheet in sheets(grader.make(load_spec(spec, changes), 3, seed="pages"))}


def test_every_page_names_its_assignment_paper_and_number():
    assignment = grader.make("time-series", ["ann", "bob"], seed="codes")
    links = {"bob": Link.to("https://example.org/p/secret", "example.org", "ABCD", assignment.bank.wording["sheet"])}
    for paper, sheet in zip(assignment.papers, sheets(assignment, links=links), strict=True):
        read = [PageCode.read(zxingcpp.read_barcode(page[:260]).text) for page in pictures(sheet)]
        own = assignment_digits(assignment), paper_digits(assignment, paper), paper.key == "bob"
        assert len(read) > 3
        assert read == [(*own, number) for number in range(1, len(read) + 1)]


@pytest.mark.parametrize("layout", ["roomy", "compact"])
@pytest.mark.parametrize("spec", ["a-level", "linear-algebra"])
def test_the_key_says_where_each_box_is_drawn(tmp_path, spec, layout):
    run = CliRunner().invoke
    run(app, ["make", spec, "--copies", "2", "--seed", "boxes", "--layout", layout, "--out", str(tmp_path / "set")])
    for paper in json.loads(run(app, ["key", str(tmp_path / "set"), "--json"]).stdout)["papers"]:
        pages = pictures((tmp_path / "set/students" / f"{paper['student']}.pdf").read_bytes())
        for part in (part for problem in paper["problems"] for part in problem["parts"]):
            page, (left, top, width, height) = pages[part["box"][0] - 1], (round(4 * v) for v in part["box"][1:])
            box = page[top : top + height, left : left + width]
            if part["quantity"] == "reliable":
                assert np.count_nonzero(np.diff(box[:, 9] < 200)) == (8 if layout == "roomy" else 6)  # ruled lines
                continue
            assert height >= 4 * 34
            assert box[8:-8, 8:-8].min() == 255
            framed = page[top - 2 : top + height + 2, left - 2 : left + width + 2]
            assert max(edge.min() for edge in (framed[:4, 20], framed[-4:, 20], framed[20, :4], framed[20, -4:])) < 200


def test_the_key_has_no_boxes_without_pdfs(tmp_path):
    run = CliRunner().invoke
    run(app, ["make", "--copies", "1", "--format", "html", "--out", str(tmp_path / "set")])
    key = run(app, ["key", str(tmp_path / "set"), "--json"]).stdout
    assert '"label"' in key and '"box"' not in key


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("layout", ["roomy", "compact"])
def test_a_level_fits_one_sheet(paper, layout):
    assert page_counts("a-level", paper=paper, layout=layout) == {2}


def test_problems_give_way_to_save_a_page():
    counts = [page_counts(None, problems=[{"kind": "slope", "story": "plain"}] * count) for count in (3, 4, 6)]
    assert counts == [{1}, {1}, {2}]


def test_compact_never_takes_more_paper():
    for spec in ready_specs():
        one = [grader.make(load_spec(spec, {"layout": layout}), 1, seed="less") for layout in ("compact", "roomy")]
        compact, roomy = (len(pictures(sheets(assignment)[0], 0.1)) for assignment in one)
        assert compact <= roomy, spec


def test_an_unknown_layout_is_refused():
    with pytest.raises(grader.InputError, match="compact"):
        load_spec(None, {"layout": "compcat"})
