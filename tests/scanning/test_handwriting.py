"""The handwriting reader, on answers drawn with the test pen."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest

from grader.scanning.cuttings import Handwriting
from grader.scanning.handwriting import Form, Reader, Sight, is_empty
from tests.pen import CROSSINGS, crossed_out, cutting_of, moved, width_of, written

SCANS = [(0, 30, False), (1, 110, False), (2, 30, True), (3, 130, True)]  # seed, shade, whether a photo


@pytest.fixture(scope="module")
def reader():
    return Reader()


def box(text, seed=0, shade=30, is_photo=False):
    return cutting_of(written(text, random.Random(seed)), seed, shade, is_photo)


def read(reader, cutting, key, form=Form.NUMBER):
    return reader.read(cutting, form, key.__eq__, [key])


@pytest.mark.parametrize(
    ("form", "text", "typed"),
    [
        *((Form.NUMBER, text, text) for text in ["1", "-7", "1104", "0.6053", "-28.9", "0,61", "-3,5", ".75", "23/38"]),
        (Form.NUMBER, "-11/14", "-11/14"),
        (Form.NUMBER, "{23/38}", "23/38"),
        (Form.NUMBER, "-{1/7}", "-1/7"),
        (Form.NUMBER, "{-119/30}", "-119/30"),
        (Form.NUMBER, "2{1/4}", "2 1/4"),
        (Form.NUMBER, "1  1/2", "1 1/2"),
        (Form.NUMBER, "m=0.61", "m=0.61"),
        (Form.NUMBER, "12.5 cm", "12.5cm"),
        (Form.NUMBER, "59 kg", "59kg"),
        (Form.NUMBER, "59 bat", "59bat"),
        (Form.LINE, "y=0.61x+0.26", "y=0.61x+0.26"),
        (Form.LINE, "ŷ = 4,5 - 2x", "y=4,5-2x"),
        (Form.LINE, "y = -3t + 27", "y=-3t+27"),
        (Form.LINE, "y=(23/38)x-5", "y=(23/38)x-5"),
        (Form.LINE, "y={23/38}x+{5/19}", "y=23/38x+5/19"),
        *((Form.CHOICE, text, text.upper()) for text in "ABCDabc"),
        (Form.CHOICE, "(B)", "(B)"),
        (Form.OTHER, "(1.5, 3.2)", "(1.5, 3.2)"),
        (Form.OTHER, "[2, -4]", "[2, -4]"),
    ],
)
def test_a_right_answer_settles(reader, form, text, typed):
    assert [read(reader, box(text, *scan), typed, form) for scan in SCANS] == [Handwriting(typed, True)] * len(SCANS)


@pytest.mark.parametrize(
    ("form", "text", "keys"),
    [
        (Form.NUMBER, "7.38", ["1.38", "7.88", "7.33", "738", "73.8", "-7.38", "7.3", "7.381"]),
        (Form.NUMBER, "-49", ["49", "-4.9", "-99", "-43", "-149"]),
        (Form.NUMBER, "125", ["12", "12 s", "1.25", "-125", "25"]),
        (Form.NUMBER, "21138", ["21/38"]),
        (Form.NUMBER, "{5/6}", ["6/5", "-5/6", "56", "5/8"]),
        (Form.LINE, "y=2x-3", ["y=2x+3", "y=-2x-3", "y=2x-8", "y=2-3"]),
        (Form.CHOICE, "B", ["A", "C", "D"]),
    ],
)
def test_the_key_neither_passes_a_near_miss_nor_bends_its_reading(reader, form, text, keys):
    for scan in SCANS[1:3]:
        seen = {read(reader, box(text, *scan), key, form)[:2] for key in keys}
        assert seen == {(text.strip("{}"), False)}


def test_a_minus_run_into_a_bar_is_not_passed_over(reader):
    strokes = written("{3/7}", random.Random(3))
    assert not read(reader, cutting_of([*strokes, np.array([[-45, 58], [5, 55]])]), "3/7").is_clear
    strokes = written("y=", random.Random(3))
    end = strokes[-1][-1]
    strokes += [np.array([end, end + np.array([48, 0])]), *moved(written("3x", random.Random(3)), end[0] + 70, 0)]
    assert not read(reader, cutting_of(strokes), "y=3x", Form.LINE).is_clear


def test_a_digit_halfway_between_two_settles_as_one_at_most(reader):
    for reach in range(10, 60, 6):  # a 1 whose flag grows into a 7
        cutting = cutting_of([np.array([[0, 30 - reach / 2], [reach, 0], [reach * 0.6, 100]])])
        one, seven = (read(reader, cutting, key) for key in "17")
        assert one.text == seven.text
        assert not (one.is_clear and seven.is_clear)


@pytest.mark.parametrize("how", CROSSINGS)
@pytest.mark.parametrize(
    ("form", "text"), [(Form.NUMBER, "5"), (Form.NUMBER, "-0.61"), (Form.LINE, "y=2x+3"), (Form.CHOICE, "C")]
)
def test_crossed_out_work_goes_to_the_teacher(reader, form, text, how):
    dice = random.Random(4)
    cutting = cutting_of(crossed_out(written(text, dice), how, dice))
    assert reader.read(cutting, form, lambda _: True, [text])[1:] == (False, "crossed out or written over")


def test_a_digit_written_over_another_nearly_always_goes_to_the_teacher(reader):
    """Some pairs, such as a 3 under an 8, make one tidy digit."""
    dice, pairs = random.Random(5), list(combinations("02345679", 2))
    cuttings = [cutting_of(written(f"{a}.25", dice) + moved(written(b, dice), -6, 5)) for a, b in pairs]
    doubts = [reader.read(cutting, Form.NUMBER, lambda _: True, []).doubt for cutting in cuttings]
    assert doubts.count("crossed out or written over") >= 0.85 * len(pairs)


@pytest.mark.parametrize(
    ("form", "first", "second", "is_below"),
    [(Form.NUMBER, "12", "34", False), (Form.NUMBER, "0.61", "0.61", True), (Form.CHOICE, "A", "C", False)],
)
def test_two_answers_go_to_the_teacher(reader, form, first, second, is_below):
    one, other = (written(text, random.Random(6)) for text in (first, second))
    cutting = cutting_of(one + (moved(other, 0, 130) if is_below else moved(other, width_of(one) + 170, 0)))
    assert reader.read(cutting, form, lambda _: True, [])[1:] == (False, "more than one answer")


def test_a_question_mark_or_a_power_is_no_digit(reader):
    dice = random.Random(7)
    squared = written("3", dice) + moved([0.55 * stroke for stroke in written("2", dice)], 70, -35)
    for cutting in (box("?"), box("4?"), cutting_of(squared)):
        assert not reader.read(cutting, Form.NUMBER, lambda _: True, []).is_clear


def test_writing_that_leaves_the_cutting_is_not_clear(reader):
    cutting = box("345")
    ink = np.roll(cutting.ink, -np.flatnonzero((cutting.ink < 128).any(0))[0], axis=1)
    assert read(reader, cutting._replace(ink=ink), "345")[1:] == (False, "runs out of the box")


def with_dirt(cutting):
    ink, (left, top, width, height) = cutting.ink.copy(), cutting.frame
    ink[top - 1 : top + 1, left + 30 : left + 200] = ink[top + 20 : top + height, left + width : left + width + 2] = 90
    ink[40:43, 30:33] = ink[120:124, 740:743] = 40
    return cutting._replace(ink=ink)


@pytest.mark.parametrize("is_photo", [False, True])
def test_specks_and_remnants_of_the_frame_are_not_writing(reader, is_photo):
    blank = with_dirt(cutting_of([], is_photo=is_photo))
    assert is_empty(blank)
    assert read(reader, blank, "0") == ("", True, "")
    assert read(reader, with_dirt(box("-8.5", is_photo=is_photo)), "-8.5").is_clear


@pytest.mark.parametrize("is_photo", [False, True])
def test_the_least_writing_is_not_empty(is_photo):
    assert not is_empty(box("1", shade=200, is_photo=is_photo))
    assert not is_empty(cutting_of([np.array([[0, 0], [18, 0]])], shade=170, is_photo=is_photo))


def test_any_ink_at_all_gets_an_answer(reader):
    dice, blank = np.random.default_rng(8), cutting_of([])
    scrawls = [
        cutting_of([dice.uniform(0, (600, 150), (dice.integers(2, 5), 2)) for _ in range(n)]) for n in range(1, 9)
    ]
    noise = [blank._replace(ink=np.where(dice.random(blank.ink.shape) < p, 0, 255).astype("uint8")) for p in (0.05, 1)]
    for cutting in scrawls + noise:
        assert not is_empty(cutting)
        assert not any(read(reader, cutting, "36", form).is_clear for form in Form)


def test_threads_can_share_a_reader(reader):
    texts = [str(number) for number in range(230, 238)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda text: read(reader, box(text), "0").text, texts)) == texts


@pytest.mark.parametrize(("start", "end"), [(54, 57), (42, 60), (64, 66)])
def test_a_line_along_a_fractions_bar_crosses_it_out(reader, start, end):
    strokes = written("{23/38}", random.Random(9))
    line = np.array([[-20, start], [width_of(strokes) + 20, end]])
    assert read(reader, cutting_of(strokes), "23/38").is_clear
    assert read(reader, cutting_of([*strokes, line]), "23/38")[1:] == (False, "crossed out or written over")


def test_the_foot_of_a_2_is_not_taken_for_a_short_bar(reader):
    dice = random.Random(10)
    two, bar = [stroke * (1.3, 1) for stroke in written("2", dice)], np.array([[6, 160], [64, 160]])
    assert read(reader, cutting_of([*two, bar, *moved(written("3", dice), 8, 190)]), "2/3").is_clear


def test_a_raised_point_is_a_point_and_a_minus_is_not(reader):
    dice = random.Random(8)
    strokes = [*written("9", dice), np.array([[72, 52], [84, 50]]), *moved(written("43", dice), 108, 0)]
    assert read(reader, cutting_of(strokes), "9.43").is_clear
    assert not read(reader, box("9-43"), "9.43").is_clear


@pytest.mark.parametrize(
    ("rival", "settles"), [("7.45", True), ("1.46", False), ("-1.45", False), ("145", False), ("1.451", False)]
)
def test_a_rival_counts_for_more_if_students_often_write_it(rival, settles):
    assert Sight({rival: 0.55, "1.45": 0.45}).weighed("1.45".__eq__).is_clear is settles
    assert not Sight({rival: 0.9, "1.45": 0.1}).weighed("1.45".__eq__).is_clear
