"""Sentences shown inline: a result's notices, and the reason when there is no result."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from bayesgui.models.runner import STOPPED
from bayesgui.notices import Notice, Remedy
from bayesgui.views import theme
from bayesgui.views.text import Label, literal
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.inputs import button, row

_TALLEST = 104
_LEAST_NOTES, _LEAST_WARNINGS = 30, 45  # two lines, and three


class Notices(Card):
    def __init__(self, remedy: Callable[[Remedy], None]) -> None:
        self._body = QWidget()
        scroller = Scroller(self._body)
        scroller.setWidgetResizable(False)  # `_fit` places the labels, which wrap
        scroller.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        super().__init__("", scroller)
        self.column.setContentsMargins(12, 8, 3, 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._height = self.least_height = 0  # what it asks for, and what it can make do with
        self.notices: Sequence[Notice] = ()
        self._warnings, self._notes = (
            Label(look="warning", wrap=True),
            Label(look="muted", wrap=True),
        )
        for label in (self._warnings, self._notes):
            label.setFont(theme.ui_font(12))
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            label.setParent(self._body)
        self._remedies: list[Remedy] = []  # of the first notice that offers any
        self._buttons = (
            button("", lambda: remedy(self._remedies[0])),
            button("", lambda: remedy(self._remedies[1])),
        )
        self._offers = row(*self._buttons)
        self.column.addWidget(self._offers, 0, Qt.AlignmentFlag.AlignLeft)
        self._offers.hide()
        self.hide()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        if notices != self.notices:
            self.notices = notices
            for label, warning in ((self._warnings, True), (self._notes, False)):
                found = [notice for notice in notices if notice.warning == warning]
                found.sort(key=lambda notice: notice.remedy is None)
                label.setText("\n".join(f"{n.text} {n.advice}".strip() for n in found))
                label.setVisible(bool(label.text()))
            self._offer(next((notice for notice in notices if notice.remedy), Notice("")))
            self.setVisible(bool(notices))
            self._fit()

    def sizeHint(self) -> QSize:
        return QSize(0, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.least_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _offer(self, notice: Notice) -> None:
        self._remedies = list(filter(None, (notice.remedy, notice.alternative)))
        for offer, remedy in zip(self._buttons, (notice.remedy, notice.alternative), strict=True):
            offer.setText(literal(remedy.text if remedy else ""))
            offer.setVisible(remedy is not None)
        self._offers.setVisible(bool(self._remedies))

    def _fit(self) -> None:
        width, top = self.width() - theme.px(27), 0  # leaves room for a scroll bar
        for label in (self._warnings, self._notes):
            height = label.heightForWidth(width) if label.text() else 0
            label.setGeometry(0, top, width, height)
            top += height and height + 4
        needed = max(top - 4, 0)
        self._body.resize(width, needed)
        shown = min(needed, max(theme.px(_TALLEST), self.window().height() // 6))
        least = theme.px(_LEAST_WARNINGS if self._warnings.text() else _LEAST_NOTES)
        around = 18 + (self._buttons[0].sizeHint().height() + 4 if self._remedies else 0)
        heights = shown + around, min(shown, least) + around
        if heights != (self._height, self.least_height):
            self._height, self.least_height = heights
            self.updateGeometry()
        self.column.invalidate()  # or a card that was hidden keeps its old, empty layout


class Problem(Card):
    """Covers the plots, so that an old result never stays beside new inputs."""

    def __init__(self, undo: Callable[[], None], retry: Callable[[], None]) -> None:
        super().__init__()
        self.sentence = Label(wrap=True)
        self.sentence.setFont(theme.ui_font(16))
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.sentence.setContentsMargins(80, 0, 80, 12)
        self._retry = button("Try again", retry)
        ways_out = QHBoxLayout()
        ways_out.addStretch()
        ways_out.addWidget(button("Undo the last change", undo))
        ways_out.addWidget(self._retry)
        ways_out.addStretch()
        self.column.addStretch()
        self.column.addWidget(self.sentence)
        self.column.addLayout(ways_out)
        self.column.addStretch()
        self.hide()

    def show_sentence(self, sentence: str) -> None:
        self.sentence.setText(sentence)
        self._retry.setVisible(sentence == STOPPED)
        self.setVisible(bool(sentence))
        if sentence:
            self.raise_()
