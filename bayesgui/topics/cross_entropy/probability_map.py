"""Several inputs: the fit, and its probabilities over two of them."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.learners.logistic import EVEN_ODDS, Fit
from bayesgui.learners.softmax import keeps_apart
from bayesgui.learners.terms import Feature
from bayesgui.maths.cross_entropy import losses
from bayesgui.protocol import palette
from bayesgui.protocol.report import Report, Working
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.topics.cross_entropy import curve, regions, report, working
from bayesgui.topics.cross_entropy.fit import (
    DEEPEST,
    FitResult,
    fit_of,
    histogram,
    several_inputs,
    sliced,
)
from bayesgui.topics.cross_entropy.lean import Lean, lean_of
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

QUESTION = "How probable is the label?"
LINES = {p: float(np.log(p / (1 - p))) for p in (0.1, 0.5, 0.9)}  # probabilities, as log-odds
_SHADES = 256


@dataclass(frozen=True)
class Plane:
    """The log-odds over two terms, with any others at their means. Its grids are (y, x)."""

    at_centre: float
    centre: tuple[float, float]
    slopes: tuple[float, float]
    hues: tuple[str, str]
    lean: Lean

    def log_odds(self, x: Floats, y: Floats) -> Floats:
        across = self.at_centre + self.slopes[0] * (x - self.centre[0])
        return across + self.slopes[1] * (y[:, None] - self.centre[1])

    def towards_positive(self, x: Floats, y: Floats) -> Floats:
        """Return what is above 0 where the positive class is the answer."""
        return self.lean.towards_positive(self.log_odds(x, y))

    def probability(self, x: float, y: float) -> float:
        return float(losses.sigmoid(self.log_odds(np.array([x]), np.array([y])))[0, 0])

    def lines_within(self, x: tuple[float, float], y: tuple[float, float]) -> list[float]:
        """Return the probabilities whose lines cross these ranges."""
        corners = self.log_odds(np.array(x), np.array(y))
        return [p for p, odds in LINES.items() if corners.min() < odds < corners.max()]

    def shade(self, x: Floats, y: Floats) -> Colours:
        levels = (np.tanh(self.towards_positive(x, y) / 2) + 1) * ((_SHADES - 0.01) / 2)
        shades: Colours = _shades(self.hues)[levels.astype(np.intp)]
        return shades


@dataclass(frozen=True, eq=False, kw_only=True)
class MapResult(FitResult):
    shown: tuple[Feature, Feature]  # across and up
    spots: Spots | None
    plane: Plane
    margins: Floats  # (rows,) the log-odds in favour of the true label
    correct: int
    histogram: Ints  # (2, BINS), by label and by the probability of the positive class
    picked: int | None  # the place among the rows of the one whose working is shown

    def describe(self) -> Report:
        answers, tables = report.answers(self), report.binary_tables(self)
        if self.model:
            answers.append(report.rows_right(self.correct, len(self.margins)))
            tables.append(report.row_costs(self, self.spec.options.method, self.model.weights))
        return Report(
            report.question(self.spec, QUESTION),
            report.givens(self),
            answers,
            tables,
            self._derivation,
        )

    def about_point(self, place: int) -> str:
        """Return the probability and the cost of one row's true label, for hovering."""
        cost = float(losses.log_loss(self.margins[[place]])[0])
        return working.about_point(self.spec, self.labels.names[self.labels.codes[place]], cost)

    def _derivation(self) -> list[Working]:
        found = [working.of_model(self.fit), working.of_fit(self.fit)]
        return found if self.picked is None else [*found, _total(self.spec, self.fit, self.correct)]


def solve(
    spec: CrossEntropySpec, table: Table
) -> MapResult | curve.CurveResult | regions.RegionsResult:
    """Fit all the inputs, and show the fit as a map.

    More than two classes are shown as regions instead, and two classes on one term as a curve.
    """
    dataset = dataset_of(table, spec.data, several_inputs(spec))
    if keeps_apart(dataset):
        return regions.present(spec, dataset)
    fit, labels = fit_of(dataset, spec.options)
    if len(fit.features) == 1:
        return curve.present(spec, fit, labels)
    (first, second), at_centre = sliced(spec, fit)
    centre, weights = fit.model.centre, fit.model.weights
    plane = Plane(
        float(at_centre),
        (float(centre[first]), float(centre[second])),
        (float(weights[first + 1]), float(weights[second + 1])),
        labels.hues,
        lean_of(spec.class_costs, labels.names),
    )
    (margins, counts), correct = _scores(fit), _correct(fit, plane.lean)
    picked = dataset.place_of(spec.row)
    if picked is None:
        shown = _total(spec, fit, correct)
    else:
        shown = working.of_row(spec, labels, picked, margins[[picked]])
    return MapResult(
        spec=spec,
        working=shown,
        notices=(*fit.notices, *dataset.notices),
        dataset=dataset,
        model=fit.applicable,
        fit=fit,
        labels=labels,
        shown=(fit.features[first], fit.features[second]),
        spots=shared_spots(fit.features[first].values, fit.features[second].values),
        plane=plane,
        margins=margins,
        correct=correct,
        histogram=counts,
        picked=picked,
    )


@remembered()
def _scores(fit: Fit) -> tuple[Floats, Ints]:
    """Return the (rows,) margins and the (2, BINS) histogram."""
    margins = fit.model.weights @ fit.design.matrix
    return margins, histogram(losses.sigmoid(margins * fit.design.signs), fit.is_positive, 2)


@remembered()
def _correct(fit: Fit, lean: Lean) -> int:
    """Count the rows whose true label is the answer, and not by a tie."""
    signs = fit.design.signs
    return int(np.count_nonzero(lean.towards_positive(_scores(fit)[0] * signs) * signs > EVEN_ODDS))


@remembered()
def _shades(hues: tuple[str, str]) -> Colours:
    depth = np.linspace(0, DEEPEST, _SHADES // 2)
    return np.append(palette.washed(hues[0], depth[::-1]), palette.washed(hues[1], depth))


def _total(spec: CrossEntropySpec, fit: Fit, correct: int) -> Working:
    cost, terms = working.amount(spec, fit.loss), len(fit.features)
    best = "cheaper" if spec.class_costs else "likelier"
    if not fit.separation:
        text = (
            f"With h(x) the sigmoid of a weighted sum of {terms} inputs, sending the "
            f"{fit.design.rows:,} labels takes {cost}. The true label is the {best} one in "
            f"{correct:,} rows."
        )
        return working.total(spec, f"The {spec.options.method} fit", text, fit.loss)
    hint = "The map shows one such limit."
    if terms > 2 and fit.separation == "partial":
        hint = "The map holds the other inputs at their means over the rows still in doubt."
    elif terms > 2:
        hint = (
            "The map is a slice of one such limit, with the other inputs at their means, so it "
            "need not separate the points."
        )
    text = working.no_minimum(spec, fit.loss)
    return working.total(
        spec, "No finite fit", text, fit.loss, "" if spec.shows_coefficients else hint
    )
