import pytest

from grader.errors import InputError
from grader.importing.points import typed_dataset


@pytest.mark.parametrize(
    "text",
    [
        "(1, 1) (-2, -1) (3, 2)",
        "{(1,1),(-2,-1),(3,2)}",
        "A(1,1), B(-2,-1) and C(3,2).",
        "P1 = (1; 1), P2 = (−2; −1), P3 = (3; 2)",
        "A(1,1)\nB(-2,-1)",
        "A (1, 1)\nB (-2, -1)\nC (3, 2)",
        "(1, 1)\n(-2, -1)",
        "[[1, 1], [-2, -1], [3, 2]]",
        "1,1 -2,-1 3,2",
        "x y\n1 1\n-2 -1\n3 2",
        "1 1\n-2 -1",
        "1, 1\n-2, -1",
        "x 1 -2 3\ny 1 -1 2",
        "x 1 -2\ny 1 -1",
        "Y: 1, -1, 2\r\nX: 1, -2, 3",
        "x = [1, -2, 3]\ny = [1, -1, 2]",
        "x = 1, -2, 3; y = 1, -1, 2",
        "x,1,-2,3\ny,1,-1,2",
        "| x | 1 | -2 | 3 |\n|---|---|---|---|\n| y | 1 | -1 | 2 |",
        "Test score (y)\t1\t-1\t2\nHours (x)\t1\t-2\t3",
        "Hours 1 -2 3\nScore 1 -1 2",
        "1 -2 3\n1 -1 2",
    ],
)
def test_points_as_books_print_them(text):
    columns = typed_dataset(text, "xy").columns
    assert list(zip(columns["x"], columns["y"], strict=True)) == [(1, 1), (-2, -1), (3, 2)][: 3 if "3" in text else 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x 1 2 3\ny 4 5", "has 3 values, but that of y has 2"),
        ("(1, 2) 3, 4", "every point in brackets"),
        ("(1, 2) 3(4, 5)", "every point in brackets"),
        ("1,2 3,4 5,6\n7,8 9,9 10,11", "should have 2 values"),
    ],
)
def test_doubtful_points_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        typed_dataset(text, "xy")
