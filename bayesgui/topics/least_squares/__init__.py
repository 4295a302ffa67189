"""Least squares: why Gaussian noise means squared error."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import END, Topic
from bayesgui.topics.least_squares import presets
from bayesgui.topics.least_squares.curve import CURVE
from bayesgui.topics.least_squares.evaluate import EVALUATE
from bayesgui.topics.least_squares.line import LINE
from bayesgui.topics.least_squares.opening import opened
from bayesgui.topics.least_squares.prior import PRIOR
from bayesgui.topics.least_squares.regression import REGRESSION
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def _unscaled(spec: LeastSquaresSpec, _: Table) -> LeastSquaresSpec:
    """Drop the choices that were made in other columns' units."""
    return replace(spec, line=None, sigma=None, slope_sd=None, step=END)


def _on_mode_chosen(spec: LeastSquaresSpec, _: Table) -> LeastSquaresSpec:
    """Remember the model on show, since that is the one to evaluate."""
    return replace(spec, step=END, tested="regression" if spec.several else "curve")


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(LINE, CURVE, PRIOR, REGRESSION, EVALUATE),
    presets=presets.PRESETS,
    on_table_chosen=lambda spec, table: opened(_unscaled(spec, table), table),
    on_mode_chosen=_on_mode_chosen,
    on_data_selected=_unscaled,
)
