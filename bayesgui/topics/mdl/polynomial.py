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
from bayesgui.errors import InputError
from bayesgui.learners.polynomial import MOST_BASIS_VALUES, NEEDS, Polynomial, x_and_y
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.maths.mdl import polynomials
from bayesgui.maths.mdl.degrees import Comparison, compare_degrees
from bayesgui.maths.mdl.polynomials import Message
from bayesgui.notices import Notice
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
            Fact("Noise σ", spec.noise, words.exact(spec.noise)),
            Fact("Seed", str(spec.seed)),
        ]
        givens = [
            *self.points.origins,
            *(generated if EXPERIMENT.active(spec) else ()),
            Fact("Resolution of y", found.delta, f"{found.delta:.6g}"),
            Fact("Degrees", f"0 to {len(found.messages) - 1}"),
            Fact("Held out", _held_out(found)),
        ]
        posterior = float(found.posterior[degree])
        answers = [
            Fact("MDL picks degree", found.best),
            Fact("BIC picks degree", found.best_by_bic),
            *([] if degree == found.best else [Fact("Degree shown", degree)]),
            *working.lengths(self.message.model_bits, self.message.data_bits),
            Fact("Posterior", posterior, words.percent(posterior)),
        ]
        formats = {"data bits": bits, "total bits": bits, "posterior": words.percent}
        tables = [
            Listing("degrees", self._degrees, exported=True, formats=formats),
            Listing("the message", self._parts, formats={"bits": bits}),
            Listing("the curve", self._coefficients),
        ]
        return Report(QUESTION, givens, answers, tables, lambda: _code(found, degree))

    def _degrees(self) -> Table:
        found = self.comparison
        return tabulated(
            "Degrees",
            ("degree", np.arange(len(found.messages))),
            ("model bits", [message.model_bits for message in found.messages]),
            ("data bits", found.data_bits),
            ("total bits", found.total_bits),
            ("posterior", found.posterior),
            ("BIC", found.bic),
            ("training RMS error", found.training),
            ("held-out RMS error", np.where(np.isfinite(found.held_out), found.held_out, np.nan)),
        )

    def _parts(self) -> Table:
        message, residuals = self.message, words.counted(self.comparison.rows, "residual")
        multiples = ", ".join(words.fixed(q, 0).replace(",", "") for q in message.multiples)
        return tabulated(
            "Message",
            ("part", ["Degree", "Noise σ", "Weights ÷ 3σ", "Data", "Total"]),
            ("sent", [str(self.degree), words.number(message.sigma), multiples, residuals, None]),
            ("bits", [*map(len, message.fields), message.data_bits, message.total_bits]),
        )

    def _coefficients(self) -> Table:
        return tabulated(
            "Curve",
            ("power of x", np.arange(self.degree + 1)),
            ("least-squares coefficient", self.model.coefficients()),
            ("as sent", replace(self.model, weights=self.message.weights).coefficients()),
        )


def _solve_experiment(spec: MdlSpec, _: Table) -> PolynomialResult:
    result = _present(spec, *_experiment(spec.size, spec.noise, spec.seed))
    return replace(result, truth=_cubic(result.points.grid))


def _solve_table(spec: MdlSpec, table: Table) -> PolynomialResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    return _present(spec, dataset, _compare(dataset, spec.resolution))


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
def _experiment(size: int, noise: float, seed: int) -> tuple[Dataset, Comparison]:
    x, y = _sample(size, noise, seed, 0)
    table = Table("Noisy cubic", (numbers("x", x), numbers("y", y)))
    dataset = prepare(table, Selection("y", inputs=("x",)), NEEDS)
    test = _sample(_TEST_ROWS, noise, seed, 1)
    return dataset, compare_degrees(x, y, _RESOLUTION, _top_degree(size), test)


@remembered()
def _compare(dataset: Dataset, resolution: float | None) -> Comparison:
    if resolution:
        points = points_of(dataset)
        points.check_scale("The resolution", resolution)
        if max(map(abs, points.y_range)) > 1e15 * resolution:
            raise InputError("That resolution is finer than y is stored to; choose a coarser one.")
    x, y = x_and_y(dataset)
    return compare_degrees(x, y, resolution or polynomials.resolution(y), _top_degree(len(x)))


def _top_degree(rows: int) -> int:
    return min(MOST_DEGREE, MOST_BASIS_VALUES // rows - 1)


def _present(spec: MdlSpec, dataset: Dataset, found: Comparison) -> PolynomialResult:
    points, top = points_of(dataset), len(found.messages) - 1
    degree = found.best if spec.degree is None else min(spec.degree, top)
    basis = replace(found.basis, steps=found.basis.steps[:degree, : degree + 1])
    model = Polynomial(dataset.schema, basis, found.weights[: degree + 1])
    sent, unrounded = (
        points.drawable(basis.curve(weights, points.grid))
        for weights in (found.messages[degree].weights, model.weights)
    )
    notices = []
    if found.rounded:
        text = f"y is rounded to the resolution, {found.delta:.6g}, to be sent."
        notices.append(Notice(text, "data"))
    if top < MOST_DEGREE:
        notices.append(Notice(f"These rows allow degree {top} at most.", "fit"))
    return PolynomialResult(
        spec=spec,
        working=_working(found, degree),
        notices=(*notices, *dataset.notices, working.HANDOUT),
        dataset=dataset,
        model=model,
        points=points,
        comparison=found,
        degree=degree,
        sent=sent,
        unrounded=unrounded,
        truth=None,
    )


def _held_out(found: Comparison) -> str:
    if found.held_out_rows == found.rows and found.folds:
        return f"{found.folds} folds"
    if not found.held_out_rows:
        return "no row"
    return words.counted(found.held_out_rows, "row" if found.folds else "new point")


def _code(found: Comparison, degree: int) -> Sequence[Working | Listing]:
    message = found.messages[degree]
    unary, level, _ = message.fields
    weights = tabulated(
        "Weights",
        ("degree", np.arange(degree + 1)),
        ("least-squares weight", found.weights[: degree + 1]),
        ("q", message.multiples),
        ("code", list(map(polynomials.signed_code, message.multiples))),
    )
    delta, sigma = latex.number(found.delta), latex.number(message.sigma)
    return (
        Working(
            f"Sending a curve of degree {degree}",
            f"Sender and receiver share x and the resolution δ. The degree goes in unary: {unary}. "
            f"The noise σ is on a grid, at the level s = {message.level} that makes the whole "
            f"message shortest, and s + 1 goes in Elias’s delta code: {level}.",
            (rf"\sigma = \delta \, 2^{{s/2}} = {delta} \times 2^{{{message.level}/2}} = {sigma}",),
        ),
        Working(
            "Sending its weights",
            "Each least-squares weight, of polynomials that are orthonormal on these x, is rounded "
            "to q times 3σ. Then 2q, or 1 − 2q if q is not positive, goes in the same code.",
            (
                r"L(h) = \text{degree} + \text{noise} + \text{weights}",
                working.summed(list(map(len, message.fields))),
            ),
        ),
        Listing("the weights", lambda: weights),
        Working(
            "Sending the data",
            "Each y costs the mass that a Gaussian of spread σ, centred on the rounded curve, puts "
            "on its cell of width δ. Every other degree is worked out in the same way.",
            (
                r"L(D \mid h) = {-}\sum_i \log_2 P(y_i - \delta/2 < Y < y_i + \delta/2)",
                f"= {latex.typeset(bits(message.data_bits))}",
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
