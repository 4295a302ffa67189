"""What the tabs that fit a curve to two columns share."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bayesgui.arrays import Colours
from bayesgui.models.topic import AnyModel
from bayesgui.topics.least_squares import points
from bayesgui.views.plots.axes import padded
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.controls import Controls


def add_axis_choices(controls: Controls, model: AnyModel, afresh: Callable[[Any], Any]) -> None:
    """For a spec with `x` and `y`. `afresh` drops what was chosen in the old columns' units."""
    controls.axes(
        lambda: {column.key: column.name for column in points.numeric(model.table)},
        lambda spec: points.chosen_keys(model.table, spec.x, spec.y),
        lambda spec, x, y: replace(afresh(spec), x=x, y=y),
    )


def frame_points(plot: Plot, shown: points.Points, headroom: float = 0.0) -> None:
    """`headroom` is the least room above and below the points, in y's unit."""
    low, high = padded(*shown.y_range, 0.2)
    extra = min(max(headroom - (high - shown.y_range[1]), 0), high - low)
    across = padded(shown.centre - shown.reach, shown.centre + shown.reach, points.MARGIN)
    plot.set_axes(*shown.names)
    plot.frame(across, (low - extra, high + extra), shown.keys)


def show_points(canvas: Canvas, shown: points.Points, colours: Colours | None = None) -> None:
    colours = shown.colours if colours is None else colours
    canvas.show_rows(shown.rows, shown.x, shown.y, colours, keys=shown.keys)
