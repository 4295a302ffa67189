"""One input: the user's sigmoid beside the best one."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.maths.cross_entropy import costs, squared
from bayesgui.notices import Notice
from bayesgui.topics import inputs
from bayesgui.topics.cross_entropy import fit, working
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

GRIP = 0.85  # the height at which a curve's slope is held, if it gets there in view
_GRIP_ODDS = math.log(GRIP / (1 - GRIP))
MOST_STEMS = 150  # more points than this have their costs summed in bins
_BINS = 40


@dataclass(frozen=True, eq=False)
class Sigmoid:
    weights: Floats
    centre: float
    loss: float  # nats
    squared_error: float

    @property
    def slope(self) -> float:
        return float(self.weights[1])

    @property
    def intercept(self) -> float:
        return float(self.weights[0]) - self.slope * self.centre

    @property
    def midpoint(self) -> float:
        """NaN for a flat curve."""
        return self.place(0)

    @property
    def grip(self) -> float:
        return self.place(_GRIP_ODDS)

    def place(self, log_odds: float) -> float:
        rise = log_odds - float(self.weights[0])
        return self.centre + rise / self.slope if self.slope else math.nan

    def at(self, x: Floats) -> Floats:
        return costs.sigmoid(self.weights[0] + self.slope * (x - self.centre))

    def traced(self, low: float, high: float) -> tuple[Floats, Floats]:
        """Sampled finely where it bends."""
        bend = np.nan_to_num([self.place(-8), self.place(8)], nan=low).clip(low, high)
        x = np.sort(np.append(np.linspace(low, high, 30), np.linspace(bend[0], bend[1], 70)))
        return x, self.at(x)


@dataclass(frozen=True, eq=False)
class Bill:
    """Costs in the spec's unit, stacked where points share a place or a bin."""

    x: Floats
    bottom: Floats  # (label, place)
    top: Floats
    width: float


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveResult(fit.ModelResult):
    yours: Sigmoid
    best: Sigmoid | None
    least_squares: Sigmoid | None
    costs: Floats  # of each row under your curve, in the spec's unit
    bill: Bill
    heights: Floats  # each row's label, as drawn
    marked: int | None


def solve(spec: CrossEntropySpec, table: Table) -> CurveResult:
    model = fit.single(spec, table)
    best, centre = _best(model), float(model.data.centre[0])
    if spec.guess:
        midpoint, slope = spec.guess
        yours = _sigmoid(model, np.array([slope * (centre - midpoint), slope]))
    else:
        weights = model.fit.weights
        yours = best or _sigmoid(model, weights * 2 / (abs(weights[1]) * model.data.spread[0]))
    each = costs.cost(yours.weights @ model.data.matrix) * spec.per_nat
    marked, notices = inputs.place_of(spec.row, model.labelled.rows), working.notices(spec, model)
    least_squares = _least_squares(model) if spec.squared and best else None
    if spec.squared and least_squares is None:
        notices += (Notice("Squared loss finds no best curve here: it keeps growing steeper."),)
    if marked is None:
        steps = working.total(spec, "Cross entropy", _summary(spec, yours, best), yours.loss)
    else:
        steps = working.of_row(spec, model, yours.weights, marked)
    return CurveResult(
        spec=spec,
        working=steps,
        notices=notices or (working.SIGN,),
        model=model,
        yours=yours,
        best=best,
        least_squares=least_squares,
        costs=each,
        bill=_bill(model, each),
        heights=heights(model),
        marked=marked,
    )


def with_guess(
    result: CurveResult, midpoint: float | None, slope: float | None
) -> CrossEntropySpec:
    """Change one of the two, and keep the other as it is shown."""
    shown = result.spec.guess or (result.yours.midpoint, result.yours.slope)
    kept = result.yours.centre if math.isnan(shown[0]) else shown[0]
    guess = kept if midpoint is None else midpoint, shown[1] if slope is None else slope
    return replace(result.spec, guess=guess)


def with_grip(result: CurveResult, x: float, y: float, pixel: float) -> CrossEntropySpec:
    """Tilt the curve about its midpoint until it reaches `y` at `x`."""
    midpoint = float(np.nan_to_num(result.yours.midpoint, nan=result.yours.centre))
    run = math.copysign(max(abs(x - midpoint), pixel), x - midpoint)
    y = min(max(y, 0.01), 0.99)
    return with_guess(result, None, float(f"{math.log(y / (1 - y)) / run:.3g}"))


@remembered()
def heights(model: fit.Model) -> Floats:
    """Labels as 0 and 1; many points are scattered a little outwards, to show their density."""
    signs = model.data.signs
    scatter = np.arange(len(signs)) * 0.6180339887 % 1 * 0.07 * (len(signs) > MOST_STEMS)
    placed: Floats = model.labelled.ones + signs * scatter
    return placed


def _sigmoid(model: fit.Model, weights: Floats) -> Sigmoid:
    margins = weights @ model.data.matrix
    loss, error = costs.cost(margins).sum(), costs.squared_error(margins).sum()
    return Sigmoid(weights, float(model.data.centre[0]), float(loss), float(error))


@remembered()
def _best(model: fit.Model) -> Sigmoid | None:
    weights = model.fit.weights
    level = abs(weights[1]) * model.data.reach[1] < 1e-12  # a slope that is only rounding
    return None if model.fit.separation else _sigmoid(model, weights * [1, not level])


@remembered()
def _least_squares(model: fit.Model) -> Sigmoid | None:
    weights = squared.fit(model.data, model.fit.weights)
    return None if weights is None else _sigmoid(model, weights)


@remembered()
def _slots(model: fit.Model) -> tuple[Floats, Ints, float]:
    """Where the bars stand, each row's bar and label as one code, and the bars' width."""
    values, (low, high) = model.inputs[0].values, model.inputs[0].extent
    width = (high - low) / _BINS
    if len(values) <= MOST_STEMS:
        places, slots = np.unique(values, return_inverse=True)
        width = float(np.clip(0.8 * np.diff(places).min(), width * 0.7, 2 * width))
    else:
        places = low + width * (np.arange(_BINS) + 0.5)
        slots = ((values - low) / width).astype(np.intp).clip(max=_BINS - 1)
    return places, 2 * slots + model.labelled.codes, width


def _bill(model: fit.Model, each: Floats) -> Bill:
    places, codes, width = _slots(model)
    sums = np.bincount(codes, each, 2 * len(places)).reshape(-1, 2).T
    tops = sums.cumsum(axis=0)
    return Bill(places, tops - sums, tops, width)


def _summary(spec: CrossEntropySpec, yours: Sigmoid, best: Sigmoid | None) -> str:
    cost = working.amount(spec, yours.loss)
    if best is None:
        return f"Sending the labels with your curve takes {cost}. Some curve always does better."
    name = working.fit_name(spec)
    fitted = (
        f"The {name} curve, with intercept {words.number(best.intercept)} and slope "
        f"{words.number(best.slope)}, takes {working.amount(spec, best.loss)}"
    )
    if yours is best:
        return f"{fitted} to send the labels. Drag a handle to try a curve of your own."
    return f"Sending the labels with your curve takes {cost}. {fitted}."
