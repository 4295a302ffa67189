"""The buttons beside the row of topics."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QStatusBar, QWidget

from bayesgui.shell.tabs import Tabs
from bayesgui.views.page import GAP


class Corner(QObject):
    """A button that would cut the topics' names moves to the status bar, the leftmost first."""

    def __init__(self, tabs: Tabs, status: QStatusBar, *buttons: QWidget) -> None:
        super().__init__(tabs)
        self._tabs, self._status, self._buttons = tabs, status, buttons
        for button in buttons:
            tabs.corner.addWidget(button)
        tabs.installEventFilter(self)
        tabs.switched.connect(self._place)  # which follows a change of zoom

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        tabs = self._tabs
        room = tabs.window().width() - 2 * GAP - tabs.bar.sizeHint().width()
        for button in reversed(self._buttons):
            room -= tabs.corner.spacing() + button.sizeHint().width()
            if (room >= 0) == (button.parent() is tabs):
                continue
            shown = button.isVisibleTo(tabs.window())
            if room >= 0:
                self._status.removeWidget(button)
                tabs.corner.insertWidget(1, button)
            else:
                self._status.insertPermanentWidget(1, button)
            button.setVisible(shown)
