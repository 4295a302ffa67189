"""The QApplication, as the desktop knows it."""

import ctypes
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from bayesgui.resources import FROZEN


class Application(QApplication):
    # macOS gives a double-clicked file in an event, where other systems give it as an argument.
    file_requested = Signal(Path)

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self.setOrganizationName("bayesgui")
        self.setApplicationName("bayesgui")
        # Under Python's name, a dock or a taskbar would show Python's icon.
        self.setDesktopFileName("bayesgui")
        if sys.platform == "win32" and not FROZEN:
            ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("bayesgui")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)
