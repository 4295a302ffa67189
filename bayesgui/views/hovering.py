"""Which terms of the glossary lie under the pointer, in any widget that shows text."""

import html
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QTextEdit, QWidget

from bayesgui import glossary
from bayesgui.glossary import Term
from bayesgui.views import theme
from bayesgui.views.ancestors import enclosing
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.grid import Grid

_MOST = 3  # terms explained at once, where a short text is taken whole
_LINE_BREAK = "\u2028"


def explanation(widget: QWidget, position: QPoint, section: str) -> str:
    """Return a tooltip for the terms at a position on the screen, or nothing."""
    text, place = _text_at(widget, position)
    uses = glossary.uses(text, section)
    return _as_tooltip(use.term for use in uses if place is None or use.start <= place < use.end)


def explained(text: str) -> str:
    """Return a tooltip for the terms of a short text, such as a column's heading."""
    return _as_tooltip(use.term for use in glossary.uses(text))


def _as_tooltip(terms: Iterable[Term]) -> str:
    return "".join(
        f"<p><b>{html.escape(term.name)}</b><br>{html.escape(term.meaning)}</p>"
        for term in list(dict.fromkeys(terms))[:_MOST]
    )


def _text_at(widget: QWidget, position: QPoint) -> tuple[str, int | None]:
    """Return the text at a position and the character's place in it, or None for all of it."""
    at, parent = widget.mapFromGlobal(position), widget.parentWidget()
    if isinstance(widget, QLabel):
        return widget.text(), _character_of_label(widget, QPointF(at))
    if isinstance(widget, QAbstractButton):
        return widget.text(), None
    if isinstance(widget, QComboBox):
        return widget.currentText(), None
    if isinstance(parent, QTextEdit):
        point = QPointF(at.x(), at.y() + parent.verticalScrollBar().value())
        place = parent.document().documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit)
        return parent.toPlainText(), place
    if isinstance(parent, Grid):
        index = parent.indexAt(at)
        return parent.cells.at(index).text if index.isValid() else "", None
    if plot := enclosing(widget, Plot):
        return _text_of_plot(plot, QPointF(at) / theme.zoom()), None
    return "", None


def _character_of_label(label: QLabel, at: QPointF) -> int:
    """Lay the text out as the label does, and return the character at a point, or -1."""
    area, alignment, flag = QRectF(label.contentsRect()), label.alignment(), Qt.AlignmentFlag
    option = QTextOption(alignment & flag.AlignHorizontal_Mask)
    wrap = QTextOption.WrapMode
    option.setWrapMode(wrap.WordWrap if label.wordWrap() else wrap.ManualWrap)
    layout = QTextLayout(label.text().replace("\n", _LINE_BREAK), label.font())
    layout.setTextOption(option)
    layout.beginLayout()
    height = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(area.width())
        line.setPosition(QPointF(0, height))
        height += line.height()
    layout.endLayout()
    at -= area.topLeft()
    if alignment & flag.AlignVCenter:
        at -= QPointF(0, (area.height() - height) / 2)
    for line in map(layout.lineAt, range(layout.lineCount())):
        if line.naturalTextRect().contains(at):
            return line.xToCursor(at.x(), line.CursorPosition.CursorOnCharacter)
    return -1


def _text_of_plot(plot: Plot, at: QPointF) -> str:
    """Paint the plot once more, on nothing, to learn what it writes at a point."""
    image = QImage(1, 1, QImage.Format.Format_ARGB32_Premultiplied)
    painter = _Reader(image, at)
    with painter:
        plot.paint_layers(painter)
    return painter.found


class _Reader(QPainter):
    """A painter that notes the last text that is drawn over a point."""

    def __init__(self, image: QImage, at: QPointF) -> None:
        super().__init__(image)
        self._at, self.found = at, ""

    def drawText(self, *arguments: Any) -> Any:
        place, text, metrics = arguments[0], arguments[-1], QFontMetricsF(self.font())
        if isinstance(place, QPointF):
            box = metrics.boundingRect(text).translated(place)
        else:
            box = metrics.boundingRect(QRectF(place), int(arguments[1]), text)
        if self.transform().mapRect(box).contains(self._at):
            self.found = text
        return box
