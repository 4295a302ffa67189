"""Least squares: why Gaussian noise means squared error."""

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.protocol.topic import END, Topic
from bayesgui.topics.least_squares import presets
from bayesgui.topics.least_squares.curve import CURVE
from bayesgui.topics.least_squares.line import LINE
from bayesgui.topics.least_squares.prior import PRIOR
from bayesgui.topics.least_squares.spec import LeastSquaresSpec


def _unscaled(spec: LeastSquaresSpec, _: Table) -> LeastSquaresSpec:
    """Drop the choices that were made in other columns' units."""
    return replace(spec, line=None, sigma=None, slope_sd=None, step=END)


TOPIC = Topic(
    opening=presets.OPENING,
    modes=(LINE, CURVE, PRIOR),
    presets=presets.PRESETS,
    on_table_chosen=_unscaled,
    on_mode_chosen=lambda spec, _: replace(spec, step=END),
    on_data_selected=_unscaled,
)
