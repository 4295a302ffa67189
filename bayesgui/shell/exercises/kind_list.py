"""The card that picks a topic and a kind of exercise, and shows how each has gone."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from bayesgui import catalogue
from bayesgui.exercises.attempt import Tally
from bayesgui.exercises.drawing import Kind
from bayesgui.views import theme
from bayesgui.views.text import Label, Line
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.inputs import Choice, button

_WIDTH = 236


class KindList(Card):
    chosen = Signal(object)
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(theme.px(_WIDTH))
        self.topic, self._scroller = Choice("Topic"), Scroller(QWidget())
        self._clear = button("Clear my progress…", self.cleared.emit, "fold")
        self._rows: dict[Kind, tuple[QPushButton, Label]] = {}
        self.column.setContentsMargins(*map(theme.px, (10, 12, 10, 10)))
        self.column.setSpacing(theme.px(8))
        for each in (self.topic, self._scroller, self._clear):
            self.column.addWidget(each)

    def show_kinds(self, kinds: Sequence[Kind], current: Kind, tally: Tally) -> None:
        self.topic.show_value(catalogue.TITLES, current.topic)
        if list(kinds) != list(self._rows):
            self._fill(kinds)
        for kind, (entry, progress) in self._rows.items():
            begun, solved = tally.of(kind)
            progress.setText(f"{solved:,} of {begun:,} solved" if begun else "Not tried yet")
            entry.setChecked(kind is current)
        self._clear.setVisible(bool(tally))

    def _fill(self, kinds: Sequence[Kind]) -> None:
        body, self._rows = QWidget(), {}
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(theme.px(2))
        for kind in kinds:
            entry, progress = (
                button("", partial(self.chosen.emit, kind), "segment"),
                Line(look="muted"),
            )
            entry.setAccessibleName(kind.title)
            entry.setCheckable(True)
            entry.setFixedHeight(theme.px(46))
            lines = QVBoxLayout(entry)
            lines.setContentsMargins(*map(theme.px, (7, 4, 2, 4)))
            lines.setSpacing(0)
            for label in (Line(kind.title), progress):
                label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
                lines.addWidget(label)
            column.addWidget(entry)
            self._rows[kind] = entry, progress
        column.addStretch()
        self._scroller.setWidget(body)
        body.setAutoFillBackground(False)
