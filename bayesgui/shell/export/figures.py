"""A plot or a whole tab as an image, a page or a drawing."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture, QRegion
from PySide6.QtWidgets import QWidget

from bayesgui.shell.export.pdf.lines import paint_column
from bayesgui.shell.export.pdf.strips import strips
from bayesgui.shell.export.style import PRINT, Style
from bayesgui.views import theme
from bayesgui.views.ancestors import enclosing
from bayesgui.views.frame import AnyTab, TopicTab
from bayesgui.views.plots.clipping import apply_marks
from bayesgui.views.plots.labels import paint_keys
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.card import Card
from bayesgui.writers.blocks import Note

_LAYOUT_AREA = 840 * 560  # whatever its pixels, a plot is laid out at about this size
_MARGIN, _LEADING = 12, 4
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_PRINT_DENSITY = 2.0


@dataclass(frozen=True)
class Figure:
    title: str
    layout: QSizeF
    draw: Callable[[QPainter, float, bool], None]  # with the density, and whether it is for print

    @theme.plain_digits()
    def paint(self, painter: QPainter, width: float, vector: bool) -> None:
        scale = width / self.layout.width()
        painter.save()
        painter.scale(scale, scale)
        self.draw(painter, _PRINT_DENSITY if vector else scale, vector)
        painter.restore()


def of_plot(plot: Plot, size: QSize, style: Style = PRINT, question: str = "") -> Figure:
    """Return a plot under its title, and any `question` in Markdown, and over its legend."""
    layout = QSizeF(size) * math.sqrt(_LAYOUT_AREA / (size.width() * size.height()))
    title = plot.accessibleName() if style.title is None else style.title
    card = enclosing(plot, Card)
    caption = ""
    # A card's hint is about its first plot.
    if card and card.findChild(Plot) is plot and not card.hint.isHidden():
        caption = card.hint.text() if "hints" in style.kept else card.hint.caption
    tab = enclosing(plot, TopicTab)
    run = tab.model.result.timeline if tab and tab.model.result and not tab.pose.hidden else None
    if run and not run.finished:
        caption = " · ".join(filter(None, (caption, run.caption)))

    def draw(painter: QPainter, density: float, vector: bool) -> None:
        whole = QRectF(0, 0, layout.width(), layout.height())
        painter.fillRect(whole.adjusted(0, 0, 1, 1), theme.colour("card"))
        area = whole.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        for text, font, colour in (
            (title, theme.font(15, bold=True), "ink"),
            (caption if style.legend or "hints" in style.kept else "", theme.font(), "muted"),
        ):
            if text.strip():
                painter.setFont(font)
                painter.setPen(theme.colour(colour))
                room = QRectF(area.topLeft(), QSizeF(area.width(), area.height() / 4))
                written = painter.drawText(room, _WRAPPED, text)
                area.setTop(min(written.bottom(), room.bottom()) + _LEADING)
        asked = strips(Note(question), area.width(), 14)
        room = QRectF(area.topLeft(), QSizeF(area.width(), area.height() / 3))
        area.setTop(paint_column(painter, asked, room))
        keys = paint_keys(painter, plot.keys(), area) if style.legend else 0
        area.adjust(0, _LEADING, 0, -keys)
        plot.draw_on(painter, area, density, vector, style.omitted, style.legend)

    return Figure(title or plot.accessibleName(), layout, draw)


def of_part(tab: AnyTab, part: QWidget, title: str, style: Style = PRINT) -> Figure:
    """Return a staged tab, or a page or card of it."""

    def draw(painter: QPainter, density: float, vector: bool) -> None:
        ground = theme.colour("window" if part is tab else "card")
        painter.fillRect(part.rect().adjusted(0, 0, 2, 2), ground)
        plots = [plot for plot in tab.plots() if part.isAncestorOf(plot) and plot.isVisibleTo(part)]
        for plot in plots:  # they draw themselves below, at the figure's resolution
            plot.viewport().hide()
        part.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        zoom = theme.zoom()
        areas = {
            plot: QRectF(QPointF(plot.mapTo(part, QPoint())) / zoom, QSizeF(plot.size()) / zoom)
            for plot in plots
        }
        painter.save()
        painter.scale(zoom, zoom)
        # The main card's keys go under their plots. Plots side by side keep one baseline.
        taken: dict[float, float] = defaultdict(float)
        for plot, area in areas.items():
            if style.legend and tab.page and tab.page.main.isAncestorOf(plot):
                keys = paint_keys(painter, plot.keys(), area)
                taken[area.bottom()] = max(taken[area.bottom()], keys)
        for plot, area in areas.items():
            plot.viewport().show()
            keyed = tab.page and tab.page.main.isAncestorOf(plot)
            room = area.adjusted(0, 0, 0, -taken[area.bottom()] if keyed else 0)
            plot.draw_on(painter, room, density * zoom, vector, style.omitted, style.legend)
        painter.restore()

    return Figure(title, QSizeF(part.size()), draw)


def image(figure: Figure, size: QSize) -> QImage:
    picture = QImage(size, QImage.Format.Format_RGB32)
    _paint(figure, picture, size.width(), vector=False)
    return picture


def png(picture: QImage) -> bytes:
    buffer = open_buffer()
    picture.save(buffer, "PNG", 80)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(figure: Figure) -> bytes:
    from PySide6.QtSvg import QSvgGenerator

    buffer, drawing = open_buffer(), QSvgGenerator()
    drawing.setOutputDevice(buffer)
    drawing.setResolution(resolution())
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
        self._buffer = open_buffer()
        self._pdf = QPdfWriter(self._buffer)
        self._pdf.setTitle(first.title)
        self._pdf.setResolution(resolution())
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


def resolution() -> int:
    """Return the screen's resolution, at which the text was measured."""
    return QPicture().logicalDpiX()


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _paint(figure: Figure, device: QPaintDevice, width: float, vector: bool) -> None:
    with QPainter(device) as painter:
        figure.paint(painter, width, vector)
