"""A later period's value, from a trend fitted on coded time."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from grader.errors import InputError, located
from grader.maths import exact
from grader.maths.exact import Exact
from grader.maths.formula import Operand, Quantity, Stage, Value, Working, apply, column, item, on_the_way, step
from grader.problems import periods
from grader.problems.dice import Dice
from grader.problems.fit import definition, fit_points
from grader.problems.kind import Brief, Figure, Kind, Method, Options, Setup, Style, Time, Variant
from grader.problems.points import draw_heights

_UNSHOWN = {"hidden": True, "stage": Stage.KEPT}
_TIME = column("x")


@lru_cache(maxsize=256)
def _decoding(x: Quantity, coding: str, period: str, origin: str, unit: str) -> tuple[Quantity, Quantity]:
    """The time at which t is 0, and the years in one unit of t."""
    first, last, gap = apply("least", x), apply("greatest", x), abs(item(x, 1) - item(x, 0))
    middle, one = (first + last) / 2, periods.span(period)
    codings: dict[str, tuple[Operand, Operand]] = {
        "first": (first, one),
        "one": (first - gap, gap),
        "one-uneven": (first - one, one),
        "middle": (middle, gap),
        "middle-even": (middle, gap / 2),
        "middle-uneven": (middle, one),
    }
    start, length = (exact.parse(origin), exact.parse(unit)) if coding == "stated" else codings[coding]
    return step("origin", "", start, **_UNSHOWN), step("unit", "", length, **_UNSHOWN)


def method(
    style: Style, coding: str, period: str = "year", origin: str = "", unit: str = "", centred: bool = False
) -> Method:
    """Years are coded by a printed formula. Quarters and months have their values of t in the table."""
    x, y, is_yearly = column("x", "year"), column("y"), period == "year"
    start, length = decoding = _decoding(x, coding, period, origin, unit)

    def coded(time: Value) -> Value:
        if not is_yearly:
            return on_the_way((time - start) / length, stage=Stage.KEPT)
        return time - start if coding == "first" else (time - start) / length

    t = step("t", "t", coded(x), stage=Stage.KEPT) if is_yearly else column("t")
    fit = fit_points(t, y, style, decoding=decoding, is_centred=centred)
    return Method(
        fit.askable,
        fit.mistakes,
        table=(x, y) if is_yearly else (column("period", period), t, y),
        stated=(definition(t),) if is_yearly else (),
        rows=(t, y),
        figure=Figure(t, y, (fit.line,)),
        closing=(fit.totals.x,) if centred else (),
        basis=fit.basis((t, y))._replace(time=Time(x, coded, abs(item(x, 1) - item(x, 0)) / length)),
        mentioned=decoding,
    )


def _coded(x: Sequence[Exact], variant: Variant) -> tuple[Exact, ...]:
    keys = (str(variant.get(key, "")) for key in ("origin", "unit"))
    decoding = _decoding(_TIME, str(variant["coding"]), str(variant.get("period", "year")), *keys)
    origin, unit = map(Working({"x": x}).__getitem__, decoding)
    return tuple(exact.ratio(time - origin, unit) for time in x)


def _variant(x: Sequence[Exact], coding: str, period: str, origin: Exact = 0, unit: Exact = 1) -> Variant:
    """`unit` is in periods."""
    if coding in ("one", "middle") and len({later - earlier for earlier, later in pairwise(x)}) > 1:
        coding += "-uneven"
    variant: dict[str, str | bool] = {"coding": "middle-even" if coding == "middle" and len(x) % 2 == 0 else coding}
    if period != "year":
        variant["period"] = period
    if coding == "stated":
        variant |= {"origin": exact.text(origin), "unit": exact.text(unit * periods.span(period))}
    return variant if sum(_coded(x, variant)) else variant | {"centred": True}


def _setup(data: dict[str, Value], variant: Variant) -> Setup:
    if "period" not in variant:
        return Setup(data, variant)
    x = data["x"]
    labels = {"period": tuple(periods.label(time, str(variant["period"])) for time in x)}
    return Setup(data | {"period": x, "t": _coded(x, variant)}, variant, labels=labels)


def prepare(data: dict[str, Value], options: Options) -> Setup:
    period, x = periods.read_times(data["x"])
    if options["period"] not in ("", period):
        raise InputError(
            f"'period' says {options['period']}s, so write 'x' as those, like \"2019 Q1\" or \"Jan 2020\"."
        )
    if len(set(x)) < len(x):
        raise InputError(f"a {period} appears twice in 'x'.")
    data, coding = data | {"x": x}, options["coding"]
    if "origin" not in data:
        if "unit" in data or coding == "stated":
            raise InputError(f"'origin' is missing. It is the {period} at which t is 0.")
        return _setup(data, _variant(x, coding or "first", period))
    if coding not in ("", "stated"):
        raise InputError("give 'coding' or 'origin', not both.")
    with located("'origin'"):
        origin, unit = periods.time_of(data.pop("origin"), x, period), data.pop("unit", 1)
    if unit <= 0:
        raise InputError(f"'unit' must be above 0. It is the number of {period}s in one unit of t.")
    return _setup(data, _variant(x, "stated", period, origin, unit))


def draw(dice: Dice, brief: Brief) -> Setup | None:
    size, years, period = brief.size, brief.story.x, brief.options["period"] or "year"
    ahead = dice.integer(1, 3 if brief.difficulty == "hard" else 2)
    latest = years.high - (size - 1) // periods.IN_A_YEAR[period]
    times = periods.run_of(dice.integer(int(years.low), int(max(years.low, latest))), size + ahead, period)
    x, coding = times[:size], brief.options["coding"] or "first"
    origin = x[dice.choice([row for row in range(size) if row and 2 * row != size - 1])] if coding == "stated" else 0
    variant = _variant(x, coding, period, origin)
    start, second = map(int, _coded(x, variant)[:2])
    t = [start + (second - start) * place for place in range(size + ahead)]
    points = draw_heights(dice, brief, t[:size], 1, (t[0], t[-1]))
    if points is None or not brief.story.y.holds(points.fitted(t[-1])):
        return None
    return _setup({"x": x, "y": points.y, "at": times[-1]}, variant)


KIND = Kind(
    method,
    draw,
    optional=("unit",),
    raw=("x", "origin"),
    options={"coding": ("", "first", "one", "middle", "stated"), "period": ("", *periods.IN_A_YEAR)},
    prepare=prepare,
)
