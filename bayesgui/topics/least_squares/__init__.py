"""Least squares: why Gaussian noise means squared error."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.protocol.topic import END, Sheet, Topic
from bayesgui.topics.least_squares import curve, line, points, presets, prior, sheets
from bayesgui.topics.least_squares.result import FitResult
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def solve(spec: LeastSquaresSpec, table: Table) -> FitResult:
    solver = {"line": line.solve, "curve": curve.solve, "prior": prior.solve}[spec.mode]
    return solver(spec, points.prepare(table, spec.x, spec.y))


def unscaled(spec: LeastSquaresSpec) -> LeastSquaresSpec:
    """Without the choices that were made in other columns' units."""
    return replace(spec, line=None, sigma=None, slope_sd=None, step=END)


def _pin(spec: LeastSquaresSpec, table: Table) -> LeastSquaresSpec:
    """The user's line stays where it is, and once all points have arrived, new ones do too."""
    try:
        fitted = points.prepare(table, spec.x, spec.y)
        if spec.mode == "line" and not spec.line:
            return line.with_line(spec, line.solve(spec, fitted).yours)
    except InputError:
        return spec
    return replace(spec, step=END) if spec.step >= len(prior.arrivals(len(fitted.x))) - 1 else spec


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    adopt=lambda spec, _: replace(unscaled(spec), x="", y=""),
    presets=presets.PRESETS,
    pin=_pin,
    sheets=(Sheet("coefficients", sheets.coefficients), Sheet("residuals", sheets.residuals)),
    apply=sheets.predictions,
)
