"""What a plot is composed of: layers that paint in pixels and may answer the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

import pyqtgraph as pg
from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bayesgui.arrays import Floats

if TYPE_CHECKING:
    from bayesgui.views.plots.labels import Key

# What helps to work a plot on screen. A figure for print has none of it unless asked.
Aid = Literal["hints", "controls", "handles", "selections", "trails"]
Range = tuple[float, float]
Point = tuple[float, float]
Drag = Callable[["View", QPointF], None]
_Value = TypeVar("_Value", float, Floats)
_Layer = TypeVar("_Layer", bound="Layer")

_FAR = 1e5  # pixels; Qt draws slowly or wrongly beyond this


@dataclass(frozen=True)
class View:
    """How the data's coordinates lie on the plot's area at this moment."""

    rect: QRectF
    x: Range
    y: Range
    density: float = 1.0  # device pixels per pixel
    phase: float = field(default=1.0, compare=False)  # of the animation from the last state, 0 to 1
    vector: bool = field(default=False, compare=False)  # painting for print, so no sprites
    omitted: frozenset[Aid] = field(default=frozenset(), compare=False)

    def px(self, x: _Value) -> _Value:
        return self._origin[0] + (x - self.x[0]) / self.pixel[0]

    def py(self, y: _Value) -> _Value:
        return self._origin[1] - (y - self.y[0]) / self.pixel[1]

    @cached_property
    def _origin(self) -> Point:
        return self.rect.left(), self.rect.bottom()

    @cached_property
    def pixel(self) -> Point:
        """Return the size of one pixel in the data's units."""
        (left, right), (bottom, top) = self.x, self.y
        return (right - left) / self.rect.width(), (top - bottom) / self.rect.height()

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(min(max(self.px(x), -_FAR), _FAR), min(max(self.py(y), -_FAR), _FAR))

    def data(self, position: QPointF) -> Point:
        return (
            self.x[0] + (position.x() - self.rect.left()) * self.pixel[0],
            self.y[0] + (self.rect.bottom() - position.y()) * self.pixel[1],
        )

    def polygon(self, x: Floats, y: Floats) -> QPolygonF:
        polygon: QPolygonF = pg.functions.create_qpolygonf(len(x))
        if len(x):
            corners = pg.functions.ndarray_from_qpolygonf(polygon)
            corners[:, 0], corners[:, 1] = self.px(x), self.py(y)
            corners.clip(-_FAR, _FAR, out=corners)
        return polygon

    def between(self, before: Floats | None, now: Floats) -> Floats:
        """Return where an animation from `before` has got to."""
        if self.phase >= 1 or before is None or before.shape != now.shape:
            return now
        return before + (now - before) * self.phase


class Hover(Struct, frozen=True):
    text: str = ""
    cursor: Qt.CursorShape = Qt.CursorShape.ArrowCursor


class Layer:
    """Layers are painted first to last, and asked about the mouse last to first."""

    aid: Aid | None = None
    keys: Sequence["Key"] = ()  # for the legend under a figure, which has no cards beside it

    def __init__(self) -> None:
        self.visible = True
        self.changed: Callable[[], None] = lambda: None  # the plot repaints on its next tick

    def set_visible(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        """Draw the layer. The painter is antialiased, clipped, and restored afterwards."""

    def grab(self, view: View, position: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        """Claim a press, by returning what to call as the mouse then moves."""
        return None

    def release(self, view: View) -> None:
        """The drag that this layer claimed has ended."""

    def click(self, view: View, position: QPointF) -> bool:
        """Answer a press and release that no layer claimed; True stops it going further."""
        return False

    def hover(self, view: View, position: QPointF) -> Hover | None:
        return None

    def leave(self) -> None:
        """The mouse has left the plot."""


def aid(layer: _Layer, kind: Aid = "handles") -> _Layer:
    """Mark a layer as one that figures leave out, and return it."""
    layer.aid = kind
    return layer


class Pointer(Layer):
    """Reports clicks and the pointer's place anywhere on the plot, in the data's coordinates."""

    def __init__(
        self,
        clicked: Callable[[Point], None] | None = None,
        describe: Callable[[Point], str] | None = None,
    ) -> None:
        super().__init__()
        self._clicked, self._describe = clicked, describe

    def click(self, view: View, position: QPointF) -> bool:
        if self._clicked:
            self._clicked(view.data(position))
        return self._clicked is not None

    def hover(self, view: View, position: QPointF) -> Hover | None:
        text = self._describe(view.data(position)) if self._describe else ""
        cursor = Qt.CursorShape.CrossCursor if self._clicked else Qt.CursorShape.ArrowCursor
        return Hover(text, cursor) if text or self._clicked else None
