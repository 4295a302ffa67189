"""A list of things to tick, such as the columns to fit."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from bayesgui.views.text import tooltip
from bayesgui.views.widgets.inputs import Options

_MOST_WHOLE = 12
_SHOWN_OF_MORE = 8.5  # the half row says that the list goes on


class Checklist(QListWidget):
    chosen = Signal(object)  # the ticked values, as a tuple

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setSpacing(1)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_all_or_none)
        self._options: dict[Any, str] = {}
        self._ticked: set[Any] | None = None
        self.itemChanged.connect(self._tick)

    def show_value(self, options: Options, ticked: Collection[Any]) -> None:
        with QSignalBlocker(self):
            if list(options.items()) != list(self._options.items()):
                self._options, self._ticked = dict(options), None
                self.clear()
                for text in options.values():
                    QListWidgetItem(text, self).setToolTip(tooltip(text))
            if set(ticked) != self._ticked:
                self._ticked = set(ticked)
                for index, value in enumerate(options):
                    state = (
                        Qt.CheckState.Checked if value in self._ticked else Qt.CheckState.Unchecked
                    )
                    self.item(index).setCheckState(state)
        rows = len(options) if len(options) <= _MOST_WHOLE else _SHOWN_OF_MORE
        self.setFixedHeight(round((self.sizeHintForRow(0) + 2) * rows) + 2)

    def _tick(self, item: QListWidgetItem) -> None:
        ticked = (self._ticked or set()) ^ {list(self._options)[self.row(item)]}
        self._ticked = None
        self.chosen.emit(tuple(value for value in self._options if value in ticked))

    def _offer_all_or_none(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Tick all", lambda: self.chosen.emit(tuple(self._options)))
        menu.addAction("Tick none", lambda: self.chosen.emit(()))
        menu.popup(self.mapToGlobal(at))
