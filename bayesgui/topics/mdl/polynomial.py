"""Polynomials of every degree, by the length of their messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table, numbers
from bayesgui.datasets.dataset import Dataset, dataset_of, prepare
from bayesgui.datasets.selection import Selection
from bayesgui.learners import shortest_curve
from bayesgui.learners.polynomial import NEEDS, Polynomial, x_and_y
from bayesgui.maths.mdl import degrees, polynomials
from bayesgui.maths.mdl.degrees import Comparison, HeldOut
from bayesgui.maths.mdl.polynomials import Message
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics.least_squares.points import Points, points_of
from bayesgui.topics.mdl import working
from bayesgui.topics.mdl.spec import MdlSpec
from bayesgui.topics.mdl.working import bits

QUESTION = "Which curve is cheapest to send?"
CUBIC = "y = 4x³ − 3x + 1"
_RESOLUTION = 0.01  # of the experiment's y
_TEST_ROWS = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class PolynomialResult(Result[MdlSpec]):
    dataset: Dataset
    model: Polynomial  # the least-squares fit of the degree shown, before rounding
    points: Points
    comparison: Comparison
    held_out: HeldOut
    degree: int
    # Along the points' grid:
    sent: Floats
    unrounded: Floats
    truth: Floats | None

    @property
    def message(self) -> Message:
        return self.comparison.messages[self.degree]

    def describe(self) -> Report:
        found, spec, degree = self.comparison, self.spec, self.degree
        generated = [
            Fact("True curve", f"{CUBIC}, with x uniform from −1 to 1"),
            Fact.exact("Noise σ", spec.noise),
            Fact("Seed", str(spec.seed), incidental=True),
        ]
        givens = [
            *self.points.origins,
            *(generated if EXPERIMENT.active(spec) else ()),
            Fact("Resolution of y", found.delta, f"{found.delta:.6g}"),
            Fact("Degrees", f"0 to {len(found.messages) - 1}"),
            Fact("Held out", _held_out(self.held_out, found.rows)),
        ]
        posterior = float(found.posterior[degree])
        answers = [
            Fact("MDL picks degree", found.best),
            Fact("BIC picks degree", found.best_by_bic),
            *([] if degree == found.best else [Fact("Degree shown", degree)]),
            *working.lengths(self.message.model_bits, self.message.data_bits),
            working.in_bits("Exact fit’s data", self.message.exact_bits),
            working.in_bits("Rounding", self.message.rounding_bits),
            Fact("Posterior", posterior, words.percent(posterior)),
        ]
        lengths = ("data bits", "total bits", "exact fit’s bits", "rounding bits")
        formats = {**dict.fromkeys(lengths, bits), "posterior": words.percent}
        tables = [
            Listing("degrees", self._degrees, exported=True, formats=formats),
            Listing("the message", self._parts, formats={"bits": bits}),
            Listing("the curve", self._coefficients),
        ]
        return Report(QUESTION, givens, answers, tables, lambda: _code(found, degree))

    def _degrees(self) -> Table:
        found, held_out = self.comparison, self.held_out.errors
        return tabulated(
            "Degrees",
            ("degree", np.arange(len(found.messages))),
            ("model bits", [message.model_bits for message in found.messages]),
            ("data bits", found.data_bits),
            ("total bits", found.total_bits),
            ("posterior", found.posterior),
            ("BIC", found.bic),
            ("training RMS error", found.training),
            ("held-out RMS error", np.where(np.isfinite(held_out), held_out, np.nan)),
            ("exact fit’s bits", found.exact_bits),
            ("rounding bits", [message.rounding_bits for message in found.messages]),
        )

    def _parts(self) -> Table:
        found, message = self.comparison, self.message
        multiples = ", ".join(words.fixed(q, 0).replace(",", "") for q in message.multiples)
        frame = found.weights[0] * found.basis.constant, found.delta * message.scale
        sent = {
            "Centre, scale": ", ".join(map(words.number, frame)),
            "Degree, noise σ": f"{self.degree}, {words.number(found.sigma(self.degree))}",
            "Weights ÷ 3σ": multiples or "none",
            "Rounding": None,
            "Data, exact fit": words.counted(found.rows, "residual"),
            "Total": None,
        }
        preamble, degree, level, weights = map(len, message.fields)
        rest = message.rounding_bits, message.exact_bits, message.total_bits
        return tabulated(
            "Message",
            ("part", list(sent)),
            ("sent", list(sent.values())),
            ("bits", [preamble, degree + level, weights, *rest]),
        )

    def _coefficients(self) -> Table:
        sent = replace(self.model, weights=self.comparison.sent(self.degree))
        return tabulated(
            "Curve",
            ("power of x", np.arange(self.degree + 1)),
            ("least-squares coefficient", self.model.coefficients()),
            ("as sent", sent.coefficients()),
        )


def _solve_experiment(spec: MdlSpec, _: Table) -> PolynomialResult:
    result = _present(spec, *_experiment(spec.size, spec.noise, spec.seed))
    return replace(result, truth=_cubic(result.points.grid))


def _solve_table(spec: MdlSpec, table: Table) -> PolynomialResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    return _present(spec, dataset, *_compare(dataset, spec.resolution))


EXPERIMENT = Mode("experiment", "Noisy cubic", _solve_experiment)
POLYNOMIAL = Mode("polynomial", "Polynomials", _solve_table, NEEDS)


def _cubic(x: Floats) -> Floats:
    return (4 * x * x - 3) * x + 1


def _sample(size: int, noise: float, seed: int, stream: int) -> tuple[Floats, Floats]:
    """Draw (size,) x and y. A larger sample begins with the smaller, and noise only stretches."""
    places, errors = np.random.default_rng([seed, stream]).spawn(2)
    x = places.uniform(-1, 1, size)
    return x, (_cubic(x) + noise * errors.normal(size=size)).round(2)


@remembered()
def _experiment(size: int, noise: float, seed: int) -> tuple[Dataset, Comparison, HeldOut]:
    x, y = _sample(size, noise, seed, 0)
    table = Table("Noisy cubic", (numbers("x", x), numbers("y", y)))
    dataset = prepare(table, Selection("y", inputs=("x",)), NEEDS)
    found = shortest_curve.compare(dataset, _RESOLUTION)
    return dataset, found, degrees.on_new_points(found, *_sample(_TEST_ROWS, noise, seed, 1))


@remembered()
def _compare(dataset: Dataset, resolution: float | None) -> tuple[Comparison, HeldOut]:
    if resolution:
        points_of(dataset).check_scale("The resolution", resolution)
    found = shortest_curve.compare(dataset, resolution)
    return found, degrees.cross_validate(*x_and_y(dataset), len(found.messages) - 1)


def _present(
    spec: MdlSpec, dataset: Dataset, found: Comparison, held_out: HeldOut
) -> PolynomialResult:
    points, fit = points_of(dataset), shortest_curve.chosen(dataset, found, spec.degree)
    model, degree = fit.model, len(fit.model.weights) - 1
    sent, unrounded = (
        points.drawable(model.basis.curve(weights, points.grid))
        for weights in (found.sent(degree), model.weights)
    )
    return PolynomialResult(
        spec=spec,
        working=_working(found, degree),
        notices=(*fit.notices, *dataset.notices),
        dataset=dataset,
        model=model,
        points=points,
        comparison=found,
        held_out=held_out,
        degree=degree,
        sent=sent,
        unrounded=unrounded,
        truth=None,
    )


def _held_out(held_out: HeldOut, rows: int) -> str:
    if held_out.rows == rows and held_out.folds:
        return f"{held_out.folds} folds"
    if not held_out.rows:
        return "no row"
    return words.counted(held_out.rows, "row" if held_out.folds else "new point")


def _code(found: Comparison, degree: int) -> Sequence[Working | Listing]:
    """Explain how each part of one degree's message is coded."""
    message = found.messages[degree]
    preamble, unary, level, _ = message.fields
    weights = tabulated(
        "Weights",
        ("degree", np.arange(1, degree + 1)),
        ("least-squares weight", found.weights[1 : degree + 1]),
        ("q", message.multiples),
        ("code", list(map(polynomials.signed_code, message.multiples))),
    )
    sigma, scale = found.sigma(degree), found.delta * message.scale
    return (
        Working(
            "Sending y’s centre and scale",
            "Sender and receiver share x and the grid of y, whose step is δ. Counted in steps, y’s "
            f"sum is {words.fixed(message.total, 0)} and its range is {message.span:,}. They give "
            "its mean and its scale c, which is half the range. In Elias’s delta code they take "
            f"{len(preamble)} bits whatever the degree, and the rest is measured from them.",
            (f"c = {latex.number(scale)}",),
        ),
        Working(
            f"Sending a curve of degree {degree}",
            f"The degree goes in unary: {unary}. The noise σ is on a grid that is three standard "
            f"errors apart, at the level s = {message.level} that makes the message shortest, "
            f"and s + 1 goes in the delta code: {level}.",
            (
                rf"\sigma = c \, e^{{-3s/\sqrt{{2n}}}} = {latex.number(scale)} \, "
                rf"e^{{-{3 * message.level}/\sqrt{{{2 * found.rows}}}}} = {latex.number(sigma)}",
            ),
        ),
        Working(
            "Sending its weights",
            "The constant is the mean. Each other least-squares weight, of polynomials that are "
            "orthonormal on these x, is rounded to q times 3σ, up or down as is cheaper. Then 2q, "
            "or 1 − 2q if q is not positive, goes in the same code.",
            (
                r"L(h) = \text{centre and scale} + \text{degree} + \text{noise} + \text{weights}",
                working.summed(list(map(len, message.fields))),
            ),
        ),
        *([Listing("the weights", lambda: weights)] if degree else []),
        Working(
            "Sending the data",
            "Each y costs its probability under a Gaussian of spread σ on the grid, centred on the "
            "rounded curve; with Z, those add up to at most 1. That is what the exact "
            "fit would need, plus the price of rounding. Every degree is worked out in this way.",
            (
                r"L(D \mid h) = \sum_i \log_2 \left( Z \, e^{(y_i - h(x_i))^2 / 2\sigma^2} \right)",
                working.summed([message.exact_bits, message.rounding_bits]),
            ),
        ),
    )


def _working(found: Comparison, degree: int) -> Working:
    message = found.messages[degree]
    chance = f"This degree’s share of the posterior is {words.percent(found.posterior[degree])}."
    title = f"Degree {degree} has the shortest message"
    if degree != found.best:
        extra = words.fixed(message.total_bits - found.total_bits[found.best], 2)
        title = f"Degree {degree} takes {extra} bits more than degree {found.best}"
    return Working(
        title,
        f"{working.IS_MAP} {chance}",
        working.two_parts(message.model_bits, message.data_bits),
    )
