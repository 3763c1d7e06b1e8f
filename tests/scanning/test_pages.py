"""From simulated scans and photos to cuttings."""

import io

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scanned import PENCIL, SCALE, Printout, copied, photographed, saved

import grader
from grader.classroom.students import Student
from grader.documents.views import Link
from grader.problems.bank import Bank, built_in_folder
from grader.scanning import files
from grader.scanning.cuttings import FoundPage, LostPage
from grader.scanning.pages import read_pages
from grader.scanning.pictures import encoded

SPEC = {"problems": [{"kind": "line", "ask": ["sum_x", "sum_y", "slope"], "grid": False}, {"kind": "slope"}]}


@pytest.fixture(scope="module")
def assignment():
    return grader.make(SPEC, ["ann", "bob"], seed="pages")


@pytest.fixture
def sheet(assignment):
    return Printout(assignment, assignment.papers[1])


@pytest.fixture
def dice():
    return np.random.default_rng(7)


def read(assignment, *given):
    return [page for _, page in read_pages(given, assignment, {})]


def cuttings(assignment, file):
    (page,) = read(assignment, file)
    assert isinstance(page, FoundPage), page.cause
    return {cutting.label: cutting for cutting in page.cuttings}


def cause(assignment, file):
    (page,) = read(assignment, file)
    assert isinstance(page, LostPage) and page.source == file[0]
    return page.cause


def covered(page, x, y, radius):
    return cv2.circle(page, (round(x * SCALE), round(y * SCALE)), radius * SCALE, 120, -1)


WAYS = {
    "copier.pdf": copied,
    "fitted.tif": lambda page, dice: copied(page, dice, 150, size=0.92, is_bilevel=True),
    "curled.jpg": lambda page, dice: photographed(page, dice, curl=10),
    "small.png": lambda page, dice: photographed(page, dice, 1600, blur=0.7),
    "stapled.heic": lambda page, dice: copied(covered(page, 25, 25, 22), dice, 120),
    "thumb.jpg": lambda page, dice: photographed(covered(page, 570, 815, 30), dice),
}


@pytest.mark.parametrize("name", WAYS)
def test_a_stroke_is_cut_out_where_it_was_drawn_and_the_print_is_not(assignment, sheet, dice, tmp_path, name):
    sheet.stroke("1a", (40, 8), (40, 38), shade=PENCIL)  # through the bottom of the frame
    (page,) = read(assignment, saved(tmp_path / name, WAYS[name](sheet.pages[0], dice)))
    assert page[:4] == (name, "bob", 1, (("1a", "1b", "1c", "2a"),))
    drawn, *empty = page.cuttings
    rows, columns = np.nonzero(drawn.ink < 215)
    left, top, *_ = drawn.frame
    assert np.median(columns) == pytest.approx(left + 40 * SCALE, abs=SCALE)
    assert set(range(top + 10 * SCALE, top + 35 * SCALE)) <= set(rows)
    assert all(np.count_nonzero(cutting.ink < 200) < 40 for cutting in empty)
    assert [cutting.surroundings for cutting in page.cuttings[:3]] == [None] * 3


@pytest.mark.parametrize(
    ("writing", "shown"),
    [
        ([("1a", (10, 23)), ("1b", (10, 23)), ("1c", (10, 23)), ("1b", (-130, 23))], set()),  # working
        ([("1a", (10, 23)), ("1b", (-200, 23))], {"1b", "1c"}),  # empty boxes beside working
        ([("2a", (110, 23))], {"2a"}),  # spilling
        ([("2a", (10, 23)), ("2a", (10, 52))], {"2a"}),  # a second answer below
    ],
)
def test_writing_outside_a_box(assignment, sheet, dice, tmp_path, writing, shown):
    for label, at in writing:
        sheet.write(label, "12.5", at, PENCIL)
    found = cuttings(assignment, saved(tmp_path / "a.jpg", photographed(sheet.pages[0], dice)))
    assert {label for label, cutting in found.items() if cutting.surroundings is not None} == shown


def test_a_line_drawn_on_a_grid_is_kept_and_the_grid_is_not(dice, tmp_path):
    assignment = grader.make("physics-lab", 1, seed="grid")
    sheet = Printout(assignment, assignment.papers[0])
    bare = cuttings(assignment, saved(tmp_path / "a.pdf", copied(sheet.pages[0], dice)))["1a"]
    sheet.stroke("1a", (60, 170), (280, 30), shade=PENCIL)
    drawn = cuttings(assignment, saved(tmp_path / "b.pdf", copied(sheet.pages[0], dice)))["1a"]
    assert np.count_nonzero(bare.ink < 200) < 400
    assert np.count_nonzero((drawn.ink < 200).any(axis=0)) > 0.7 * 220 * SCALE


def test_a_stack_in_any_order_with_its_backs(dice, tmp_path):
    assignment = grader.make("a-level", ["ann", "bob"], seed="stack")
    ann, bob = (Printout(assignment, paper).pages for paper in assignment.papers)
    back = (225 + 30 * np.fliplr(ann[1] / 255)).astype(np.uint8)  # the front shows through
    used = cv2.putText(np.full_like(back, 255), "m = 2", (600, 900), cv2.FONT_HERSHEY_SIMPLEX, 2, PENCIL, 1)
    stack = saved(tmp_path / "stack.pdf", *(copied(page, dice) for page in (bob[1], back, ann[0], used, ann[1])))
    first, second, lost, last = read(assignment, stack)
    assert [page[1:3] for page in (first, second, last)] == [("bob", 2), ("ann", 1), ("ann", 2)]
    assert lost.source == "stack.pdf, page 4" and "No page code" in lost.cause
    kept = Image.open(io.BytesIO(encoded(lost.picture)))
    assert (kept.format, kept.height) == ("JPEG", 900)
    assert np.asarray(kept).min() < 220 < np.median(kept)  # the pencil shows, on white paper


def test_a_page_is_known_by_its_content_and_can_be_skipped(assignment, sheet, dice, tmp_path):
    file = saved(tmp_path / "a.tif", copied(sheet.pages[0], dice), copied(sheet.pages[0], dice))
    first, second = (digest for digest, _ in read_pages([file, ("twice", file[1])], assignment, {}))
    again = read_pages([("renamed", file[1])], assignment, {}, skip={first}.__contains__)
    assert [(digest, page.source) for digest, page in again] == [(second, "renamed, page 2")]


def test_a_linked_sheet_is_read_after_its_student_is_renamed(assignment, dice, tmp_path):
    link = Link.to("https://example.org/p/secret", "example.org", "ABCD", assignment.bank.wording["sheet"])
    sheet = Printout(assignment, assignment.papers[1], {"bob": link})
    renamed = assignment._replace(papers=(assignment.papers[1]._replace(student=Student("77", "Roberta Oyelaran")),))
    found = cuttings(renamed, saved(tmp_path / "a.png", copied(sheet.pages[0], dice)))
    assert [cutting.surroundings for cutting in found.values()] == [None] * 4


def test_pages_that_are_not_this_class_s(assignment, sheet, dice, tmp_path):
    file = saved(tmp_path / "a.png", copied(sheet.pages[0], dice))
    assert "another assignment" in cause(grader.make(SPEC, ["ann", "bob"], seed="other"), file)
    assert "not in the class" in cause(assignment._replace(papers=assignment.papers[:1]), file)


def with_template(assignment, folder, change):
    (folder / "templates").mkdir()
    source = (built_in_folder().parent / "templates/worksheet.typ").read_text("utf-8")
    (folder / "templates/worksheet.typ").write_text(change(source), "utf-8")
    return assignment._replace(bank=Bank.from_folder(folder))


def test_print_that_has_moved_is_lost_and_not_misread(assignment, sheet, dice, tmp_path):
    moved = with_template(
        assignment, tmp_path, lambda text: text.replace("masthead(paper)", "masthead(paper); v(52pt)")
    )
    assert "does not match" in cause(moved, saved(tmp_path / "a.png", copied(sheet.pages[0], dice)))


def test_an_own_template_without_boxes_prints_but_cannot_be_scanned(assignment, sheet, tmp_path):
    plain = '{% include "style.typ" %}\n\n#for paper in {{ papers }} { pages-of(paper, masthead(paper)) }'
    own = with_template(assignment, tmp_path, lambda _: plain)
    assert len(list(grader.render(own, "worksheets", "pdf"))) == 3
    with pytest.raises(grader.InputError, match="your own templates/worksheet"):
        read(own, saved(tmp_path / "a.png", sheet.pages[0]))


def test_what_is_hidden_is_not_taken_for_blank(assignment, sheet, dice, tmp_path):
    _, left, top, *_ = sheet.boxes["1b"]
    page, glaring = sheet.pages[0], sheet.pages[0].copy()
    for label in ("1a", "1b", "1c"):
        x, y, width, height = (round(length * SCALE) for length in sheet.boxes[label][1:])
        box = glaring[y - 4 : y + height + 4, x - 4 : x + width + 4]
        box[:] = np.maximum(box, 220)
    pictures = {
        "box for 1b": covered(page.copy(), left + 65, top + 17, 32),
        "code at the top": covered(page.copy(), 298, 40, 20),
        "more than one page": np.hstack([page, Printout(assignment, assignment.papers[0]).pages[0]]),
        "corner marks": page[:, 300:-300],
        "box for 1a, 1b, 1c cannot": glaring,
        "No page code": np.full_like(page, 20),
    }
    for words, picture in pictures.items():
        assert words in cause(assignment, saved(tmp_path / "a.jpg", picture))


def test_files_that_cannot_be_read(assignment, sheet, tmp_path):
    photo, pdf = (saved(tmp_path / name, sheet.pages[0])[1].read_bytes() for name in ("a.jpg", "a.pdf"))
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>/ID[(a)(a)]/Root" % (b"o" * 32, b"u" * 32)
    contents = [(b"", "not a PDF"), (photo[:9000], "damaged"), (pdf[:300], "damaged")]
    for content, words in [*contents, (pdf.replace(b"/Root", lock), "password")]:
        (tmp_path / "bad").write_bytes(content)
        assert words in cause(assignment, ("bad", tmp_path / "bad"))
    assert "cannot be opened" in cause(assignment, ("gone", tmp_path / "gone"))


def test_limits(assignment, tmp_path):
    for name in ("huge.png", "huge.pdf"):
        Image.new("1", (9000, 8000), 1).save(tmp_path / name)
        assert "65 million pixels" in cause(assignment, (name, tmp_path / name))
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(files.MAX_PAGES + 1):
            document.new_page(10, 10)
        document.save(tmp_path / "long.pdf")
    with pytest.raises(grader.InputError, match="2,000 pages"):
        read(assignment, ("long.pdf", tmp_path / "long.pdf"))


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_is_paper(mode, tmp_path):
    pixels = np.array([[[0, 0, 0, 0], [0, 0, 0, 255], [0, 0, 0, 51]]], np.uint8)
    Image.fromarray(pixels).convert(mode).save(tmp_path / "a.png")
    assert files.sides_of([("a.png", tmp_path / "a.png")])[0].picture().tolist() == [[255, 0, 204]]
