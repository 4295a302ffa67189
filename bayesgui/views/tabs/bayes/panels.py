"""Prior, likelihood, joint and posterior as bars side by side, a row per hypothesis."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from bayesgui.arrays import Floats
from bayesgui.protocol import palette
from bayesgui.topics.bayes.belief import Panel
from bayesgui.views import theme
from bayesgui.views.plots.layer import Hover, Layer, View
from bayesgui.views.tabs.bayes.painting import write

_HEAD, _GAP, _TEXT = 42, 14, 18  # pixels
_TALLEST_ROW, _WIDEST_NAME = 88, 130


class PanelsLayer(Layer):
    def __init__(self) -> None:
        super().__init__()
        self.secret = False  # leaves all but the prior to be worked out
        self._names: Sequence[str] = ()
        self._panels: Sequence[Panel] = ()
        self._lengths: Floats = np.empty(0)
        self._before = self._lengths

    def set(self, names: Sequence[str], panels: Sequence[Panel]) -> None:
        self._names = [f"{index + 1}  {name}" for index, name in enumerate(names)]
        self._before, self._lengths = self._lengths, np.array([p.lengths for p in panels])
        self._panels = panels
        self.changed()

    def hover(self, view: View, position: QPointF) -> Hover | None:
        row = int((position.y() - view.rect.top() - _HEAD) // self._row_height(view))
        if self.secret or not 0 <= row < len(self._names):
            return None
        lines = (f"{panel.symbol} = {panel.texts[row]}" for panel in self._panels)
        return Hover("\n".join([self._names[row][:60], *lines]))

    def paint(self, painter: QPainter, view: View) -> None:
        if not self._panels:
            return
        area, height = view.rect, self._row_height(view)
        measure = QFontMetricsF(theme.font()).horizontalAdvance
        margin = min(max(map(measure, self._names)) + 4, _WIDEST_NAME)
        width = (area.width() - margin) / len(self._panels) - _GAP
        lengths = view.between(self._before, self._lengths)
        for place, panel in enumerate(self._panels):
            head = QRectF(
                area.left() + margin + _GAP + place * (width + _GAP), area.top(), width, 18
            )
            write(painter, head, panel.title, bold=True)
            write(painter, head.translated(0, 18), panel.symbol, "muted", 12)
            for row, length in enumerate(lengths[place] if not (place and self.secret) else ()):
                cell = QRectF(head.left(), area.top() + _HEAD + row * height, width, height)
                bar = _paint_cell(painter, cell, panel, row, length)
                if place == 0:
                    name = QRectF(area.left(), bar.top(), margin, bar.height())
                    write(painter, name, self._names[row], pixels=min(int(height), 13))

    def _row_height(self, view: View) -> float:
        return min(max(view.rect.height() - _HEAD, 24) / max(len(self._names), 1), _TALLEST_ROW)


def _paint_cell(painter: QPainter, cell: QRectF, panel: Panel, row: int, length: float) -> QRectF:
    """Paint a bar with its number below, or on it if rows are tight, and return its track."""
    roomy = cell.height() >= 2 * _TEXT
    spare = _TEXT + cell.height() / 8 if roomy else min(cell.height() / 5, 3)
    track = cell.adjusted(0, 0, 0, -spare)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("wash", 0.6))
    painter.drawRoundedRect(track, 3, 3)
    painter.setBrush(theme.colour(palette.colour(row), 1 if roomy else 0.45))
    painter.drawRoundedRect(track.adjusted(0, 0, (length - 1) * track.width(), 0), 3, 3)
    under = QRectF(cell.left(), track.bottom() + 1, cell.width(), _TEXT)
    line = under if roomy else track.adjusted(3, 0, -3, 0)
    marked, pixels = row in panel.marked, min(int(cell.height()), 12)
    used = write(painter, line, panel.texts[row], "ink", pixels, marked)
    if marked:
        mark = f"{panel.mark} tie" if len(panel.marked) > 1 else panel.mark
        write(painter, line.adjusted(used + 3, 0, 0, 0), mark, "accent", pixels, True, right=True)
    return track
