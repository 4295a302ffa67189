"""Gaussians, as their contours at one and two standard deviations."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from bayesgui.arrays import Floats
from bayesgui.views import theme
from bayesgui.views.plots.layer import Layer, View

_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_MOST_FILLED = 12


class Ellipses(Layer):
    def __init__(self, fill: float = 0.07) -> None:
        super().__init__()
        self._fill = fill
        self._means: Floats = np.empty((0, 2))
        self._roots: Floats = np.empty((0, 2, 2))
        self._before = self._means, self._roots
        self._colours: Sequence[str] = ()
        self._outlined = False

    def set(
        self, means: Floats, covariances: Floats, colours: Sequence[str], outlined: bool = False
    ) -> None:
        """Show Gaussians with `means` (k, 2) and `covariances` (k, 2, 2).

        `outlined` draws the lines in ink, to stand out over a dense cloud of points.
        """
        self._before = self._means, self._roots
        # A Cholesky factor written out, which also takes flat ellipses.
        across = np.sqrt(covariances[:, 0, 0])
        slant = np.divide(covariances[:, 0, 1], across, out=np.zeros(len(means)), where=across > 0)
        up = np.sqrt((covariances[:, 1, 1] - slant**2).clip(0))
        self._roots = np.array([[across, np.zeros(len(means))], [slant, up]]).transpose(2, 0, 1)
        self._means, self._colours, self._outlined = means, colours, outlined
        self.changed()

    def paint(self, painter: QPainter, view: View) -> None:
        means = view.between(self._before[0], self._means)
        offsets = view.between(self._before[1], self._roots) @ _CIRCLE
        filled = self._fill and len(means) <= _MOST_FILLED and not self._outlined
        for mean, offset, colour in zip(means, offsets, self._colours, strict=True):
            painter.setBrush(theme.colour(colour, self._fill) if filled else Qt.BrushStyle.NoBrush)
            for sigmas, width in ((2, 1.4), (1, 2.0)):
                painter.setPen(
                    theme.pen("ink", 1.0, 0.45 * width)
                    if self._outlined
                    else theme.pen(colour, width)
                )
                painter.drawPolygon(view.polygon(*(mean[:, None] + sigmas * offset)))
