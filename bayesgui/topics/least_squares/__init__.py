"""Least squares: why Gaussian noise means squared error."""

from msgspec.structs import replace

from bayesgui.data.table import Table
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


def _before_table_edit(spec: LeastSquaresSpec, shown: FitResult | None) -> LeastSquaresSpec:
    """The user's line stays where it is, and once all points have arrived, new ones do too."""
    if isinstance(shown, line.LineResult):
        return line.with_line(spec, shown.yours)
    return replace(spec, step=END) if shown and shown.timeline and shown.timeline.finished else spec


TOPIC = Topic(
    opening=presets.OPENING,
    solve=solve,
    on_table_chosen=lambda spec, _: replace(unscaled(spec), x="", y=""),
    presets=presets.PRESETS,
    before_table_edit=_before_table_edit,
    sheets=(Sheet("coefficients", sheets.coefficients), Sheet("residuals", sheets.residuals)),
    apply=sheets.predictions,
)
