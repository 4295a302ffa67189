"""Exercises on a straight line under Gaussian noise."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from bayesgui.data.table import Table, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds import setting
from bayesgui.exercises.kinds.setting import Solved, dot, equation, number, printed, times_x
from bayesgui.exercises.problem import Problem, short, term, tex
from bayesgui.protocol.latex import over
from bayesgui.topics.least_squares.spec import LeastSquaresSpec
from bayesgui.writers.blocks import Rows

_TOPIC = "least-squares"
_STORIES = (
    "A seedling's height $y$, in cm, is measured after $x$ weeks.",
    "A spring stretches by $y$ mm under a load of $x$ newtons.",
    "A stall sells $y$ crates of fruit on a day with $x$ hours of sun.",
    "A pan of water warms by $y$ degrees in $x$ minutes.",
    "A courier takes $y$ minutes to deliver $x$ parcels.",
)


class _Points(Struct, frozen=True):
    """Evenly spaced, and such that the means and the ML line have one decimal at most."""

    opening: str
    x: Sequence[int]
    y: Sequence[int]

    @classmethod
    def drawn(cls, dice: Dice) -> "_Points":
        rows, stride = dice.choice(((5, 1), (5, 1), (4, 2), (5, 2)))
        first, base, rise = dice.whole(1, 3), dice.whole(3, 8), dice.whole(1, 6) / 2 / stride
        x = [first + stride * row for row in range(rows)]
        y = [base + int(rise * each) + dice.whole(-2, 2) for each in x]
        points = cls(dice.choice(_STORIES), x, y)
        squares, products = points.sums
        require(len(set(y)) > 2, 10 * sum(y) % rows == 0, 10 * products % squares == 0)
        return points

    @property
    def means(self) -> tuple[float, float]:
        return sum(self.x) / len(self.x), sum(self.y) / len(self.y)

    @property
    def sums(self) -> tuple[float, float]:
        """The sums of squares of x, and of products with y, about the means."""
        centred = [each - self.means[0] for each in self.x]
        return dot(centred, centred), dot(centred, self.y)

    @property
    def table(self) -> Rows:
        return printed("The data", ("x", self.x), ("y", self.y))

    def solved(self, **fields: Any) -> Solved:
        table = Table("Exercise", (numbers("x", self.x), numbers("y", self.y, "label")))
        return Solved(_TOPIC, LeastSquaresSpec(data=Selection("y", "", ("x",)), **fields), table)

    def centring(self) -> tuple[str, str]:
        (x, y), (squares, products) = self.means, self.sums
        return (
            rf"The means are $\bar x = {tex(x)}$ and $\bar y = {tex(y)}$.",
            rf"About them, $S_{{xx}} = \sum (x - \bar x)^2 = {tex(squares)}$ and "
            rf"$S_{{xy}} = \sum (x - \bar x)(y - \bar y) = {tex(products)}$.",
        )

    def residuals(self, intercept: float, slope: float, error: float) -> str:
        found = (y - intercept - slope * x for x, y in zip(self.x, self.y, strict=True))
        return (
            f"The residuals $y - h(x)$ are {setting.in_turn(found)}. "
            f"Their squares add up to {short(error)}."
        )


def line(dice: Dice) -> Problem:
    points = _Points.drawn(dice)
    solved, rows = points.solved(), len(points.x)
    slope, intercept, error = solved["Slope"], solved["Intercept"], solved["Squared error"]
    require(between(0.2, slope, 9), between(0.3, error, 99))
    (x, y), (squares, products), sigma = points.means, points.sums, solved["ML σ"]
    uncentred = dot(points.x, points.y) / dot(points.x, points.x)
    swapped = products / sum((each - y) ** 2 for each in points.y)
    parts = (
        number(
            "Slope of the ML line",
            slope,
            (uncentred, "That line goes through the origin. Take the means away first."),
            (swapped, "That predicts x from y. The errors are in y."),
        ),
        number(
            "Intercept of the ML line",
            intercept,
            (y, "That is the line's height at the mean of x. The intercept is at x = 0."),
        ),
        number(
            "ML estimate of σ",
            sigma,
            (error / rows, setting.VARIANCE_FOR_SIGMA),
            *(
                (math.sqrt(error / (rows - less)), f"That divides by n − {less}. ML divides by n.")
                for less in (1, 2)
            ),
        ),
    )
    question = (
        f"{points.opening} Suppose that $y = w_0 + w_1 x$ plus independent Gaussian noise of "
        r"unknown standard deviation $\sigma$."
    )
    working = (
        *points.centring(),
        "Under Gaussian noise the ML line is the one of least squared error. Its slope is "
        + equation("w_1", over("S_{xy}", "S_{xx}"), over(tex(products), tex(squares)), tex(slope)),
        "It goes through the means, so "
        + equation("w_0", rf"{tex(y)} - {tex(slope)} \times {tex(x)}", tex(intercept)),
        points.residuals(intercept, slope, error),
        "The ML variance is their mean square, so "
        + equation(r"\sigma", rf"\sqrt{{{tex(error)} / {rows}}}", tex(sigma)),
    )
    return Problem(
        solved.but(line=(intercept, slope)).scene("The ML line"),
        question,
        (points.table,),
        {},
        parts,
        working,
        solved.but(mode="curve").plot,
    )


def likelihood(dice: Dice) -> Problem:
    points, sigma = _Points.drawn(dice), dice.choice((1.5, 2, 2, 3))
    intercept, slope, rows = dice.whole(2, 8), dice.whole(1, 3), len(points.x)
    misses = [y - intercept - slope * x for x, y in zip(points.x, points.y, strict=True)]
    require(2 <= dot(misses, misses) <= 40)
    solved = points.solved(line=(intercept, slope), sigma=sigma)
    error, log = (
        solved[f"the two lines; {of}; your line"] for of in ("squared error", "log-likelihood")
    )
    fit = -error / (2 * sigma**2)
    parts = (
        number(
            "Sum of the squared errors",
            error,
            (error / rows, "That is their mean. The question asks for their sum."),
        ),
        number(
            "Log-likelihood of the line, as a natural logarithm",
            log,
            (-log, "The sign is lost: that is the negative log-likelihood."),
            (fit, "That leaves out the Gaussian's constant, which counts once for each point."),
            (
                solved.but(sigma=sigma**0.5)["the two lines; log-likelihood; your line"],
                setting.SIGMA_FOR_VARIANCE,
            ),
            (log / math.log(10), setting.BASE_TEN),
        ),
    )
    question = (
        f"{points.opening} Someone proposes the line $h(x) = {intercept} + {times_x(slope)}$, with "
        rf"independent Gaussian noise of standard deviation $\sigma = {sigma}$."
    )
    working = (
        points.residuals(intercept, slope, error),
        "Each point has a Gaussian density, and their logarithms add: "
        + equation(r"\ln L", r"-\frac{n}{2} \ln(2 \pi \sigma^2) - \frac{\sum r^2}{2 \sigma^2}"),
        "With the numbers in, "
        + equation(
            r"\ln L",
            rf"-{over(rows, 2)} \ln(2 \pi \times {sigma**2}) - {over(tex(error), 2 * sigma**2)}",
            f"{tex(log - fit)} + {term(fit)}",
            tex(log),
        ),
    )
    givens = {"intercept": intercept, "slope": slope, "sigma": sigma}
    scene = solved.scene("A line's likelihood")
    return Problem(scene, question, (points.table,), givens, parts, working, solved.plot)


def map_slope(dice: Dice) -> Problem:
    points, sigma, width = _Points.drawn(dice), dice.choice((1, 2, 3)), dice.choice((0.2, 0.5, 1))
    solved = points.solved(mode="prior", sigma=sigma, slope_sd=width)
    likeliest, best = (solved.but(mode="line")["Slope"], solved["Slope in the middle of x"])
    require(between(0.1, best, 9))
    (squares, products), penalty = points.sums, (sigma / width) ** 2
    parts = (
        number("ML slope", likeliest, (best, "That is MAP. ML ignores the prior.")),
        number(
            "MAP slope",
            best,
            (likeliest, "The prior was ignored: that is the ML slope."),
            (products / (squares + sigma / width), f"{setting.SIGMA_FOR_VARIANCE} λ is σ²/s²."),
            (products / (squares + 1 / penalty), "The ratio of the two variances is upside down."),
        ),
    )
    question = (
        f"{points.opening} Suppose that $y = w_0 + w_1 x$ plus independent Gaussian noise of "
        rf"standard deviation $\sigma = {sigma}$. The prior on the slope $w_1$ is Gaussian, with "
        f"mean 0 and standard deviation $s = {tex(width)}$. The prior on $w_0$ is flat."
    )
    working = (
        *points.centring(),
        "The ML slope is "
        + equation(over("S_{xy}", "S_{xx}"), over(tex(products), tex(squares)), tex(likeliest)),
        r"MAP minimises the squared error plus $\lambda w_1^2$, where "
        + equation(r"\lambda", r"\sigma^2 / s^2", f"{sigma**2} / {tex(width**2)}", tex(penalty)),
        "So the MAP slope is "
        + equation(
            over("S_{xy}", r"S_{xx} + \lambda"),
            over(tex(products), f"{tex(squares)} + {tex(penalty)}"),
            tex(best),
        ),
    )
    givens = {"sigma": sigma, "prior standard deviation": width}
    scene = solved.scene("A prior on the slope")
    return Problem(scene, question, (points.table,), givens, parts, working, solved.plot)


KINDS = (
    Kind("ml-line", _TOPIC, "The ML line and its σ", line),
    Kind("likelihood", _TOPIC, "A line's log-likelihood", likelihood),
    Kind("map-slope", _TOPIC, "The MAP slope", map_slope),
)
