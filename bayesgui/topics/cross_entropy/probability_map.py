"""Several inputs: the fit, and its probabilities over two of them."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import dataset_of
from bayesgui.learners.logistic import EVEN_ODDS, NEEDS, Feature, Fit
from bayesgui.maths.cross_entropy import losses
from bayesgui.protocol import palette
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.report import Fact, Report, Working
from bayesgui.topics.cross_entropy import curve, report, working
from bayesgui.topics.cross_entropy.fit import FitResult, fit_of
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

QUESTION = "How probable is the label?"
BINS = 20
_SHADES = 256
_DEEPEST = 0.22  # the opacity of certainty


@dataclass(frozen=True)
class Plane:
    """The log-odds over two terms, with any others at their means. Its grids are (y, x)."""

    at_centre: float
    centre: tuple[float, float]
    slopes: tuple[float, float]
    hues: tuple[str, str]

    def log_odds(self, x: Floats, y: Floats) -> Floats:
        across = self.at_centre + self.slopes[0] * (x - self.centre[0])
        return across + self.slopes[1] * (y[:, None] - self.centre[1])

    def probability(self, x: float, y: float) -> float:
        return float(losses.sigmoid(self.log_odds(np.array([x]), np.array([y])))[0, 0])

    def shade(self, x: Floats, y: Floats) -> Colours:
        levels = (np.tanh(self.log_odds(x, y) / 2) + 1) * ((_SHADES - 0.01) / 2)
        shades: Colours = _shades(self.hues)[levels.astype(np.intp)]
        return shades


@dataclass(frozen=True, eq=False, kw_only=True)
class MapResult(FitResult):
    shown: tuple[Feature, Feature]  # across and up
    plane: Plane
    margins: Floats  # (rows,) the log-odds in favour of the true label
    correct: int
    histogram: Ints  # (2, BINS), by label and by the probability of the positive class
    picked: int | None  # the place among the rows of the one whose working is shown

    def describe(self) -> Report:
        answers, tables = report.answers(self), report.tables(self)
        if self.model:
            right = f"{self.correct:,} of {len(self.margins):,}"
            answers.append(Fact("Rows predicted right", self.correct, right))
            tables.append(report.row_costs(self, self.spec.options.method, self.model.weights))
        return Report(QUESTION, report.givens(self), answers, tables, self._derivation)

    def about_point(self, place: int) -> str:
        """Return the probability and the cost of one row's true label, for hovering."""
        margin = self.margins[[place]]
        name = words.clipped(self.labels.names[self.labels.codes[place]])
        cost = working.amount(self.spec, float(losses.log_loss(margin)[0]))
        return f"P({name}) = {words.number(float(losses.sigmoid(margin)[0]))}, costing {cost}"

    def _derivation(self) -> list[Working]:
        found = [working.of_model(self.fit), working.of_fit(self.fit)]
        return found if self.picked is None else [*found, _total(self.spec, self.fit, self.correct)]


def solve(spec: CrossEntropySpec, table: Table) -> MapResult | curve.CurveResult:
    """Fit all the inputs. With only one term to fit, the result is a curve."""
    dataset = dataset_of(table, spec.data, NEEDS)
    fit, labels = fit_of(dataset, spec.options)
    if len(fit.features) == 1:
        return curve.present(spec, fit, labels)
    design, weights = fit.design, fit.model.weights
    keys = [term.key for term in fit.model.terms]
    first, second = map(keys.index, plotted(tuple(axis_choices(fit)), spec.across, spec.up))
    held = design.mean - design.centre
    held[[first, second]] = 0
    plane = Plane(
        float(weights[0] + weights[1:] @ held),
        (float(design.centre[first]), float(design.centre[second])),
        (float(weights[first + 1]), float(weights[second + 1])),
        labels.hues,
    )
    margins, correct, histogram = _scores(fit)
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
        model=None if fit.separation else fit.model,
        fit=fit,
        labels=labels,
        shown=(fit.features[first], fit.features[second]),
        plane=plane,
        margins=margins,
        correct=correct,
        histogram=histogram,
        picked=picked,
    )


def axis_choices(fit: Fit) -> dict[str, str]:
    """Return the terms' names by key, numbers first, since a 0/1 axis piles the points up."""
    terms = sorted(fit.model.terms, key=lambda term: term.code is not None)
    return {term.key: term.name for term in terms}


@remembered()
def _scores(fit: Fit) -> tuple[Floats, int, Ints]:
    """Return the (rows,) margins, how many favour the true label, and the (2, BINS) histogram."""
    margins = fit.model.weights @ fit.design.matrix
    bins = (losses.sigmoid(margins * fit.design.signs) * BINS).astype(np.intp).clip(max=BINS - 1)
    counts = np.bincount(bins + BINS * fit.is_positive.view(np.int8), minlength=2 * BINS)
    return margins, int(np.count_nonzero(margins > EVEN_ODDS)), counts.reshape(2, BINS)


@remembered()
def _shades(hues: tuple[str, str]) -> Colours:
    depth = np.linspace(0, _DEEPEST, _SHADES // 2)
    return np.append(palette.washed(hues[0], depth[::-1]), palette.washed(hues[1], depth))


def _total(spec: CrossEntropySpec, fit: Fit, correct: int) -> Working:
    cost, terms = working.amount(spec, fit.loss), len(fit.features)
    if not fit.separation:
        text = (
            f"With h(x) the sigmoid of a weighted sum of {terms} inputs, sending the "
            f"{fit.design.rows:,} labels takes {cost}. The true label is the likelier one in "
            f"{correct:,} rows."
        )
        return working.total(spec, f"The {spec.options.method} fit", text, fit.loss)
    text = f"As the weights grow without end, the loss falls towards {cost} and never gets there."
    hint = "The map shows one such limit."
    if terms > 2:
        hint = (
            "The map is a slice of one such limit, with the other inputs at their means, so it "
            "need not separate the points."
        )
    return working.total(spec, "No finite fit", text, fit.loss, hint)
