"""Seasonal indices of quarterly data, measured against a least-squares trend, and a seasonal forecast."""

from grader.errors import InputError, located
from grader.maths.formula import Formula, Quantity, Stage, Value, Working, column, given, item, on_the_way, step, sum_of
from grader.problems import periods
from grader.problems.dice import Dice
from grader.problems.fit import fit_points, value_on
from grader.problems.kind import Array, Brief, Figure, Kind, Method, Mistake, Options, Setup, Style

_QUARTERS = range(4)
_SWINGS = (-22, -9, 8, 23)  # per cent above the trend, from the lowest quarter to the highest


def _mean(terms: list[Formula]) -> Formula:
    return sum_of(terms) / len(terms)


def _indices(gaps: Quantity, seasons: str, indices: str) -> tuple[list[Quantity], list[Mistake]]:
    """Each quarter's mean gap from the trend, adjusted so that the four average 100, 1 or 0."""
    rows = [[row for row, season in enumerate(seasons) if int(season) == q] for q in _QUARTERS]
    means = [
        step(f"quarter_mean_{q + 1}", f"M_{q + 1}", _mean([item(gaps, row) for row in rows[q]]), stage=Stage.MEAN)
        for q in _QUARTERS
    ]
    whole = step("means_total", "ΣM", sum_of(means), stage=Stage.SPREAD)
    target = 400 if indices == "percent" else 4
    correction = on_the_way(whole / 4 if indices == "additive" else target / whole)
    adjusted, mistakes = [], []
    for q, mean in enumerate(means):
        ways = (
            (mean - whole / 4, mean - correction)
            if indices == "additive"
            else (target * mean / whole, mean * correction)
        )
        index = step(f"index_{q + 1}", f"S_{q + 1}", *ways, topic="index")
        turned = -index if indices == "additive" else (target // 4) ** 2 / index
        adjusted.append(index)
        mistakes += [
            Mistake("trend-over-value", index, turned),
            Mistake("one-year-only", index, item(gaps, rows[q][0]), is_subtle=True),
            Mistake("not-averaged", index, len(rows[q]) * mean),
            Mistake("not-adjusted", index, mean, is_subtle=True),
        ]
    return adjusted, mistakes


def method(style: Style, indices: str, seasons: str, season: int, period: str = "quarter") -> Method:
    """`seasons` has each row's quarter, counted from 0, and `season` is that of the forecast."""
    t, y, t_at = column("t"), column("y"), given("t_at", "t")
    fit = fit_points(t, y, style)
    trend = step("trend_terms", "T", fit.slope * t + fit.intercept, shown_with=(fit.line,))
    symbol, gap = {"percent": ("100y/T", 100 * y / trend), "ratio": ("y/T", y / trend)}.get(
        indices, ("y − T", y - trend)
    )
    # An index hardly moves with the trend, so a slip in the line need not show in it.
    adjusted, mistakes = _indices(step("gaps", symbol, gap, blurs_slips=True), seasons, indices)
    on_trend, slips = value_on(fit.line, "trend_forecast", t_at)

    def with_season(index: Formula) -> Formula:
        return {"percent": on_trend * index / 100, "ratio": on_trend * index}.get(indices, on_trend + index)

    index = adjusted[season]
    forecast = step("forecast", "F", with_season(index), predicts="y")
    removed = {"percent": 100 * on_trend / index, "ratio": on_trend / index}.get(indices, on_trend - index)
    mistakes += [
        *(Mistake("off-by-one", on_trend, on_trend + side * fit.slope, is_subtle=True) for side in (1, -1)),
        Mistake("season-left-out", forecast, on_trend),
        Mistake("season-removed", forecast, removed),
        *(Mistake("wrong-quarter", forecast, with_season(other)) for other in adjusted if other is not index),
    ]
    mistakes += [*fit.mistakes, *slips]
    heights = (
        step(f"fitted_row_{row + 1}", "", fit.slope * item(t, row) + fit.intercept, hidden=True)
        for row in range(len(seasons))
    )
    fitted = Array("fitted", tuple(heights), "T", shown_with=(trend,))
    return Method(
        (*fit.totals[:4], fit.slope, fit.intercept, fit.line, fitted, *adjusted, on_trend, forecast),
        tuple(mistakes),
        (column("period", period), t, y),
        figure=Figure(t, y, (fit.line,), residuals="none"),
        magnifies_rounding=True,
    )


def _setup(x: tuple[Value, ...], y: tuple[Value, ...], at: Value, indices: str) -> Setup:
    t = tuple(range(1, len(x) + 1))
    data = {"x": x, "period": x, "t": t, "y": y, "at": at, "t_at": int(4 * (at - x[0])) + 1}
    seasons = "".join(str(int(4 * time) % 4) for time in x)
    variant: dict[str, str | int] = {"indices": indices, "seasons": seasons, "season": int(4 * at) % 4}
    labels = {"period": tuple(periods.label(time, "quarter") for time in x)}
    return Setup(data, variant | {"period": "quarter"}, labels=labels)


def prepare(data: dict[str, Value], options: Options) -> Setup:
    period, x = periods.read_times(data["x"])
    if period != "quarter" or len(x) < 8 or any(4 * (time - x[0]) != row for row, time in enumerate(x)):
        raise InputError("'x' must be at least 8 quarters in a row, written like \"2019 Q1\".")
    if "at_2" in data:
        raise InputError("a seasonal problem forecasts one quarter, so 'at' must be one value.")
    with located("'at'"):
        at = periods.time_of(data.get("at", len(x) + 1), x, period)
    setup = _setup(x, data["y"], at, options["indices"])
    trend = method(Style(), "ratio", str(setup.variant["seasons"]), 0).quantities["trend_terms"]
    if options["indices"] != "additive" and min(*data["y"], *Working(setup.data)[trend]) <= 0:
        raise InputError('ratios to the trend need y and the trend to stay above 0. Try indices = "additive".')
    return setup


def draw(dice: Dice, brief: Brief) -> Setup | None:
    size, story = brief.size, brief.story
    if size not in (8, 12):
        raise InputError("'size' must be 8 or 12: the quarters of two or three years.")
    low, high = story.y.steps
    start, end = (low + (high - low) * dice.between(*share) for share in ((0.2, 0.35), (0.55, 0.75)))
    if story.trend == "down" or (story.trend == "either" and dice.fraction() < 0.4):
        start, end = end, start
    peak = dice.integer(0, 3)
    swings = [_SWINGS[(3, 2, 0, 1)[(q - peak) % 4]] + dice.between(-4, 4) for q in _QUARTERS]
    levels = (start + (end - start) * row / (size + 3) for row in range(size))
    heights = [round(level * (1 + (swings[row % 4] + dice.between(-4, 4)) / 100)) for row, level in enumerate(levels)]
    year = dice.integer(int(story.x.low), int(max(story.x.low, story.x.high - size // 4)))
    times = periods.run_of(year, size + dice.integer(1, 4), "quarter")
    if min(heights) < max(low, 1) or max(heights) > high:
        return None
    setup = _setup(times[:size], tuple(map(story.y.value, heights)), times[-1], brief.options["indices"])
    line = fit_points(column("t"), column("y"), Style())
    working = Working(setup.data)
    slope, intercept = working[line.slope], working[line.intercept]
    is_clear = 3 * slope * (size + 3) / story.y.step / (end - start) > 1  # the seasons do not hide the trend
    return setup if is_clear and story.y.holds(intercept + slope * setup.data["t_at"]) else None


KIND = Kind(method, draw, raw=("x",), options={"indices": ("percent", "ratio", "additive")}, prepare=prepare)
