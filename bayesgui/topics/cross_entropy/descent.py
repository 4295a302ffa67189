"""Gradient descent and Newton's method, side by side on the loss surface of one input."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.learners.logistic import Fit
from bayesgui.maths.cross_entropy import descent, losses
from bayesgui.maths.cross_entropy.descent import Iterate, Method, Run, Surface
from bayesgui.maths.cross_entropy.design import Design
from bayesgui.notices import Notice
from bayesgui.protocol import latex, palette
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Timeline
from bayesgui.topics.cross_entropy import curve, report, working
from bayesgui.topics.cross_entropy.fit import FitResult, fit_one_input
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

QUESTION = "Which way is downhill?"
NAMES: dict[Method, str] = {"gradient": "Gradient", "newton": "Newton", "squared": "Squared"}

_OVERSHOT = Notice(
    "Gradient descent overshot, and its loss rose.",
    "convergence",
    warning=True,
    advice="Lower the learning rate.",
)
_POOLED = Notice("The surface is drawn from pooled rows; the paths use every row.", "teaching")
_GRADIENT = r"\textstyle\sum_i (d_i - h(x_i))\,(1, z_i)"
_RULES: dict[Method, Working] = {
    "gradient": Working(
        "Gradient descent",
        "Each step adds the negative gradient of the mean loss in nats, times the learning rate.",
        (rf"w \leftarrow w + \frac{{\eta}}{{n}} {_GRADIENT}",),
    ),
    "newton": Working(
        "Newton's method",
        "Each step divides the negative gradient by the Hessian H. It is halved until the loss "
        "falls by at least 0.3 of what the gradient promises.",
        (
            rf"w \leftarrow w + H^{{-1}} {_GRADIENT},",
            r"\quad H = \textstyle\sum_i h(x_i) (1 - h(x_i))\,(1, z_i)^T (1, z_i)",
        ),
    ),
    "squared": Working(
        "Gradient descent on squared loss",
        "The gradient has a further factor of 2 h (1 − h), which vanishes where h is confident.",
        (
            r"w \leftarrow w + \frac{\eta}{n} \textstyle\sum_i "
            r"2 h(x_i) (1 - h(x_i)) (d_i - h(x_i))\,(1, z_i)",
        ),
    ),
}


@dataclass(frozen=True)
class ShownSurface:
    """The surface of one of the two losses. Its grids are (slopes, intercepts)."""

    surface: Surface
    squared: bool

    def mean_loss(self, x: Floats, y: Floats) -> Floats:
        return self.surface.mean_loss(x, y, self.squared)

    def shade(self, x: Floats, y: Floats) -> Colours:
        """Return colours that are deepest where the loss is least."""
        loss = self.mean_loss(x, y)
        depth = 0.42 * np.exp(-(loss - loss.min()) * (5 if self.squared else 1.2))
        return palette.washed(palette.colour(5), depth)


@dataclass(frozen=True, eq=False)
class Path:
    method: Method
    weights: Floats  # (steps, 2), for the standardised input
    losses: Floats  # (steps,) the summed cross entropy, in the spec's unit
    coefficients: Floats  # (2,) at the last step, in the user's units
    curve: Floats  # and its probabilities at the result's `x`


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentResult(FitResult):
    step: int
    paths: tuple[Path, ...]
    best: Floats | None  # (2,) the ML weights, for the standardised input
    surface: ShownSurface
    levels: tuple[float, ...]  # of its contours
    x: Floats
    heights: Floats  # (rows,) the labels, as drawn

    def describe(self) -> Report:
        spec = self.spec
        givens = [
            *report.givens(self),
            Fact.exact("Starting log-odds at the mean", spec.start[0]),
            Fact.exact("Starting slope per standard deviation", spec.start[1]),
            Fact.exact("Learning rate", spec.rate),
            Fact("Steps", spec.steps),
        ]
        answers = report.answers(self)
        for path in self.paths:
            name, loss = f"{NAMES[path.method]}, at step {self.step:,}", float(path.losses[-1])
            answers.append(Fact(name, loss, f"{words.number(loss)} {spec.unit}"))
        digits = dict.fromkeys(("intercept", "slope", spec.unit), words.number)
        tables = [
            *report.binary_tables(self),
            Listing("methods", self._methods, formats=digits),
            Listing("paths", self._paths, exported=True),
            Listing("the rows at these weights, for the next step", self._rows, "step"),
        ]
        return Report(QUESTION, givens, answers, tables, self._derivation)

    def _methods(self) -> Table:
        return tabulated(
            "methods",
            ("method", [NAMES[path.method] for path in self.paths]),
            ("intercept", [path.coefficients[0] for path in self.paths]),
            ("slope", [path.coefficients[1] for path in self.paths]),
            (self.spec.unit, [path.losses[-1] for path in self.paths]),
        )

    def _paths(self) -> Table:
        columns: list[tuple[str, Floats]] = [("step", np.arange(self.step + 1.0))]
        for path in self.paths:
            name = NAMES[path.method]
            columns += [
                (f"{name}: log-odds at the mean", path.weights[:, 0]),
                (f"{name}: slope per standard deviation", path.weights[:, 1]),
                (f"{name}: cross entropy in {self.spec.unit}", path.losses),
            ]
        return tabulated(f"{self.dataset.table.name} descent", *columns)

    def _rows(self) -> Table:
        """Tabulate each row's terms of the gradient, and its h under each of the other methods."""
        design, d = self.fit.design, self.labels.codes
        z = (self.fit.features[0].values - design.mean[0]) / design.std[0]
        ends = {f"{NAMES[path.method]}: h": path.weights[-1] for path in self.paths}
        (title, h), *others = ((name, losses.sigmoid(w[0] + w[1] * z)) for name, w in ends.items())
        gradient = (title, h), ("d − h", d - h), ("(d − h) z", (d - h) * z)
        rows = self.dataset.rows + 1
        return tabulated("rows", ("row", rows), ("z", z), ("d", d), *gradient, *others)

    def _derivation(self) -> list[Working]:
        mean, std = map(latex.number, (self.fit.design.mean[0], self.fit.design.std[0]))
        standardising = Working(
            "Standardising",
            "The descent works on z, which has mean 0 and standard deviation 1. From here on, w "
            "holds the log-odds at the mean and the slope per standard deviation.",
            (
                rf"z = \frac{{x - {mean}}}{{{std}}},",
                r"\quad h(x) = \frac{1}{1 + e^{-w \cdot (1, z)}}",
            ),
        )
        rules = (_RULES[path.method] for path in self.paths)
        return [working.of_model(self.fit), working.of_fit(self.fit), standardising, *rules]


def solve(spec: CrossEntropySpec, table: Table) -> DescentResult:
    fit, labels = fit_one_input(spec, table)
    (design, surface), step = _standardised(fit), min(spec.step, spec.steps)
    mean, std = fit.design.mean[0], fit.design.std[0]
    runs = _runs(design, spec.start, spec.rate)
    iterates = {m: run.until(step) for m, run in runs.items() if m != "squared" or spec.squared}
    x = np.linspace(*fit.features[0].extent, 120)

    def path(method: Method) -> Path:
        weights = np.array([each.weights for each in iterates[method]])
        summed = np.array([each.loss for each in iterates[method]]) * design.rows * spec.per_nat
        level, slope = weights[-1, 0], weights[-1, 1] / std
        probabilities = losses.sigmoid(level + slope * (x - mean))
        return Path(method, weights, summed, np.array([level - slope * mean, slope]), probabilities)

    level, slope = fit.model.weights
    best = np.array([level + slope * (mean - fit.design.centre[0]), slope * std])
    shown = ShownSurface(surface, spec.squared and spec.squared_surface)
    floor = 0 if fit.separation else float(shown.mean_loss(best[:1], best[1:])[0, 0])
    rises = np.linspace(0.1, 0.8, 11) ** 2 if shown.squared else 0.015 * np.arange(1, 19) ** 2
    # The fit's advice is to use a prior, which the descent does not offer.
    notices = (*(replace(notice, advice="") for notice in fit.notices), *labels.dataset.notices)
    if any(b.loss > a.loss * (1 + 1e-9) for a, b in pairwise(iterates["gradient"])):
        notices = (_OVERSHOT, *notices)
    return DescentResult(
        spec=spec,
        working=_working(spec, iterates, fit),
        notices=(*notices, _POOLED) if surface.pooled else notices,
        timeline=Timeline(step, spec.steps, step == spec.steps, f"Step {step:,} of {spec.steps:,}"),
        dataset=labels.dataset,
        model=fit.applicable,
        fit=fit,
        labels=labels,
        step=step,
        paths=tuple(map(path, iterates)),
        best=None if fit.separation else best,
        surface=shown,
        levels=tuple((floor + rises).tolist()),
        x=x,
        heights=curve.heights(fit),
    )


@remembered()
def _standardised(fit: Fit) -> tuple[Design, Surface]:
    design = descent.standardised(fit.design)
    return design, descent.surface(design)


@remembered()
def _runs(design: Design, start: tuple[float, float], rate: float) -> dict[Method, Run]:
    return {method: Run(design, np.array(start), method, rate) for method in NAMES}


def _working(spec: CrossEntropySpec, iterates: dict[Method, list[Iterate]], fit: Fit) -> Working:
    gradient, rows = iterates["gradient"], fit.design.rows
    now = {method: working.amount(spec, path[-1].loss * rows) for method, path in iterates.items()}
    goal = "" if fit.separation else f" The least is {working.amount(spec, fit.loss)}."
    if len(gradient) == 1:
        text = (
            f"Every method starts at {now['gradient']}. Gradient descent follows the slope; "
            f"Newton's method uses the curvature too.{goal}"
        )
        return working.total(spec, "The start", text, gradient[0].loss * rows)
    text = f"Gradient descent is at {now['gradient']} and Newton's method at {now['newton']}.{goal}"
    if "squared" in iterates:
        norms = (np.hypot(*path[-1].negative_gradient) for path in (iterates["squared"], gradient))
        text += " Squared loss has a gradient of {}, against {}.".format(*map(words.number, norms))
    before, after = gradient[-2:]
    change = rf"{latex.number(spec.rate, 3)}\,{working.vector(before.negative_gradient)}"
    return Working(
        f"Step {len(gradient) - 1:,}",
        text,
        (
            *_RULES["gradient"].formula,
            f"= {working.vector(before.weights)} + {change}",
            f"= {working.vector(after.weights)}",
        ),
    )
