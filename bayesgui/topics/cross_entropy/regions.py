"""More than two classes: the softmax fit, and the region of each class over two inputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners import costs, softmax
from bayesgui.learners.logistic import Options
from bayesgui.learners.model import Probabilities
from bayesgui.learners.softmax import Fit
from bayesgui.learners.terms import Feature
from bayesgui.maths import decisions
from bayesgui.maths.naive_bayes import classifier, plane
from bayesgui.protocol import palette
from bayesgui.protocol.report import Listing, Report, Working, tabulated
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.topics.cross_entropy import report, working
from bayesgui.topics.cross_entropy.fit import DEEPEST, LogOddsResult, histogram, sliced
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

QUESTION = "How probable is each class?"
_FAINTEST = 0.15  # of the deepest shade, so that a doubtful region still shows its class
_CHUNK = 1 << 17  # scores shaded at a time, so that they stay in cache
_SOFTMAX = r"P(k \mid x) = e^{s_k} / \textstyle\sum_j e^{s_j}"


@dataclass(frozen=True, eq=False)
class Regions:
    """The classes' scores over one or two terms, with any others at their means.

    Grids are (y, x). With one term, nothing depends on y.
    """

    at_centre: Floats  # (classes,)
    centre: Floats  # (2,)
    slopes: Floats  # (classes, 2)
    codes: Ints  # (classes,) in the palette
    costs: Floats | None  # (true, predicted)

    def probabilities(self, x: Floats, y: Floats) -> Floats:
        """Return the classes' probabilities on a grid: (classes, len(y), len(x))."""
        scores = self._scores(x, y)
        return classifier.softmax(scores, out=scores)

    def shade(self, x: Floats, y: Floats) -> Colours:
        """Return the colour of the class that is the answer, deeper as it is more probable."""
        parts, hues = [], palette.packed(self.codes)
        for rows in np.array_split(y, min(len(y) * len(x) * len(hues) // _CHUNK + 1, len(y))):
            chances = self.probabilities(x, rows).reshape(len(hues), -1)
            chosen = decisions.cheapest(chances, self.costs)
            sure = (2 * np.take_along_axis(chances, chosen[None], 0)[0] - 1).clip(0)
            parts.append(
                palette.washed(hues[chosen], DEEPEST * (_FAINTEST + (1 - _FAINTEST) * sure))
            )
        return np.concatenate(parts).reshape(len(y), len(x))

    def boundaries(self, x: Floats, y: Floats) -> Floats:
        """Trace where the answer changes: (segments, 2 ends, x and y)."""
        if self.costs is None:
            return plane.boundaries(self._scores(x, y), x, y)
        return plane.boundaries(decisions.merits(self.probabilities(x, y), self.costs), x, y)

    def _scores(self, x: Floats, y: Floats) -> Floats:
        across = self.at_centre[:, None] + np.outer(self.slopes[:, 0], x - self.centre[0])
        up = np.outer(self.slopes[:, 1], y - self.centre[1])
        scores: Floats = across[:, None] + up[:, :, None]
        return scores


@dataclass(frozen=True, eq=False)
class Rows:
    """How the fit does on its own rows. Arrays are (rows,) unless they say otherwise."""

    fit: Fit
    predictions: Probabilities
    losses: Floats  # in nats
    chances: Floats  # of the true class
    shapes: Ints
    colours: Colours

    @cached_property
    def histogram(self) -> Ints:
        """Count the rows by class, and by the probability of their own: (classes, BINS)."""
        return histogram(self.chances, self.fit.labels, len(self.fit.codes))


@dataclass(frozen=True, eq=False, kw_only=True)
class RegionsResult(LogOddsResult):
    fit: Fit
    rows: Rows
    shown: tuple[Feature, ...]  # across and, if there are several terms, up
    spots: Spots | None
    regions: Regions
    correct: int
    picked: int | None  # the place among the rows of the one whose working is shown

    @property
    def hues(self) -> list[str]:
        return [palette.colour(code) for code in self.fit.codes.tolist()]

    def describe(self) -> Report:
        answers, tables = report.answers(self), report.tables(self, self._predictions)
        if self.model:
            answers.append(report.rows_right(self.correct, self.fit.design.rows))
            tables.append(Listing("each row's cost", self._row_costs, "step"))
        question = report.question(self.spec, QUESTION)
        return Report(question, report.givens(self), answers, tables, self._derivation)

    def about_point(self, place: int) -> str:
        """Return the probability and the cost of one row's true class, for hovering."""
        name = self.fit.model.classes[self.fit.labels[place]]
        return working.about_point(self.spec, name, float(self.rows.losses[place]))

    def _predictions(self) -> Table:
        return report.predictions(self, self.rows.predictions, self.rows.losses)

    def _row_costs(self) -> Table:
        classes, spec = self.fit.model.classes, self.spec
        return tabulated(
            "costs",
            ("row", self.dataset.rows + 1),
            ("class", [classes[place] for place in self.fit.labels]),
            ("its probability", self.rows.chances),
            (f"cost in {spec.unit}", self.rows.losses * spec.per_nat),
        )

    def _derivation(self) -> list[Working]:
        model = self.fit.model
        text = (
            f"Let x hold {words.listed(map(words.quoted, model.term_names), 30)}. Each class k has "
            f"a score, which is its log-odds against {words.quoted(model.classes[0])}, and softmax "
            "turns the scores into probabilities. Newton's method finds the weights at which the "
            f"gradient of the cross entropy{'' if model.estimates.tested else ' and prior'} is 0."
        )
        found = [Working("The model", text, (r"s_k = w_{k0} + w_k \cdot x,\quad", _SOFTMAX))]
        return found if self.picked is None else [*found, _total(self.spec, self.fit, self.correct)]


def hold_axes(spec: CrossEntropySpec, shown: LogOddsResult | None) -> CrossEntropySpec:
    """Keep the axes, which by default follow the fit, while the points change."""
    if not isinstance(shown, RegionsResult) or len(shown.shown) < 2:
        return spec
    return replace(spec, across=shown.shown[0].term.key, up=shown.shown[1].term.key)


def present(spec: CrossEntropySpec, dataset: Dataset) -> RegionsResult:
    """Fit by softmax, and slice the fit along the plotted terms."""
    rows = _rows(dataset, spec.options)
    fit, model = rows.fit, rows.fit.model
    places, at_centre = sliced(spec, fit)
    centre, slopes = np.zeros(2), np.zeros((len(fit.codes), 2))
    centre[: len(places)] = model.centre[places]
    slopes[1:, : len(places)] = model.weights[:, 1:][:, places]
    matrix = costs.matrix(spec.class_costs, model.classes)
    correct = int(np.count_nonzero(rows.predictions.decided(spec.class_costs).chosen == fit.labels))
    picked = dataset.place_of(spec.row)
    shown = _total(spec, fit, correct) if picked is None else _of_row(spec, dataset, rows, picked)
    across, *up = (fit.features[place].values for place in places)
    return RegionsResult(
        spec=spec,
        working=shown,
        notices=(*fit.notices, *dataset.notices),
        dataset=dataset,
        model=fit.applicable,
        fit=fit,
        rows=rows,
        shown=tuple(fit.features[place] for place in places),
        spots=shared_spots(across, up[0] if up else rows.chances),
        regions=Regions(np.append(0, at_centre), centre, slopes, fit.codes, matrix),
        correct=correct,
        picked=picked,
    )


@remembered()
def _rows(dataset: Dataset, options: Options) -> Rows:
    fit = softmax.fit(dataset, options)
    found, shapes = fit.predictions(), dataset.values(dataset.label)
    losses = 0 - np.take_along_axis(found.log_probabilities, fit.labels[None], 0)[0]
    return Rows(fit, found, losses, np.exp(-losses), shapes, palette.packed(shapes))


def _total(spec: CrossEntropySpec, fit: Fit, correct: int) -> Working:
    cost, classes = working.amount(spec, fit.loss), fit.model.classes
    formula = (
        rf"{_SOFTMAX},\quad",
        rf"L = {{-}}\textstyle\sum_i {spec.log} P(d_i \mid x_i)",
        working.equals(spec, fit.loss),
    )
    if fit.separation:
        hint = "" if spec.shows_coefficients else "The regions are those of one such limit."
        return Working("No finite fit", working.no_minimum(spec, fit.loss), formula, hint)
    text = (
        f"Each of the {len(classes):,} classes has a score s, a weighted sum that is its log-odds "
        f"against {words.quoted(classes[0])}. Sending the {fit.design.rows:,} labels takes {cost}, "
        f"and {correct:,} of them are predicted right."
    )
    return Working(f"The {spec.options.method} fit, by softmax", text, formula)


def _of_row(spec: CrossEntropySpec, dataset: Dataset, rows: Rows, place: int) -> Working:
    name, cost = rows.fit.model.classes[rows.fit.labels[place]], float(rows.losses[place])
    return working.of_cost(spec, int(dataset.rows[place]), name, r"P(d_i \mid x_i)", cost)
