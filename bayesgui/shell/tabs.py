"""The row of topics. A tab is imported and built when it is first shown."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QVBoxLayout, QWidget

from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.models.topic import TopicModel
from bayesgui.topics import catalogue
from bayesgui.views.frame import GAP, AnyTab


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
        self.bar, self._stack = QTabBar(), QStackedWidget()
        self.bar.setAccessibleName("Topics")
        self.bar.setDrawBase(False)
        self.bar.setExpanding(False)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in catalogue.TITLES.values():
            self.bar.addTab(title)
        self.bar.currentChanged.connect(lambda index: self.turn_to(self._names[index]))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(GAP, 0, GAP, 0)
        layout.setSpacing(GAP - 2)
        layout.addWidget(self.bar)
        layout.addWidget(self._stack, 1)

    @property
    def name(self) -> str:
        return self._names[self.bar.currentIndex()]

    @property
    def current(self) -> AnyTab:
        return self._tabs[self.name]

    def turn_to(self, name: str) -> None:
        if name != self.name:
            self.bar.setCurrentIndex(self._names.index(name))  # which calls this again
            return
        if name not in self._tabs:
            self._tabs[name] = tab = build_tab(name, self._document, self._runner)
            self._stack.addWidget(tab)
            self.built.emit(tab)
        self._stack.setCurrentWidget(self.current)
        self.current.setFocus()
        self.switched.emit()

    def cycle(self, by: int) -> None:
        self.turn_to(self._names[(self.bar.currentIndex() + by) % len(self._names)])
