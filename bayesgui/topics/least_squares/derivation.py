"""The working that a marker looks for: the sums, the normal equations, the residuals and σ."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import dates
from bayesgui.data.table import Table
from bayesgui.learners.polynomial import MlPolynomial, Polynomial
from bayesgui.maths.least_squares.noise import GAUSSIAN, NOISES, Noise
from bayesgui.maths.least_squares.polynomials import summed
from bayesgui.protocol import latex
from bayesgui.protocol.coefficients import finite
from bayesgui.protocol.report import Listing, Working, tabulated
from bayesgui.topics.least_squares.points import Points, round_centre
from bayesgui.topics.least_squares.result import term

Lines = Iterator[Working | Listing]

_GAUSSIAN = r"\ln L = {-}n \ln(\sqrt{2\pi}\,\sigma) - \frac{\sum (y_i - h(x_i))^2}{2\sigma^2}"
_LAPLACE = r"\ln L = {-}n \ln(\sqrt{2}\,\sigma) - \frac{\sum |y_i - h(x_i)|}{\sigma / \sqrt{2}}"
_ROUNDING = 1e-12  # of a column's spread: what is smaller is written as 0
_FINE = 10  # digits, for numbers that will nearly cancel


def log_likelihood(noise: Noise, loss: float, rows: int, sigma: float) -> tuple[str, ...]:
    penalty = latex.over(latex.number(loss), latex.number(1 / noise.penalty(1, sigma)))
    return (
        _GAUSSIAN if noise is GAUSSIAN else _LAPLACE,
        f"= {latex.number(noise.ceiling(rows, sigma))} - {penalty} "
        f"= {latex.number(noise.log_likelihood(loss, rows, sigma))}",
    )


def of_ml(points: Points, model: MlPolynomial) -> Lines:
    """Derive the maximum-likelihood curve, and then σ from its residuals."""
    noise, degree = NOISES[model.options.noise], len(model.weights) - 1
    if noise is not GAUSSIAN:
        yield _least_absolute(points, model)
    elif not model.options.intercept:
        yield from _through_origin(points, model)
    elif degree == 1:
        yield from _line(points, model)
    else:
        yield from _normal_equations(points, model)
    loss = r"\sum r_i^2" if noise is GAUSSIAN else r"\sum |r_i|"
    yield Working(
        "The residuals",
        "A row's residual r is its y less the curve's height h(x).",
        (r"r_i = y_i - h(x_i),", rf"\quad {loss} = {_tex(model.loss)}"),
    )
    yield residual_rows(points, model, len(points.x), noise)
    yield _sigma(model, len(points.x))


def of_map(points: Points, model: Polynomial, sigma: float, slope_sd: float) -> Lines:
    """Derive the posterior mean given all the points, which is also the MAP curve."""
    degree, width = len(model.weights) - 1, slope_sd * points.reach
    centre = _factor(_tex(points.centre, 15))
    yield Working(
        "The prior",
        "The curve is written in z, which runs from −1 to 1 over x. The prior is flat on the "
        "constant, and each other weight w is Gaussian around 0, with a standard deviation τ of "
        "the prior slope σ times half of x's range.",
        (
            rf"z = {latex.over('x - ' + centre, _tex(points.reach, _FINE))},",
            r"\quad h = \sum_k w_k z^k,",
            rf"\quad \tau = {_tex(slope_sd)} \times {_tex(points.reach)} = {_tex(width)}",
        ),
    )
    if degree == 1:
        yield from _line(points, model, (sigma / slope_sd) ** 2)
        return
    ridge = (sigma / width) ** 2
    yield Working(
        "The normal equations, with a penalty",
        "Z has a row for each point and a column for each power of z. The prior adds λ to the "
        "diagonal, except for the constant. The solution w is the posterior mean and the MAP, and "
        "σ² times the matrix's inverse is its covariance. The steps below solve them for the "
        "points seen so far; here they are for all.",
        (
            r"(Z^\top Z + \lambda\,\mathrm{diag}(0, 1, \ldots, 1))\,w = Z^\top y,",
            rf"\quad \lambda = \frac{{\sigma^2}}{{\tau^2}} = {_tex(ridge)}",
        ),
    )
    yield _equations("z", (points.x - points.centre) / points.reach, points.y, degree, ridge)


def of_standard_errors(model: MlPolynomial) -> Lines:
    if not model.estimates.has_errors:
        return
    text = "X has a row for each point and a column for each power of x."
    formula: tuple[str, ...] = (r"\mathrm{se}_k = s \sqrt{[(X^\top X)^{-1}]_{kk}}",)
    if len(model.weights) == 2 and model.options.intercept:
        text, (of_a, of_b) = "They use the unbiased s.", map(_tex, model.standard_errors)
        formula = (
            rf"\mathrm{{se}}(b) = \frac{{s}}{{\sqrt{{S_{{xx}}}}}} = {of_b},",
            rf"\quad \mathrm{{se}}(a) = s \sqrt{{1/n + \bar{{x}}^2 / S_{{xx}}}} = {of_a}",
        )
    text += (
        " Each 95% interval and p-value comes from Student's t, with "
        f"{words.counted(model.anova.freedom, 'degree of freedom', 'degrees of freedom')}."
    )
    yield Working("The standard errors", text, formula)


def residual_rows(points: Points, model: Polynomial, seen: int, noise: Noise = GAUSSIAN) -> Listing:
    """List each of the first `seen` rows with its height, its residual and its part of the loss."""
    name, loss = "residual of each row", "r²" if noise is GAUSSIAN else "|r|"

    def make() -> Table:
        x, y = points.x[:seen], points.y[:seen]
        gaps = _snapped(y - model.at(x), points.spread)
        columns = ("h(x)", y - gaps), ("r", gaps), (loss, finite(np.abs(gaps) ** noise.power))
        return tabulated(name, ("row", points.rows[:seen] + 1), *_given(points, seen), *columns)

    formats = dict.fromkeys(("h(x)", "r", loss), _short) | dict.fromkeys("xy", words.exact)
    return Listing(name, make, "step", formats=formats)


def _given(points: Points, seen: int) -> list[tuple[str, Floats | list[str]]]:
    """Return the first rows' x and y, after the dates that x counts."""
    x, y = points.x[:seen], points.y[:seen]
    return [*([("date", dates.written(x))] if points.dated else []), ("x", x), ("y", y)]


def _line(points: Points, model: Polynomial, ridge: float = 0.0) -> Lines:
    """Derive the slope and the intercept. A prior adds `ridge` to Sxx."""
    x, y, rows = points.x, points.y, len(points.x)
    mean_x = float(_snapped(x.mean(), points.reach))
    mean_y = float(_snapped(y.mean(), points.spread))
    dx, dy = _snapped(x - mean_x, points.reach), _snapped(y - mean_y, points.spread)
    sxx, sxy = float(dx @ dx), float(_snapped(dx @ dy, rows * points.reach * points.spread))
    (intercept, slope), digits = model.coefficients()[:2], _FINE if points.far_from_zero else 6
    tex = partial(_tex, digits=digits)
    means = (
        rf"\bar{{{v}}} = \frac{{\sum {v}_i}}{{n}} = {latex.over(tex(rows * m), rows)} = {tex(m)}"
        for v, m in (("x", mean_x), ("y", mean_y))
    )
    yield Working(
        "The means",
        f"{_names(points)}The line is h(x) = a + b x.",
        (f"{next(means)},", rf"\quad {next(means)}"),
    )
    yield Working(
        "The sums about the means",
        "Each row adds a square to the first sum, and a product to the second.",
        (
            rf"S_{{xx}} = \sum (x_i - \bar{{x}})^2 = {tex(sxx)},",
            rf"\quad S_{{xy}} = \sum (x_i - \bar{{x}})(y_i - \bar{{y}}) = {tex(sxy)}",
        ),
    )
    name, titles = "terms of each row", ("dx", "dy", "dx²", "dx dy")
    yield Listing(
        f"{name}, where dx and dy are x and y less their means",
        lambda: tabulated(
            name,
            ("row", points.rows + 1),
            *_given(points, rows),
            *zip(titles, (dx, dy, dx * dx, dx * dy), strict=True),
        ),
        "step",
        formats=dict.fromkeys(titles, _short) | dict.fromkeys("xy", words.exact),
    )
    why, below, value = "The squared error is least", "S_{xx}", tex(sxx)
    if ridge:
        why = "With s the prior slope σ, and all the points seen, the posterior is highest"
        below, value = rf"{below} + \sigma^2 / s^2", f"{value} + {tex(ridge)}"
    yield Working(
        "The slope and the intercept",
        f"{why} where its derivatives in a and b are both zero. The first puts the line through "
        "the means, and the second then gives the slope.",
        (
            f"b = {latex.over('S_{xy}', below)} = {latex.over(tex(sxy), value)} = {tex(slope)},",
            rf"\quad a = \bar{{y}} - b\,\bar{{x}} = {tex(mean_y)} - {_factor(tex(slope))} \times "
            f"{_factor(tex(mean_x))} = {tex(intercept)}",
        ),
    )


def _normal_equations(points: Points, model: Polynomial) -> Lines:
    (name, origin), degree = _variable(points), len(model.weights) - 1
    yield Working(
        "The normal equations",
        f"{_names(points, origin)}The squared error is least where its derivative in "
        "each coefficient c is zero, which gives an equation for each power j. In the table an "
        "entry is the sum, over the points, of its row's term times its column's.",
        (
            rf"\sum_{{k=0}}^{{{degree}}} c_k \sum_i {name}_i^{{j+k}} = \sum_i {name}_i^j\,y_i,",
            rf"\quad j = 0, \ldots, {degree}" if degree else r"\quad j = 0",
        ),
    )
    yield _equations(name, points.x - origin, points.y, degree)
    curve = _curve(model.coefficients(origin)[: degree + 1], name)
    yield Working("The curve", "Solving them gives the coefficients.", curve)


def _through_origin(points: Points, model: Polynomial) -> Lines:
    degree = len(model.weights) - 1
    yield Working(
        "The normal equations",
        f"{_names(points)}The constant is held at 0. The squared error is least where its "
        "derivative in each other coefficient c is zero, which gives an equation for each power j.",
        (
            rf"\sum_{{k=1}}^{{{degree}}} c_k \sum_i x_i^{{j+k}} = \sum_i x_i^j\,y_i,",
            rf"\quad j = 1, \ldots, {degree}" if degree > 1 else r"\quad j = 1",
        ),
    )
    yield _equations("x", points.x, points.y, degree, lowest=1)
    curve = _curve(model.coefficients()[: degree + 1], "x")
    yield Working("The curve", "Solving them gives the coefficients.", curve)


def _equations(
    name: str, x: Floats, y: Floats, degree: int, ridge: float = 0.0, lowest: int = 0
) -> Listing:
    """List the normal equations in powers of (rows,) x, with their right-hand sides last."""
    terms = [term(power, name) for power in range(lowest, degree + 1)]

    def products(part: slice) -> Floats:
        with np.errstate(all="ignore"):
            powers = np.vander(x[part], degree + 1, increasing=True)
            both = np.column_stack([powers, y[part]])
            return np.array([powers.T @ both, np.abs(powers.T) @ np.abs(both)])

    def make() -> Table:
        with np.errstate(all="ignore"):
            sums = _snapped(*summed(products, len(x), 3 * degree + 3))
        sums[1:, 1:-1] += ridge * np.eye(degree)
        columns = zip([*terms, "y"], finite(sums[lowest:, lowest:]).T, strict=True)
        return tabulated("normal equations", ("term", terms), *columns)

    formats = dict.fromkeys([*terms, "y"], partial(_short, digits=_FINE))
    return Listing("the normal equations", make, formats=formats)


def _least_absolute(points: Points, model: MlPolynomial) -> Working:
    on = np.unique(points.rows[_snapped(points.y - model.at(points.x), 1e3 * points.spread) == 0])
    rows = f"{'row' if len(on) == 1 else 'rows'} {words.listed(on[:21] + 1, 21, len(on))}"
    name, origin = _variable(points)
    return Working(
        "The least absolute error",
        f"{_names(points, origin)}No formula gives this curve, but a best one passes through "
        "as many points as it has coefficients. The simplex method swaps those points one at a "
        "time, until no swap lowers the error."
        + (f" This curve passes through {rows}." if len(on) else ""),
        _curve(model.coefficients(origin)[: len(model.weights)], name),
    )


def _sigma(model: MlPolynomial, rows: int) -> Working:
    title, loss, spare = "The noise σ", _tex(model.loss), model.anova.freedom
    if not model.loss:
        return Working(
            title, "Every residual is 0, so no σ is likeliest: smaller is always better."
        )
    text = "The likelihood is highest where its derivative in σ is zero."
    if NOISES[model.options.noise] is not GAUSSIAN:
        formula = (
            rf"\frac{{\sqrt{{2}} \sum |r_i|}}{{n}} = \frac{{\sqrt{{2}} \times {loss}}}{{{rows}}}"
        )
        return Working(title, text, (rf"\sigma_{{ML}} = {formula} = {_tex(model.sigma)}",))
    return Working(
        title,
        f"{text} The unbiased estimate of the variance, s², divides by the rows that are left "
        f"after {words.counted(model.anova.parameters, 'coefficient')}.",
        (
            rf"\sigma_{{ML}} = \sqrt{{\frac{{\sum r_i^2}}{{n}}}} "
            rf"= \sqrt{{{latex.over(loss, rows)}}} = {_tex(model.sigma)},",
            rf"\quad s^2 = {latex.over(loss, spare)} = {_tex(model.unbiased_variance)}",
        ),
    )


def _variable(points: Points) -> tuple[str, float]:
    """Return the name and the origin of what is raised to powers, so that they stay small."""
    return ("u", round_centre(points)) if points.far_from_zero else ("x", 0.0)


def _names(points: Points, origin: float = 0.0) -> str:
    """Return the sentences that say what the letters stand for, if any are needed."""
    x, y = (
        words.quoted(c.name) + (f" in {dates.ORIGIN}" if c.dated else "") for c in points.columns
    )
    named = "" if (x, y) == ("“x”", "“y”") else f"Here x is {x} and y is {y}. "
    shift = f"So that its powers stay small, u is x less {_short(origin, 15)}. "
    return named + shift if origin else named


def _curve(coefficients: Floats, name: str) -> tuple[str, ...]:
    """Write the polynomial with a part for each term."""
    parts = [f"h = {_tex(coefficients[0], _FINE)}"]
    for power, value in enumerate(coefficients[1:], 1):
        raised = f"{name}^{{{power}}}" if power > 1 else name
        parts.append(rf"{'-' if value < 0 else '+'} {_tex(math.fabs(value), _FINE)}\,{raised}")
    return tuple(parts)


def _snapped(values: Floats | float, scale: Floats | float) -> Floats:
    return np.where(np.abs(values) < _ROUNDING * scale, 0.0, values)


def _short(value: float, digits: int = 6) -> str:
    """Write up to `digits` digits, so that a sum done by hand reads as it would by hand."""
    text = words.number(value, digits)
    mantissa, e, exponent = text.partition("e")
    return mantissa.rstrip("0").rstrip(".") + e + exponent if "." in mantissa else text


def _tex(value: float, digits: int = 6) -> str:
    return latex.typeset(_short(value, digits))


def _factor(number: str) -> str:
    return f"({number})" if number.startswith("{-") else number
