"""Prose that is as tall as its text, for a column that scrolls as a whole."""

import math

from PySide6.QtCore import QSizeF, Qt

from bayesgui.views.widgets.prose import Prose


class TallProse(Prose):
    def __init__(self, name: str, pixels: int, spacing: int) -> None:
        super().__init__(name, pixels, spacing)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setIndentWidth(1.5 * pixels)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()) + 2)
