"""Error bars, for points whose place is a guess."""

import numpy as np
from PySide6.QtGui import QPainter

from bayesgui.arrays import Colours, Floats
from bayesgui.views import theme
from bayesgui.views.plots.layer import Layer, View


class Whiskers(Layer):
    def __init__(self) -> None:
        super().__init__()
        self._ends: Floats = np.empty((2, 0))
        self._colours: list[str] = []

    def set(self, x: Floats, y: Floats, sigmas: Floats, colours: Colours) -> None:
        """Show bars of (axes, points) `sigmas`. A zero draws nothing along that axis."""
        axes, points = np.nonzero(sigmas)
        centres = np.array([x[points], y[points]])
        reach = (axes == np.arange(2)[:, None]) * sigmas[axes, points]
        self._ends = np.stack([centres - reach, centres + reach], axis=2).reshape(2, -1)
        self._colours = [f"#{colour & 0xFFFFFF:06X}" for colour in colours[points].tolist()]
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        ends = view.polygon(*self._ends).toList()
        for start, stop, colour in zip(ends[::2], ends[1::2], self._colours, strict=True):
            painter.setPen(theme.pen(colour, 1.4, 0.65))
            painter.drawLine(start, stop)
