"""The row of topics. A tab is imported and built when it is first shown."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QTabBar, QVBoxLayout, QWidget

from bayesgui import catalogue
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.models.topic import TopicModel
from bayesgui.views.frame import AnyTab
from bayesgui.views.page import GAP
from bayesgui.views.widgets.card import Stack
from bayesgui.views.widgets.focus import commit_typing

_PRELOAD_MS = 100


def build_tab(name: str, document: DocumentModel, runner: Runner) -> AnyTab:
    tab: AnyTab = catalogue.module("views.tabs", name).Tab(TopicModel(name, document, runner))
    return tab


class Tabs(QWidget):
    built = Signal(object)
    switched = Signal()

    def __init__(self, document: DocumentModel, runner: Runner) -> None:
        super().__init__()
        self._document, self._runner = document, runner
        self._names = list(catalogue.TITLES)
        self._tabs: dict[str, AnyTab] = {}
        self._retired: list[AnyTab] = []
        self._waiting: list[Callable[[], object]] = []  # until those are gone
        self._sweeper = QTimer(self, singleShot=True, interval=0)
        self._sweeper.timeout.connect(self._sweep)
        self.bar, self._stack = QTabBar(), Stack()
        self.bar.setAccessibleName("Topics")
        self.bar.setDrawBase(False)
        self.bar.setExpanding(False)
        self.bar.setUsesScrollButtons(False)  # every topic stays in view, if only by half its name
        self.bar.setElideMode(Qt.TextElideMode.ElideRight)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in catalogue.TITLES.values():
            self.bar.addTab(title)
        self.bar.currentChanged.connect(lambda index: self.turn_to(self._names[index]))
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        self._splitter.addWidget(self._stack)
        self.corner = QHBoxLayout()
        self.corner.addWidget(self.bar, 1)
        self._column = layout = QVBoxLayout(self)
        layout.setContentsMargins(GAP, 0, GAP, 0)
        layout.setSpacing(GAP - 2)
        layout.addLayout(self.corner)
        layout.addWidget(self._splitter, 1)

    @property
    def name(self) -> str:
        return self._names[self.bar.currentIndex()]

    @property
    def current(self) -> AnyTab:
        return self._tabs[self.name]

    @property
    def clearing(self) -> bool:
        """Whether old tabs are still being deleted."""
        return self._sweeper.isActive()

    def turn_to(self, name: str) -> None:
        if name != self.name:
            self.bar.setCurrentIndex(self._names.index(name))  # which calls this again
            return
        if name not in self._tabs:
            self._tabs[name] = tab = build_tab(name, self._document, self._runner)
            self.built.emit(tab)
        self._stack.show_only(self.current)
        self.current.setFocus()
        self.switched.emit()

    def preload(self) -> None:
        """Import the other tabs' code, one at a time, while the user looks at the first."""
        for place, name in enumerate(self._names):
            load = partial(catalogue.module, "views.tabs", name)
            QTimer.singleShot(_PRELOAD_MS * (place + 3), self, load)

    def dock(self, panel: QWidget) -> None:
        """Put a panel beside every tab."""
        panel.hide()
        self._splitter.insertWidget(0, panel)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([panel.minimumWidth(), self.width() - panel.minimumWidth()])

    def crown(self, strip: QWidget) -> None:
        """Put a strip above every tab."""
        self._column.insertWidget(1, strip)

    @contextmanager
    def rebuilding(self, name: str = "") -> Iterator[None]:
        """Make the tabs again after the block, and turn to `name` if it is given.

        They hold no state, so this is how they take a new size or let go of an old document.
        """
        commit_typing(self)
        self._retire(self._tabs.values())
        yield
        self._tabs.clear()
        self.turn_to(name or self.name)

    def drop_unseen(self, then: Callable[[], object]) -> None:
        """Let go of the idle tabs that are not on show, and call `then` once they are gone."""
        idle = [n for n, tab in self._tabs.items() if n != self.name and not tab.model.busy]
        self._retire([self._tabs.pop(name) for name in idle])
        self.when_cleared(then)

    def when_cleared(self, then: Callable[[], object]) -> None:
        if self.clearing:
            self._waiting.append(then)
        else:
            then()

    def cycle(self, by: int) -> None:
        self.turn_to(self._names[(self.bar.currentIndex() + by) % len(self._names)])

    def _retire(self, tabs: Iterable[AnyTab]) -> None:
        for tab in tabs:
            tab.model.close()
            tab.hide()
            self._retired.append(tab)
            self._sweeper.start()

    def _sweep(self) -> None:
        """Delete one tab for each turn of the event loop, which all at once would stall."""
        if self._retired:
            self._retired.pop().deleteLater()
            self._sweeper.start()
        while self._waiting and not self._sweeper.isActive():
            self._waiting.pop(0)()
