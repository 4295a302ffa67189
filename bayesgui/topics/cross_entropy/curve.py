"""One input: the user's sigmoid beside the best one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.learners.logistic import Fit
from bayesgui.maths.cross_entropy import losses, squared
from bayesgui.maths.cross_entropy.design import row_losses
from bayesgui.notices import Notice
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.topics.cross_entropy import report, working
from bayesgui.topics.cross_entropy.fit import FitResult, fit_one_input
from bayesgui.topics.cross_entropy.labels import BinaryLabels
from bayesgui.topics.cross_entropy.lean import Lean, lean_of
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

QUESTION = "Which curve makes the labels cheapest to send?"
HANDLE_HEIGHT = 0.85  # of the slope's handle, if the curve gets there in view
MOST_STEMS = 150  # more points than this have their costs summed in bins
_BINS = 40
_JITTERS = 4181  # before they repeat: a Fibonacci number, at which they join up

_NO_LEAST_SQUARES = Notice(
    "Squared loss finds no best curve here: it keeps growing steeper.", "fit"
)


@dataclass(frozen=True, eq=False)
class Sigmoid:
    """A logistic curve over one input, and what it costs on the rows."""

    weights: Floats  # (2,) the log-odds at `centre`, and the slope
    centre: float
    costs: Floats  # (rows,) in nats, as is their sum
    loss: float
    squared_error: float

    @property
    def slope(self) -> float:
        return float(self.weights[1])

    @property
    def intercept(self) -> float:
        return float(self.weights[0]) - self.slope * self.centre

    @property
    def midpoint(self) -> float:
        return self.place(0)

    @property
    def slope_handle(self) -> float:
        return self.place(math.log(HANDLE_HEIGHT / (1 - HANDLE_HEIGHT)))

    def place(self, log_odds: float) -> float:
        """Return the x that has these log-odds, or NaN if the curve is flat."""
        rise = log_odds - float(self.weights[0])
        return self.centre + rise / self.slope if self.slope else math.nan

    def at(self, x: Floats) -> Floats:
        return losses.sigmoid(self.weights[0] + self.slope * (x - self.centre))

    def traced(self, low: float, high: float) -> tuple[Floats, Floats]:
        """Return (points,) x and heights to draw, sampled finely where the curve bends."""
        bend = np.nan_to_num([self.place(-8), self.place(8)], nan=low).clip(low, high)
        x = np.sort(np.append(np.linspace(low, high, 30), np.linspace(bend[0], bend[1], 70)))
        return x, self.at(x)


@dataclass(frozen=True, eq=False)
class CostBars:
    """Costs in the spec's unit, stacked where points share a place or a bin."""

    x: Floats  # (places,)
    bottom: Floats  # (2, places), by label
    top: Floats
    width: float


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveResult(FitResult):
    yours: Sigmoid
    best: Sigmoid | None
    least_squares: Sigmoid | None
    bars: CostBars
    heights: Floats  # (rows,) the labels, as drawn
    spots: Spots | None
    picked: int | None  # the place among the rows of the one whose working is shown

    @cached_property
    def costs(self) -> Floats:
        """Return the (rows,) costs under the user's curve, in the spec's unit."""
        return self.yours.costs * self.spec.per_nat

    @property
    def cut(self) -> float:
        """Return the x at which the fit's answer changes under the user's costs, or NaN."""
        lean = lean_of(self.spec.class_costs, self.labels.names)
        return self.best.place(lean.cut) if self.best and lean != Lean() else math.nan

    @property
    def curves(self) -> dict[str, Sigmoid]:
        """Return by name the user's curve, and the best under each loss that has one."""
        every = ("Yours", self.yours), (self.spec.options.method, self.best)
        return {name: each for name, each in (*every, ("Squared", self.least_squares)) if each}

    def describe(self) -> Report:
        spec, givens, answers = self.spec, report.givens(self), report.answers(self)
        if self.best:
            answers.append(Fact("Midpoint", self.best.midpoint, self._as_x(self.best.midpoint)))
        if spec.guess:
            givens += [
                Fact("Your midpoint", spec.guess[0], self.dataset.inputs[0].exact(spec.guess[0])),
                Fact.exact("Your slope", spec.guess[1]),
            ]
            cost = working.amount(spec, self.yours.loss)
            answers.append(Fact("Your cross entropy", self.yours.loss * spec.per_nat, cost))
        tables = [*report.binary_tables(self), self._comparison()]
        for name, each in self.curves.items():
            if name != "Yours" or each is not self.best:
                tables.append(report.row_costs(self, name, each.weights, spec.squared))
        return Report(report.question(spec, QUESTION), givens, answers, tables, self._derivation)

    def _comparison(self) -> Listing:
        spec, curves = self.spec, self.curves.values()
        columns = {
            "midpoint": [each.midpoint for each in curves],
            "slope": [each.slope for each in curves],
            "intercept": [_tidied(each.intercept, 1) for each in curves],
            spec.unit: [each.loss * spec.per_nat for each in curves],
        }
        if spec.squared:
            columns["sq. error"] = [each.squared_error for each in curves]
        return Listing(
            "curves",
            lambda: tabulated("curves", ("curve", list(self.curves)), *columns.items()),
            "answer" if spec.guess or spec.squared else None,
            formats={**dict.fromkeys(columns, words.number), "midpoint": self._as_x},
        )

    def _as_x(self, value: float) -> str:
        std = float(self.fit.design.std[0])
        return self.dataset.inputs[0].measured(_tidied(value, std), std)

    def _derivation(self) -> list[Working]:
        found, yours = [working.of_model(self.fit), working.of_fit(self.fit)], self.yours
        if yours is not self.best:
            text = "The log-odds are 0 at the midpoint, so the intercept is −slope × midpoint."
            weights = working.vector(np.array([_tidied(yours.intercept, 1), yours.slope]))
            found.append(Working("Your curve", text, (f"(w_0, w) = {weights}",)))
        return found if self.picked is None else [*found, _total(self.spec, yours, self.best)]


def solve(spec: CrossEntropySpec, table: Table) -> CurveResult:
    return present(spec, *fit_one_input(spec, table))


def present(spec: CrossEntropySpec, fit: Fit, labels: BinaryLabels) -> CurveResult:
    """Set the user's curve beside a fit of one term."""
    dataset, design, best = labels.dataset, fit.design, _best(fit)
    if spec.guess:
        midpoint, slope = spec.guess
        yours = _sigmoid(fit, np.array([slope * (design.centre[0] - midpoint), slope]))
    else:
        weights = fit.model.weights
        yours = best or _sigmoid(fit, weights * 2 / (abs(weights[1]) * design.std[0]))
    picked, notices = dataset.place_of(spec.row), (*fit.notices, *dataset.notices)
    least_squares = _least_squares(fit) if spec.squared and best else None
    if spec.squared and least_squares is None:
        notices += (_NO_LEAST_SQUARES,)
    if picked is None:
        shown = _total(spec, yours, best)
    else:
        margin = yours.weights @ design.matrix[:, [picked]]
        shown = working.of_row(spec, labels, picked, margin, spec.squared)
    return CurveResult(
        spec=spec,
        working=shown,
        notices=notices,
        dataset=dataset,
        model=fit.applicable,
        fit=fit,
        labels=labels,
        yours=yours,
        best=best,
        least_squares=least_squares,
        bars=_bars(fit, yours.costs, spec.per_nat),
        heights=heights(fit),
        spots=shared_spots(fit.features[0].values, heights(fit)),
        picked=picked,
    )


def guess_with(
    result: CurveResult, midpoint: float | None = None, slope: float | None = None
) -> tuple[float, float]:
    """Return the user's curve with one of the two changed, and the other as it is shown."""
    shown = result.spec.guess or (result.yours.midpoint, result.yours.slope)
    kept = result.yours.centre if math.isnan(shown[0]) else shown[0]
    return kept if midpoint is None else midpoint, shown[1] if slope is None else slope


def guess_through(result: CurveResult, x: float, y: float, pixel: float) -> tuple[float, float]:
    """Return the user's curve, tilted about its midpoint until it reaches `y` at `x`."""
    midpoint = float(np.nan_to_num(result.yours.midpoint, nan=result.yours.centre))
    run = math.copysign(max(abs(x - midpoint), pixel), x - midpoint)
    y = min(max(y, 0.01), 0.99)
    return guess_with(result, slope=float(f"{math.log(y / (1 - y)) / run:.3g}"))


@remembered()
def heights(fit: Fit) -> Floats:
    """Return the (rows,) labels as 0 and 1. Many are jittered outwards, to show their density."""
    if fit.design.rows <= MOST_STEMS:
        return fit.is_positive.astype(float)
    jitter = np.resize(np.arange(_JITTERS) * 0.6180339887 % 1 * 0.07, fit.design.rows)
    placed: Floats = np.multiply(jitter, fit.design.signs, out=jitter)
    placed += fit.is_positive
    return placed


def _sigmoid(fit: Fit, weights: Floats) -> Sigmoid:
    costs, error = row_losses(fit.design, weights)
    return Sigmoid(weights, float(fit.design.centre[0]), costs, float(costs.sum()), error)


@remembered()
def _best(fit: Fit) -> Sigmoid | None:
    weights = np.array([fit.model.weights[0], fit.model.coefficients[1]])
    return None if fit.separation else _sigmoid(fit, weights)


@remembered()
def _least_squares(fit: Fit) -> Sigmoid | None:
    weights = squared.fit(fit.design, fit.model.weights)
    return None if weights is None else _sigmoid(fit, weights)


@remembered()
def _bins(fit: Fit) -> tuple[Floats, Ints, float]:
    """Return where the bars stand, each row's bar and label as one code, and the bars' width."""
    values, (low, high) = fit.features[0].values, fit.features[0].extent
    width = (high - low) / _BINS
    if len(values) <= MOST_STEMS:
        places, bins = np.unique(values, return_inverse=True)
        width = float(np.clip(0.8 * np.diff(places).min(), width * 0.7, 2 * width))
    else:
        places = low + width * (np.arange(_BINS) + 0.5)
        bins = np.empty(len(values), np.intp)
        np.divide(values - low, width, out=bins, casting="unsafe")
        np.minimum(bins, _BINS - 1, out=bins)
    bins *= 2
    bins += fit.is_positive
    return places, bins, width


def _bars(fit: Fit, costs: Floats, per_nat: float) -> CostBars:
    places, codes, width = _bins(fit)
    sums = per_nat * np.bincount(codes, costs, 2 * len(places)).reshape(-1, 2).T
    tops = sums.cumsum(axis=0)
    return CostBars(places, tops - sums, tops, width)


def _total(spec: CrossEntropySpec, yours: Sigmoid, best: Sigmoid | None) -> Working:
    own, hint = f"Sending the labels with your curve takes {working.amount(spec, yours.loss)}.", ""
    if best is None:
        text = f"{own} Some curve always does better."
    else:
        fitted = (
            f"The {spec.options.method} curve, with intercept "
            f"{words.number(_tidied(best.intercept, 1))} and slope {words.number(best.slope)}, "
            f"takes {working.amount(spec, best.loss)}"
        )
        text = f"{fitted} to send the labels." if yours is best else f"{own} {fitted}."
        hint = "Drag a handle to try a curve of your own." if yours is best else ""
    return working.total(spec, "Cross entropy", text, yours.loss, hint)


def _tidied(value: float, size: float) -> float:
    """Return 0 for what is only rounding."""
    return 0 if abs(value) < 1e-12 * size else value
