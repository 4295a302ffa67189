"""What the tabs that fit a curve to two columns share."""

from bayesgui.arrays import Colours
from bayesgui.topics.least_squares import points
from bayesgui.views.plots.axes import axis_of, padded
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.canvas import Canvas


def frame_points(plot: Plot, shown: points.Points, headroom: float = 0.0) -> None:
    """Frame the points, with at least `headroom` above and below them in y's unit."""
    low, high = padded(*shown.y_range, 0.2)
    extra = min(max(headroom - (high - shown.y_range[1]), 0), high - low)
    across = padded(shown.centre - shown.reach, shown.centre + shown.reach, points.MARGIN)
    plot.set_axes(*map(axis_of, shown.columns))
    plot.frame(across, (low - extra, high + extra), shown.keys)


def show_points(canvas: Canvas, shown: points.Points, colours: Colours | None = None) -> None:
    colours = shown.colours if colours is None else colours
    canvas.show_rows(shown.rows, shown.x, shown.y, shown.spots, colours, keys=shown.keys)
