"""Intervals, vectors and matrices, as people type them."""

import random
from fractions import Fraction

import pytest
from support import BANK

from grader.answers import Context, Unreadable
from grader.answers.arrays import Shape, read_array
from grader.answers.intervals import read_interval

SLOPE = Context(BANK.vocabulary, names=("slope", "interval"), prompt="A 95% confidence interval for the slope")
VECTOR, MATRIX = Shape(("", "")), Shape(("",) * 4, 2)


def ends(typed, context=SLOPE):
    return [float(end) for end in read_interval(typed, context).ends]


def entries(typed, shape):
    context = Context(BANK.vocabulary, symbol="AᵀA" if shape.width else "x̂")
    return [reading.values[0].value for reading in read_array(typed, shape, context)]


INTERVALS = [
    "({}, {})", "[{}; {}]", "({},{})", "{} to {}", "from {} to {}", "between {} and {}", "{} < β < {}", "{} ≤ slope ≤ {}",
    "{} – {}", "95% CI: ({}, {})", "β ∈ [{}, {}]", "lower = {}, upper = {}", "({1}, {0})", "({}, {}) to 2 d.p.",
    "We are 95% confident that the true slope is between {} and {}.",
]  # fmt: skip
VECTORS = [
    "({}, {})", "[{}; {}]", "{} {}", "{},{}", "<{}, {}>", "⟨{}, {}⟩", "({}, {})^T", "({} {})ᵀ", "x = ({}, {})",
    "x = (AᵀA)⁻¹Aᵀb = ({}, {})",
    "x1 = {}, x2 = {}", "x₂ = {1} and x₁ = {0}", "[[{}],[{}]]", "{}\n{}", r"\begin{{pmatrix}}{}\\{}\end{{pmatrix}}",
]  # fmt: skip
MATRICES = [
    "[[{}, {}], [{}, {}]]", "[{} {}; {} {}]", "{},{};{},{}", "{{{{{},{}}},{{{},{}}}}}", "{} {}\n{} {}", "[{} {}]\n[{} {}]",
    "A^T A = [{}, {}; {}, {}]", "[{0} {2}; {1} {3}]'", r"\begin{{bmatrix}}{}&{}\\{}&{}\end{{bmatrix}}",
]  # fmt: skip


@pytest.mark.parametrize("form", INTERVALS)
def test_an_interval_reads_back_whatever_its_signs(form):
    dice = random.Random(form)
    for _ in range(25):
        low, high = (end / 100 for end in sorted(dice.sample(range(-999, 999), 2)))
        assert ends(form.format(f"{low:.2f}", f"{high:.2f}")) == [low, high]


@pytest.mark.parametrize(("form", "shape"), [*((f, VECTOR) for f in VECTORS), *((f, MATRIX) for f in MATRICES)])
def test_an_array_reads_back_whatever_its_numbers(form, shape):
    dice = random.Random(form)
    for _ in range(25):
        texts = [dice.choice(["{}", "{}/7", "{}.25"]).format(dice.randint(-300, 300)) for _ in shape.symbols]
        assert entries(form.format(*texts), shape) == list(map(Fraction, texts)), texts


@pytest.mark.parametrize("sign", ["±", " ± ", " +/- ", " +- ", " plus or minus ", r" \pm "])
def test_a_centre_and_a_margin(sign):
    assert ends(f"0.84{sign}0.58") == [0.26, 1.42]


def test_words_and_scales_belong_to_both_ends():
    in_thousands = Context(BANK.vocabulary, names=("interval",), unit_text="thousand dollars")
    assert ends("1.2 to 1.5 million dollars", in_thousands) == [1200, 1500]
    assert ends("falls by between 1.2 and 1.9") == [-1.9, -1.2]
    assert ends("(0,89; 1,92)") == [0.89, 1.92]


def test_a_factor_multiplies_every_entry_and_the_shape_settles_a_comma():
    assert (
        entries("(1/89)(74, 179)", VECTOR) == entries("(74, 179)/89", VECTOR) == [Fraction(74, 89), Fraction(179, 89)]
    )
    assert entries("1/2 [2 4; 6 8]", MATRIX) == [1, 2, 3, 4]
    assert entries("1,5;2,5", VECTOR) == [1.5, 2.5]
    assert entries("1,5;2,5", MATRIX) == [1, 5, 2, 5]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1.40", "no-interval"),
        ("0,89", "no-interval"),
        ("(1, 2, 3)", "no-interval"),
        ("0.89 -1.92", "no-interval"),
        ("1.40 - 0.52", "no-interval"),
        ("0.89 < β > 1.92", "no-interval"),
        ("not between 1 and 2", "words"),
        ("(1, 2) innit", "unknown-word"),
        ("intercept: 1 to 2", "other-name"),
        ("90% CI: (1, 2)", "other-level"),
        ("(0.89, 1.92) or (0.50, 1.00)", "two-values"),
        ("1.40 ± 0.52 = (0.50, 1.92)", "contradiction"),
    ],
)
def test_an_unclear_interval_is_refused(typed, cause):
    with pytest.raises(Unreadable) as refusal:
        ends(typed)
    assert refusal.value.cause == cause


@pytest.mark.parametrize(
    ("typed", "shape", "cause"),
    [
        ("(1, 2, 3)", VECTOR, "vector-length"),
        ("7", VECTOR, "vector-length"),
        ("(1, 2) or (3, 4)", VECTOR, "two-values"),
        ("b = (1, 2)", VECTOR, "other-name"),
        ("p = 1, q = 2", VECTOR, "entry-names"),
        ("(1, 2) = (1, 3)", VECTOR, "contradiction"),
        ("6 1 1 15", MATRIX, "matrix-shape"),
        ("[6 1 1; 15]", MATRIX, "matrix-shape"),
        ("AA^T = [1 2; 3 4]", MATRIX, "other-name"),
    ],
)
def test_an_unclear_array_is_refused(typed, shape, cause):
    with pytest.raises(Unreadable) as refusal:
        entries(typed, shape)
    assert refusal.value.cause == cause


def test_any_text_is_read_or_refused_with_a_worded_cause():
    bits = [
        *"()[]{}<>,,;;  -+/^=:±.'%$&\n\\T0123456789",
        "1.5",
        "0,5",
        "x1 =",
        "x2 =",
        " to ",
        " and ",
        "between ",
        "95% CI",
    ]
    bits += ["lower ", "upper ", "β", "√", "e9", "million", "٣", "²", "½", r"\frac", " or ", "falls by "]
    dice, causes = random.Random(12), set()
    for _ in range(4000):
        letters = list(dice.choice(INTERVALS + VECTORS + MATRICES).format(*dice.sample(range(-20, 2000), 4)))
        for _ in range(dice.randint(1, 5)):
            place = dice.randrange(len(letters) + 1)
            letters[place : place + dice.randint(0, 2)] = [dice.choice(bits)]
        for read in (ends, lambda text: entries(text, VECTOR), lambda text: entries(text, MATRIX)):
            try:
                read("".join(letters))
            except Unreadable as refusal:
                causes.add(refusal.cause)
    assert causes <= BANK.wording["unreadable"].keys()
