"""A plot or a whole tab as an image, a page or a drawing."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture

from bayesgui.views import theme
from bayesgui.views.frame import AnyTab
from bayesgui.views.plots.clipping import apply_marks
from bayesgui.views.plots.plot import Plot

_LAYOUT_AREA = 840 * 560  # whatever its pixels, a plot is laid out at about this size
_MARGIN, _TITLE = 12, 28
_PRINT_DENSITY = 2.0


@dataclass(frozen=True)
class Figure:
    title: str
    layout: QSizeF
    draw: Callable[[QPainter, float, bool], None]  # with the density, and whether it is for print

    def paint(self, painter: QPainter, width: float, vector: bool) -> None:
        scale = width / self.layout.width()
        painter.save()
        painter.scale(scale, scale)
        self.draw(painter, _PRINT_DENSITY if vector else scale, vector)
        painter.restore()


def of_plot(plot: Plot, size: QSize) -> Figure:
    layout = QSizeF(size) * math.sqrt(_LAYOUT_AREA / (size.width() * size.height()))

    def draw(painter: QPainter, density: float, vector: bool) -> None:
        whole = QRectF(0, 0, layout.width(), layout.height())
        painter.fillRect(whole.adjusted(0, 0, 1, 1), theme.colour("card"))
        area = whole.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        painter.setFont(theme.font(15, bold=True))
        painter.setPen(theme.colour("ink"))
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, plot.accessibleName())
        plot.draw_on(painter, area.adjusted(0, _TITLE, 0, 0), density, vector)

    return Figure(plot.accessibleName(), layout, draw)


def of_tab(tab: AnyTab, title: str) -> Figure:
    def draw(painter: QPainter, density: float, vector: bool) -> None:
        painter.fillRect(tab.rect().adjusted(0, 0, 2, 2), theme.colour("window"))
        plots = tab.plots()
        for plot in plots:  # they draw themselves below, at the figure's resolution
            plot.viewport().hide()
        tab.render(painter, QPoint())
        for plot in plots:
            plot.viewport().show()
            place = QRectF(plot.mapTo(tab, QPoint()), plot.size())
            painter.save()
            painter.translate(place.topLeft())
            painter.scale(theme.zoom(), theme.zoom())
            size = place.size() / theme.zoom()
            plot.draw_on(
                painter, QRectF(0, 0, size.width(), size.height()), density * theme.zoom(), vector
            )
            painter.restore()

    return Figure(title, QSizeF(tab.size()), draw)


def image(figure: Figure, size: QSize) -> QImage:
    picture = QImage(size, QImage.Format.Format_RGB32)
    _paint(figure, picture, size.width(), vector=False)
    return picture


def png(picture: QImage) -> bytes:
    buffer = _buffer()
    picture.save(buffer, "PNG", 80)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(figure: Figure) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, drawing = _buffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setResolution(_resolution())
    drawing.setSize(figure.layout.toSize())
    drawing.setViewBox(QRectF(0, 0, figure.layout.width(), figure.layout.height()))
    drawing.setTitle(figure.title)
    drawing.setDescription("")
    _paint(figure, drawing, figure.layout.width(), vector=True)
    text = bytes(buffer.data().data()).replace(b'family="Inter"', b'family="Inter, sans-serif"')
    return apply_marks(text)


class Pages:
    """A PDF that figures are added to, a page each."""

    def __init__(self, first: Figure) -> None:
        self._buffer = _buffer()
        self._pdf = QPdfWriter(self._buffer)
        self._pdf.setTitle(first.title)
        self._pdf.setResolution(_resolution())
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        self._pdf.setPageSize(QPageSize(first.layout, QPageSize.Unit.Point, matchPolicy=exactly))
        self._pdf.setPageMargins(QMarginsF())
        self._painter = QPainter()

    def add(self, figure: Figure) -> None:
        if self._painter.isActive():
            self._pdf.newPage()
        else:
            self._painter.begin(self._pdf)
        figure.paint(self._painter, self._pdf.width(), vector=True)

    def finish(self) -> bytes:
        if self._painter.isActive():
            self._painter.end()
        return bytes(self._buffer.data().data())


def _resolution() -> int:
    """Return the screen's resolution, at which the text was measured."""
    return QPicture().logicalDpiX()


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _paint(figure: Figure, device: QPaintDevice, width: float, vector: bool) -> None:
    with QPainter(device) as painter:
        figure.paint(painter, width, vector)
