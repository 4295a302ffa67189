"""Filling pages with strips, and laying out slides."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from bayesgui.shell.export import figures
from bayesgui.shell.export.pdf.lines import Strip, gap, height_of, paint_column, plain
from bayesgui.shell.export.pdf.strips import paint_picture, strips
from bayesgui.views import theme
from bayesgui.views.text import face
from bayesgui.writers.blocks import Block, NewPage, Slide

_POINTS = 0.75  # in a pixel, the unit of every length here
_SIZES = {"a4": QSizeF(793.7, 1122.5), "letter": QSizeF(816, 1056), "screen": QSizeF(1280, 720)}
_PAPER_MARGINS, _SCREEN_MARGINS = QMarginsF(72, 64, 72, 76), QMarginsF(48, 26, 48, 40)
_TEXT, _FOOT = 13, 11
_SLIDE_TITLE, _SECTION_TITLE = 30, 56
_SLIDE_TEXTS = range(22, 13, -1)  # the largest that fits is used
_TEXT_ABOVE, _TEXT_BESIDE = 0.36, 0.42  # a slide's text takes at most these shares of it


class Pages:
    """A PDF that blocks are added to, on the GUI thread. It is always black on white."""

    def __init__(self, title: str, size: str) -> None:
        self._title, self._size = title, _SIZES[size]
        margins = _SCREEN_MARGINS if size == "screen" else _PAPER_MARGINS
        self._area = QRectF(QPointF(), self._size).marginsRemoved(margins)
        self._buffer = figures.open_buffer()
        self._pdf, self._painter = QPdfWriter(self._buffer), QPainter()
        self._pdf.setTitle(title)
        self._pdf.setCreator("bayesgui")
        self._pdf.setResolution(figures.resolution())
        self._pdf.setPageSize(QPageSize(self._size * _POINTS, QPageSize.Unit.Point))
        self._pdf.setPageMargins(QMarginsF())
        self._number, self._section = 0, ""
        self._last: Strip | None = None  # on this page; None if the next strip begins a page
        self._y = 0.0
        self._held: list[Strip] = []  # waiting for the strip that they are kept with

    def add(self, block: Block) -> None:
        with theme.using(theme.LIGHT):
            if isinstance(block, NewPage | Slide):
                self._place()
                self._end_page()
                self._section = block.section
            if isinstance(block, Slide):
                self._slide(block)
            for strip in strips(block, self._area.width(), _TEXT):
                self._held.append(strip)
                if not (strip.kept or strip.wished):
                    self._place()

    def finish(self) -> bytes:
        with theme.using(theme.LIGHT):
            self._place()
            self._end_page()
            if not self._number:
                self._turn()
        self.close()
        return bytes(self._buffer.data().data())

    def close(self) -> None:
        self._held = []
        if self._painter.isActive():
            self._painter.end()

    def _place(self) -> None:
        """Paint the strips that are held: together, unless no page could hold them."""
        held, self._held = self._held, []
        if height_of(held) <= self._area.height():
            self._run(held)
            return
        if self._y > self._area.center().y():
            self._end_page()
        ends = [place + 1 for place, strip in enumerate(held[:-1]) if not strip.kept]
        for start, stop in pairwise([0, *ends, len(held)]):
            self._run(held[start:stop])

    def _run(self, held: Sequence[Strip]) -> None:
        area = self._area
        if self._last and held and height_of(held) <= area.height():
            needed = height_of([self._last, *held]) - self._last.height
            if self._y + needed > area.bottom():
                self._end_page()
        for strip in held:
            if not self._last or self._y + gap(self._last, strip) + strip.height > area.bottom():
                self._turn()
                for head in strip.heads:
                    self._append(head)
            self._append(strip)

    def _end_page(self) -> None:
        last = self._last
        while last and last.fills and self._y + last.height <= self._area.bottom():
            self._append(last)
        self._last = None

    def _append(self, strip: Strip) -> None:
        self._y += gap(self._last, strip) if self._last else 0
        self._painter.save()
        self._painter.translate(self._area.left() + strip.indent, self._y)
        strip.paint(self._painter)
        self._painter.restore()
        self._y, self._last = self._y + strip.height, strip

    def _turn(self) -> None:
        """Begin a page, with its number and the title at its foot."""
        painter, area, small = self._painter, self._area, face(_FOOT)
        if self._number:
            self._pdf.newPage()
        else:
            painter.begin(self._pdf)
            scale = _POINTS * self._pdf.resolution() / 72
            painter.scale(scale, scale)
        self._number, self._y, self._last = self._number + 1, area.top(), None
        foot, number = (area.bottom() + self._size.height()) / 2 + 4, str(self._number)
        title = " · ".join(filter(None, (self._title, self._section)))
        painter.setFont(small.font)
        painter.setPen(theme.colour("muted"))
        painter.drawText(QPointF(area.left(), foot), small.elided(title, area.width() - 60))
        painter.drawText(QPointF(area.right() - small.width(number), foot), number)

    def _slide(self, slide: Slide) -> None:
        self._turn()
        area, picture = QRectF(self._area), slide.picture
        if not (slide.blocks or picture):
            area.setTop(area.center().y() - _SECTION_TITLE)
            paint_column(
                self._painter,
                plain(slide.title, area.width(), _SECTION_TITLE, "accent", True),
                area,
            )
            return
        title = plain(slide.title, area.width(), _SLIDE_TITLE, "accent", True)
        heading = QRectF(area.topLeft(), QSizeF(area.width(), 2 * _SLIDE_TITLE))
        area.setTop(paint_column(self._painter, title, heading) + 8)
        room = QRectF(area)
        if slide.beside:
            room.setWidth(_TEXT_BESIDE * area.width())
        elif picture:
            room.setHeight(_TEXT_ABOVE * area.height())
        for pixels in _SLIDE_TEXTS:
            text = [s for block in slide.blocks for s in strips(block, room.width(), pixels)]
            if height_of(text) <= room.height():
                break
        bottom = paint_column(self._painter, text, room)
        if picture:
            area.setTopLeft(
                room.topRight() + QPointF(24, 0) if slide.beside else QPointF(area.x(), bottom + 12)
            )
            width = min(area.width(), area.height() * picture.shape)
            if not slide.beside:  # at the foot, so that it holds still from one step to the next
                area.setTop(area.bottom() - width / picture.shape)
            paint = partial(paint_picture, picture, (area.width() - width) / 2, width)
            paint_column(self._painter, [Strip(0, paint)], area)
