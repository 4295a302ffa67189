"""Gradient descent and Newton's method, side by side on the loss surface of one input."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.maths.cross_entropy import costs, descent
from bayesgui.maths.cross_entropy.descent import Method, Place, Surface, Walk
from bayesgui.maths.cross_entropy.design import Design
from bayesgui.notices import Notice
from bayesgui.protocol import latex, palette
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Timeline
from bayesgui.topics.cross_entropy import curve, fit, working
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

NAMES: dict[Method, str] = {"gradient": "Gradient", "newton": "Newton", "squared": "Squared"}


@dataclass(frozen=True)
class Landscape:
    surface: Surface
    squared: bool

    def heights(self, x: Floats, y: Floats) -> Floats:
        return self.surface.heights(x, y, self.squared)

    def shade(self, x: Floats, y: Floats) -> Colours:
        """Deepest where the loss is least."""
        heights = self.heights(x, y)
        depth = 0.42 * np.exp(-(heights - heights.min()) * (5 if self.squared else 1.2))
        return palette.washed(palette.colour(5), depth)


@dataclass(frozen=True, eq=False)
class Path:
    method: Method
    weights: Floats  # (steps, 2), for the standardised input
    losses: Floats  # the summed cross entropy, in the spec's unit
    coefficients: Floats  # at the last step, in the user's units
    curve: Floats  # and its probabilities at the result's `x`


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentResult(fit.ModelResult):
    step: int
    paths: tuple[Path, ...]
    best: Floats | None  # the ML weights, for the standardised input
    landscape: Landscape
    levels: tuple[float, ...]
    x: Floats
    heights: Floats  # each row's label, as drawn


def solve(spec: CrossEntropySpec, table: Table) -> DescentResult:
    model = fit.single(spec, table)
    (data, surface), step = _standardised(model), min(spec.step, spec.steps)
    mean, spread = model.data.mean[0], model.data.spread[0]
    walks = _walks(data, spec.start, spec.rate)
    places = {m: walk.until(step) for m, walk in walks.items() if m != "squared" or spec.squared}
    x = np.linspace(*model.inputs[0].extent, 120)

    def path(method: Method) -> Path:
        weights = np.array([place.weights for place in places[method]])
        losses = np.array([place.loss for place in places[method]]) * data.rows * spec.per_nat
        level, slope = weights[-1, 0], weights[-1, 1] / spread
        chances = costs.sigmoid(level + slope * (x - mean))
        return Path(method, weights, losses, np.array([level - slope * mean, slope]), chances)

    level, slope = model.fit.weights
    best = np.array([level + slope * (mean - model.data.centre[0]), slope * spread])
    landscape = Landscape(surface, spec.squared and spec.squared_surface)
    floor = 0 if model.fit.separation else float(landscape.heights(best[:1], best[1:])[0, 0])
    rises = np.linspace(0.1, 0.8, 11) ** 2 if landscape.squared else 0.015 * np.arange(1, 19) ** 2
    notices = working.notices(spec, model)
    if any(b.loss > a.loss * (1 + 1e-9) for a, b in pairwise(places["gradient"])):
        text = "Gradient descent overshot, and its loss rose. Lower the learning rate."
        notices = (Notice(text, warning=True), *notices)
    if surface.pooled:
        notices += (Notice("The surface is drawn from pooled rows; the paths use every row."),)
    return DescentResult(
        spec=spec,
        working=_working(spec, places, data.rows, None if model.fit.separation else model.fit.loss),
        notices=notices,
        timeline=Timeline(step, spec.steps, step == spec.steps, f"Step {step:,} of {spec.steps:,}"),
        model=model,
        step=step,
        paths=tuple(map(path, places)),
        best=None if model.fit.separation else best,
        landscape=landscape,
        levels=tuple((floor + rises).tolist()),
        x=x,
        heights=curve.heights(model),
    )


@remembered()
def _standardised(model: fit.Model) -> tuple[Design, Surface]:
    data = descent.standardised(model.data)
    return data, descent.surface(data)


@remembered()
def _walks(data: Design, start: tuple[float, float], rate: float) -> dict[Method, Walk]:
    return {method: Walk(data, np.array(start), method, rate) for method in NAMES}


def _working(
    spec: CrossEntropySpec, places: dict[Method, list[Place]], rows: int, least: float | None
) -> Working:
    walked, step = places["gradient"], len(places["gradient"]) - 1
    now = {method: working.amount(spec, path[-1].loss * rows) for method, path in places.items()}
    goal = "" if least is None else f" The least is {working.amount(spec, least)}."
    if not step:
        text = (
            f"Every method starts at {now['gradient']}. Gradient descent follows the slope; "
            f"Newton's method uses the curvature too.{goal}"
        )
        return working.total(spec, "The start", text, walked[0].loss * rows)
    text = f"Gradient descent is at {now['gradient']} and Newton's method at {now['newton']}.{goal}"
    if "squared" in places:
        pulls = (np.hypot(*places[method][-1].downhill) for method in ("squared", "gradient"))
        text += " Squared loss has a gradient of {}, against {}.".format(*map(words.number, pulls))
    before, after = walked[-2:]
    return Working(
        f"Step {step:,}",
        text,
        (
            r"w \leftarrow w + \frac{\eta}{n} \textstyle\sum_i (d_i - h(x_i))\,(1, z_i)",
            rf"= {_pair(before.weights)} + {latex.number(spec.rate, 3)}\,{_pair(before.downhill)}",
            f"= {_pair(after.weights)}",
        ),
    )


def _pair(values: Floats) -> str:
    return rf"({latex.number(values[0])},\,{latex.number(values[1])})"
