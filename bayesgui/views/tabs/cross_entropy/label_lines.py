"""The mouse on a plot whose points lie along the lines for label 0 and label 1."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt

from bayesgui.views.plots.layer import Drag, Hover, Layer, View

_STILL = 4  # pixels that a click may wander
_NEAR = 12  # pixels from a line within which a click adds a point


class LabelLines(Layer):
    """A click on a point flips it, a drag moves it, and a click elsewhere on a line adds one."""

    def __init__(
        self,
        nearest: Callable[[View, QPointF], int | None],
        flipped: Callable[[int], None],
        moved: Callable[[int, float], None],
        added: Callable[[float, bool], None],
    ) -> None:
        super().__init__()
        self.armed = self.movable = True
        self._nearest, self._flipped, self._moved, self._added = nearest, flipped, moved, added
        self._clicked: int | None = None

    def grab(self, view: View, position: QPointF, keys: Qt.KeyboardModifier) -> Drag | None:
        self._clicked = index = self._nearest(view, position) if self.armed else None
        if index is None:
            return None

        def drag(view: View, to: QPointF) -> None:
            if self._clicked is None or (to - position).manhattanLength() > _STILL:
                self._clicked = None
                if self.movable:
                    self._moved(index, view.data(to)[0])

        return drag

    def release(self, view: View) -> None:
        if self._clicked is not None:
            self._flipped(self._clicked)

    def click(self, view: View, position: QPointF) -> bool:
        x, y = view.data(position)
        if near := self._near_line(view, position):
            self._added(x, y > 0.5)
        return near

    def hover(self, view: View, position: QPointF) -> Hover | None:
        if self._near_line(view, position):
            return Hover("Click to add a point", Qt.CursorShape.CrossCursor)
        return None

    def _near_line(self, view: View, position: QPointF) -> bool:
        near = any(abs(view.py(y) - position.y()) < _NEAR for y in (0.0, 1.0))
        return self.armed and self.movable and near
