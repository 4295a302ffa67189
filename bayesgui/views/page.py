"""The cards and plots that draw one mode's results."""

from typing import Generic

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from bayesgui.protocol.topic import R
from bayesgui.views import theme
from bayesgui.views.plots.layer import Layer
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card

GAP = 8
_SIDE_WIDTH = 328


class Page(QWidget, Generic[R]):
    """The plots of a tab, or of one of its modes: a main card, and others on its right."""

    def __init__(self, main: Card, *side: Card | tuple[Card, int]) -> None:
        """A card in `side` takes only the height it needs, unless it comes with a stretch."""
        super().__init__()
        self.main = main
        self.secrets: list[Layer] = []  # of the main card, which would give an answer away
        self._side = QWidget()
        cards, sign = QWidget(), Label("What do you expect?", "muted")
        sign.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._cover = Card("", sign)
        stack = QGridLayout(self._side)
        stack.setContentsMargins(0, 0, 0, 0)
        for widget in (cards, self._cover):
            stack.addWidget(widget, 0, 0)
        self._cover.hide()
        self.side = QVBoxLayout(cards)
        self.side.setContentsMargins(0, 0, 0, 0)
        self.side.setSpacing(GAP)
        for entry in side:
            self.side.addWidget(*(entry if isinstance(entry, tuple) else (entry, 0)))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        layout.addWidget(main, 1)
        layout.addWidget(self._side)

    def draw(self, result: R, stepped: bool) -> None:
        """Show `result`. `stepped` says that it is one step from the last, and worth animating."""
        raise NotImplementedError

    def ask(self, question: str) -> None:
        """Title the main card with the report's question."""
        self.main.title.setText(question)

    def hide_answers(self, hidden: bool) -> None:
        self._cover.setVisible(hidden)
        for layer in self.secrets:
            layer.set_visible(not hidden)
        self.main.figure.setStyleSheet("color: transparent" if hidden else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._side.setFixedWidth(max(theme.px(_SIDE_WIDTH), round(0.3 * self.width())))
