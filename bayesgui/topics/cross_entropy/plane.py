"""Several inputs: the fit, and its probabilities over two of them."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.maths.cross_entropy import costs
from bayesgui.protocol import palette
from bayesgui.topics import inputs
from bayesgui.topics.cross_entropy import curve, fit, working
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

BINS = 20
_SHADES = 256
_DEEPEST = 0.22  # the opacity of certainty


@dataclass(frozen=True)
class Plane:
    """The log-odds over two inputs, with any others at their means."""

    at_centre: float
    centre: tuple[float, float]
    slopes: tuple[float, float]
    hues: tuple[str, str]

    def log_odds(self, x: Floats, y: Floats) -> Floats:
        across = self.at_centre + self.slopes[0] * (x - self.centre[0])
        return across + self.slopes[1] * (y[:, None] - self.centre[1])

    def chance(self, x: float, y: float) -> float:
        return float(costs.sigmoid(self.log_odds(np.array([x]), np.array([y])))[0, 0])

    def shade(self, x: Floats, y: Floats) -> Colours:
        levels = (np.tanh(self.log_odds(x, y) / 2) + 1) * ((_SHADES - 0.01) / 2)
        shades: Colours = _shades(self.hues)[levels.astype(np.intp)]
        return shades


@dataclass(frozen=True, eq=False, kw_only=True)
class PlaneResult(fit.ModelResult):
    shown: tuple[fit.Input, fit.Input]
    plane: Plane
    margins: Floats
    correct: int
    histogram: Ints  # (label, bin of the probability of label 1)
    marked: int | None


def solve(spec: CrossEntropySpec, table: Table) -> fit.ModelResult:
    """With only one input left to fit, this is the curve."""
    model = fit.model(spec, table)
    if len(model.inputs) == 1:
        return curve.solve(spec, table)
    data, weights = model.data, model.fit.weights
    keys = [each.key for each in model.inputs]
    first, second = map(keys.index, inputs.plotted(keys, spec.across, spec.up))
    held = data.mean - data.centre
    held[[first, second]] = 0
    plane = Plane(
        float(weights[0] + weights[1:] @ held),
        (float(data.centre[first]), float(data.centre[second])),
        (float(weights[first + 1]), float(weights[second + 1])),
        model.labelled.hues,
    )
    margins, correct, histogram = _scores(model)
    marked = inputs.place_of(spec.row, model.labelled.rows)
    if marked is None:
        steps = working.total(spec, *_summary(spec, model, correct), model.fit.loss)
    else:
        steps = working.of_row(spec, model, weights, marked)
    return PlaneResult(
        spec=spec,
        working=steps,
        notices=working.notices(spec, model),
        model=model,
        shown=(model.inputs[first], model.inputs[second]),
        plane=plane,
        margins=margins,
        correct=correct,
        histogram=histogram,
        marked=marked,
    )


def describe(result: PlaneResult, point: int) -> str:
    seen, margin = result.model.labelled, result.margins[[point]]
    name = words.clipped(seen.names[seen.codes[point]])
    cost = working.amount(result.spec, float(costs.cost(margin)[0]))
    return f"P({name}) = {words.number(float(costs.sigmoid(margin)[0]))}, costing {cost}"


@remembered()
def _scores(model: fit.Model) -> tuple[Floats, int, Ints]:
    margins = model.fit.weights @ model.data.matrix
    bins = (costs.sigmoid(margins * model.data.signs) * BINS).astype(np.intp).clip(max=BINS - 1)
    counts = np.bincount(bins + BINS * model.labelled.codes, minlength=2 * BINS)
    return margins, int(np.count_nonzero(margins > 1e-9)), counts.reshape(2, BINS)


@remembered()
def _shades(hues: tuple[str, str]) -> Colours:
    depth = np.linspace(0, _DEEPEST, _SHADES // 2)
    return np.append(palette.washed(hues[0], depth[::-1]), palette.washed(hues[1], depth))


def _summary(spec: CrossEntropySpec, model: fit.Model, correct: int) -> tuple[str, str]:
    cost, rows = working.amount(spec, model.fit.loss), model.data.rows
    if model.fit.separation:
        shown = "The map shows one such limit."
        if len(model.inputs) > 2:
            shown = (
                "The map is a slice of one such limit, with the other inputs at their means, so "
                "it need not part the points."
            )
        return "No finite fit", (
            f"As the weights grow without end, the loss falls towards {cost} and never gets "
            f"there. {shown}"
        )
    return f"The {working.fit_name(spec)} fit", (
        f"With h(x) the sigmoid of a weighted sum of {len(model.inputs)} inputs, sending the "
        f"{rows:,} labels takes {cost}. The true label is the likelier one in {correct:,} rows."
    )
