"""What the tabs that fit a curve to two columns share."""

from collections.abc import Callable
from typing import Any

from bayesgui.arrays import Colours
from bayesgui.models.topic import AnyModel
from bayesgui.topics.least_squares import points
from bayesgui.views.plots.axes import padded
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.canvas import Canvas
from bayesgui.views.widgets.controls import Binding, Controls


def add_axis_choices(controls: Controls, model: AnyModel, afresh: Callable[[Any], Any]) -> None:
    """For a spec with `x` and `y`. `afresh` drops what was chosen in the old columns' units."""

    def keys(spec: Any) -> tuple[str, str]:
        return points.chosen_keys(model.table, spec.x, spec.y)

    def bound(axis: int) -> Binding:
        return Binding(
            lambda spec: keys(spec)[axis],
            lambda spec, key: points.with_axis(afresh(spec), keys(spec), axis, key),
        )

    for axis, label in enumerate(("Across", "Up")):
        controls.choice(
            label, lambda: {c.key: c.name for c in points.numeric(model.table)}, bound(axis)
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
