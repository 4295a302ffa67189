"""Hands a plot's mouse events to its layers. What none of them wants pans and zooms the view."""

import sys
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from bayesgui.views import theme
from bayesgui.views.ancestors import enclosing
from bayesgui.views.plots.layer import Drag, Hover, Layer, View
from bayesgui.views.text import Label

_CLICK_PIXELS = 4


class DragFollower:
    """A widget that is told of the presses on any plot within it."""

    def follow_drag(self) -> Callable[[], None]:
        """A press has come, and no layer has acted on it yet. Return what to call when it ends."""
        raise NotImplementedError


class Mouse(QObject):
    released = Signal()
    double_clicked = Signal()

    def __init__(
        self, viewport: QWidget, layers: Sequence[Layer], view: Callable[[], View]
    ) -> None:
        super().__init__(viewport)
        self._viewport, self._layers, self._view = viewport, layers, view
        self._held: tuple[Layer, Drag] | None = None
        self._pressed_at: QPointF | None = None
        self._ended: Callable[[], None] | None = None
        self.dragging = False
        self.quiet = False  # hovering says nothing, since it might give an answer away
        self.readout = Label(look="readout")
        self.readout.setParent(viewport)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        viewport.setMouseTracking(True)
        viewport.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        try:
            return self._handle(event)
        except Exception as error:  # which Qt would drop, or raise from some later call
            sys.excepthook(type(error), error, error.__traceback__)
            return True

    def _handle(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Leave, QEvent.Type.Wheel):
            self.readout.hide()
            for layer in self._layers:
                layer.leave()
        if not isinstance(event, QMouseEvent):
            return False
        if kind == QEvent.Type.MouseMove:
            return self._move(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if kind == QEvent.Type.MouseButtonRelease:
            return self._release(event.position() / theme.zoom())
        claimed = self._press(event)
        if kind == QEvent.Type.MouseButtonDblClick and not claimed:
            self.double_clicked.emit()
        return claimed

    def _on_top(self) -> list[Layer]:
        return [layer for layer in reversed(self._layers) if layer.visible]

    def _press(self, event: QMouseEvent) -> bool:
        self.readout.hide()
        view, position = self._view(), event.position() / theme.zoom()
        if not view.rect.contains(position):
            return False
        self.dragging = True  # before a layer acts on the press, so that the axes hold still
        follower = enclosing(self._viewport, DragFollower)
        self._ended = follower.follow_drag() if follower else None
        for layer in self._on_top():
            if drag := layer.grab(view, position, event.modifiers()):
                self._held = layer, drag
                return True
        self.dragging, self._pressed_at = False, position
        self._let_go()  # no layer holds it, so this is a click or a pan
        return False

    def _move(self, event: QMouseEvent) -> bool:
        view, position = self._view(), event.position() / theme.zoom()
        if self._held:
            area = view.rect
            x = min(max(position.x(), area.left()), area.right())
            self._held[1](view, QPointF(x, min(max(position.y(), area.top()), area.bottom())))
        elif event.buttons() == Qt.MouseButton.NoButton:
            layers = self._on_top() if view.rect.contains(position) else []
            found = next(filter(None, (layer.hover(view, position) for layer in layers)), Hover())
            self._viewport.setCursor(found.cursor)
            self._show_readout("" if self.quiet else found.text, position)
        return self._held is not None

    def _release(self, position: QPointF) -> bool:
        held, pressed_at = self._held, self._pressed_at
        self._held, self._pressed_at, self.dragging = None, None, False
        if held:
            held[0].release(self._view())
            self._let_go()
        elif pressed_at and (position - pressed_at).manhattanLength() <= _CLICK_PIXELS:
            any(layer.click(self._view(), position) for layer in self._on_top())
        return held is not None

    def _let_go(self) -> None:
        self.released.emit()
        if self._ended:
            self._ended()

    def _show_readout(self, text: str, position: QPointF) -> None:
        readout, (x, y) = self.readout, (theme.px(position.x()), theme.px(position.y()))
        readout.setVisible(bool(text))
        if text:
            readout.setText(text)
            readout.adjustSize()
            if x + 14 + readout.width() > self._viewport.width():
                x -= readout.width() + 24
            if y + 14 + readout.height() > self._viewport.height():
                y -= readout.height() + 24
            readout.move(max(x + 14, 0), max(y + 14, 0))
