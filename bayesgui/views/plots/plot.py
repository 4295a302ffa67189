"""The one plot widget: pyqtgraph's view, with rulers and layers painted over it."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import ClassVar

import pyqtgraph as pg
from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QRectF,
    QSize,
    QSizeF,
    Qt,
    QVariantAnimation,
)
from PySide6.QtGui import QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy, QStyleOptionGraphicsItem, QWidget

from bayesgui.views import theme
from bayesgui.views.plots.axes import Axis, Ticks
from bayesgui.views.plots.clipping import clipped
from bayesgui.views.plots.labels import Key, Legend, keys_height, paint_keys
from bayesgui.views.plots.layer import Aid, Layer, Range, View
from bayesgui.views.plots.mouse import Mouse
from bayesgui.views.plots.rulers import TICK_PIXELS, TITLE_ROOM, Rulers
from bayesgui.views.text import face

_TOP, _RIGHT = 7, 14  # margins
_ANIMATION_MS = 170


class Plot(QWidget):
    """`name` is what menus and screen readers call it."""

    animated: ClassVar[bool] = True

    def __init__(self, name: str, *layers: Layer, zoomable: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)
        self.layers = list(layers)
        self._axes = (Axis(), Axis())
        self._home: tuple[Range, Range] = ((0, 1), (0, 1))
        self._subject: Hashable = None
        self._zoomed = self._equal = False
        self._area = QRectF(0, 0, 1, 1)
        # The density, whether it is for print, and what is left out.
        self._export: tuple[float, bool, frozenset[Aid]] | None = None
        self._legends = True
        self._keys_below: Sequence[Key] = ()

        self._canvas = _Canvas(self, background=None)
        self._canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._canvas.setAcceptDrops(False)
        self._canvas.setViewportUpdateMode(self._canvas.ViewportUpdateMode.FullViewportUpdate)
        self._box = pg.ViewBox(enableMenu=False, enableMouse=zoomable, defaultPadding=0)
        self._box.disableAutoRange()
        self._box.sigRangeChangedManually.connect(self._on_zoom)
        self._box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self._y_ticks: Ticks = []
        self._rulers: Rulers | None = None  # laid out when they are next painted
        self._painting = _Painting(self)
        for item in (self._box, self._painting):
            self._canvas.scene().addItem(item)
        self._restyle()

        self.mouse = Mouse(self._canvas.viewport(), self.layers, self.view)
        self.mouse.released.connect(self._on_release)
        self.mouse.double_clicked.connect(self.reset_zoom)
        self._animation = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=_ANIMATION_MS
        )
        self._animation.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._animation.valueChanged.connect(self._repaint)
        for layer in layers:
            layer.changed = self._repaint

    def add_layer(self, layer: Layer) -> None:
        """Put a layer over all the others."""
        self.layers.append(layer)
        layer.changed = self._repaint

    def set_axes(self, x: Axis | str, y: Axis | str) -> None:
        axes = (Axis(x) if isinstance(x, str) else x, Axis(y) if isinstance(y, str) else y)
        if axes != self._axes:
            self._axes = axes
            self._arrange()

    def set_keys_below(self, keys: Sequence[Key]) -> None:
        """Put a legend under the axes, for a plot whose area has no free corner."""
        if keys != self._keys_below:
            self._keys_below = keys
            self._arrange()

    def frame(self, x: Range, y: Range, subject: Hashable = None, equal: bool = False) -> None:
        """Show these ranges; with `equal`, widened until a unit is as long on both axes.

        The axes hold still during a drag, and a zoom lasts until the `subject` changes.
        """
        unchanged = (x, y) == self._home and equal == self._equal
        self._home, self._equal = (x, y), equal
        if subject != self._subject or not (unchanged or self._zoomed or self.mouse.dragging):
            self._subject = subject
            self.reset_zoom()

    def reset_zoom(self) -> None:
        self._zoomed = False
        self._box.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)
        self._arrange()

    def animate(self, wanted: bool = True) -> None:
        """Ease the layers from their last state to the one just set, or jump to it."""
        self._animation.stop()
        if wanted and self.animated and self.isVisible() and not self.mouse.dragging:
            self._animation.start()
            self._animation.setCurrentTime(_ANIMATION_MS // 10)  # the first frame already moves

    def view(self) -> View:
        x, y = self._box.viewRange()
        view = View(self._area, tuple(x), tuple(y), self.devicePixelRatioF() * theme.zoom())
        if self._export:
            density, vector, omitted = self._export
            return replace(view, density=density, vector=vector, omitted=omitted)
        if self._animation.state() == QVariantAnimation.State.Running:
            return replace(view, phase=self._animation.currentValue())
        return view

    def viewport(self) -> QWidget:
        """Return the widget that takes the mouse.

        `view` maps data to its coordinates, before the zoom.
        """
        viewport: QWidget = self._canvas.viewport()
        return viewport

    def keys(self) -> list[Key]:
        """Return what the layers on show stand for, besides what the plot's own legend says."""
        return [key for layer in self.layers if layer.visible for key in layer.keys]

    def draw_on(
        self,
        painter: QPainter,
        target: QRectF,
        density: float,
        vector: bool,
        omitted: frozenset[Aid] = frozenset(),
        legends: bool = True,
    ) -> None:
        """Paint the plot, laid out afresh for `target`, on an image or a page."""
        self._export, self._legends = (density, vector, omitted), legends
        try:
            self._arrange(target.size())
            self._canvas.scene().render(
                painter, target, QRectF(0, 0, target.width(), target.height())
            )
        finally:
            self._export, self._legends = None, True
            self._arrange()

    def paint_layers(self, painter: QPainter) -> None:
        view = self.view()
        self._rulers = self._rulers or self._rule(view)
        self._rulers.paint(painter)
        if self._legends:
            paint_keys(painter, self._keys_below, self._painting.boundingRect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with clipped(painter, view.rect):
            for layer in (layer for layer in self.layers if layer.visible):
                if layer.aid in view.omitted or (isinstance(layer, Legend) and not self._legends):
                    continue
                painter.save()
                try:
                    layer.paint(painter, view)
                finally:
                    painter.restore()

    def sizeHint(self) -> QSize:
        return QSize(240, 140)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._canvas.resize(self.size())
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()

    def _restyle(self) -> None:
        self._canvas.setBackground(theme.colour("card"))

    def _arrange(self, size: QSizeF | None = None) -> None:
        """Choose the upright ticks, and give the axes just the room that their labels need."""
        size = size or QSizeF(self.size()) / theme.zoom()
        small, (across, up) = face(TICK_PIXELS), self._axes
        below = (6 if across.names == {} else 22) + (TITLE_ROOM if across.title else 0)
        height = max(size.height() - _TOP - below - self._keys_room(size.width()), 1)
        if self._equal and not self._zoomed and not self.mouse.dragging:
            self._equalise(size.width() - self._area.left() - _RIGHT, height)
        ticks = up.ticks(self._box.viewRange()[1], height, lambda _: 20 + height / 16)
        self._y_ticks = [(at, small.elided(label, up.longest)) for at, label in ticks]
        widest = max((small.width(label) for _, label in self._y_ticks), default=0)
        left = 8 * (int(widest) // 8) + 1
        left += (18 if ticks else 0) + (TITLE_ROOM if up.title else 0)
        if self.mouse.dragging:
            left = int(self._area.left())
        self._area = QRectF(left, _TOP, max(size.width() - left - _RIGHT, 1), height)
        self._box.setGeometry(self._area)
        self._rulers = None
        self._painting.resize(size)

    def _rule(self, view: View) -> Rulers:
        small, across, width = face(TICK_PIXELS), self._axes[0], view.rect.width()
        ticks = across.ticks(view.x, width, lambda label: small.width(label) + 18 + width / 20)
        if across.names:
            room = width / max(len(ticks), 1) - 4
            ticks = [(at, small.elided(label, room)) for at, label in ticks]
        edge = view.rect.right() + _RIGHT  # a label that would be cut off there is left out
        ticks = [(at, label) for at, label in ticks if view.px(at) + small.width(label) / 2 <= edge]
        whole = self._painting.boundingRect()
        height = whole.height() - self._keys_room(whole.width())
        return Rulers(view, height, self._axes, (ticks, self._y_ticks))

    def _keys_room(self, width: float) -> float:
        return keys_height(self._keys_below, width) if self._legends else 0

    def _equalise(self, width: float, height: float) -> None:
        lengths = max(width, 1), height
        unit = max(
            (high - low) / pixels for (low, high), pixels in zip(self._home, lengths, strict=True)
        )
        x, y = (
            ((low + high - unit * pixels) / 2, (low + high + unit * pixels) / 2)
            for (low, high), pixels in zip(self._home, lengths, strict=True)
        )
        self._box.setRange(xRange=x, yRange=y, padding=0)

    def _on_zoom(self) -> None:
        self._zoomed = True
        self._arrange()

    def _on_release(self) -> None:
        if not self._zoomed:
            self.reset_zoom()

    def _repaint(self) -> None:
        self._painting.update()


class _Canvas(pg.GraphicsView):  # type: ignore[misc]
    """Shows the scene at the text's zoom, so that type, lines and points all grow together."""

    def updateMatrix(self, propagate: bool = True) -> None:
        zoom = theme.zoom()
        self.setSceneRect(0, 0, self.width() / zoom, self.height() / zoom)
        self.setTransform(QTransform.fromScale(zoom, zoom))


class _Painting(QGraphicsItem):
    """The scene's one item of ours, through which the layers paint."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot, self._size = plot, QSizeF()
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setZValue(1)

    def resize(self, size: QSizeF) -> None:
        self.prepareGeometryChange()
        self._size = size
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self._size.width(), self._size.height())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self._plot.paint_layers(painter)
