"""What the parts of the window share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import STOPPED, Runner
from bayesgui.shell.dialogs import Dialogs
from bayesgui.shell.preferences import Preferences
from bayesgui.shell.tabs import Tabs

T = TypeVar("T")


@dataclass(frozen=True)
class Services:
    window: QWidget
    document: DocumentModel
    runner: Runner
    tabs: Tabs
    dialogs: Dialogs
    preferences: Preferences
    announce: Callable[[str], None]  # a passing word in the status bar

    def background(
        self, title: str, work: Callable[[], T], done: Callable[[T], None], lane: str = ""
    ) -> None:
        """Run `work` off the GUI thread and tell the user if it fails.

        It displaces earlier work only in the same named `lane`.
        """

        def failed(sentence: str) -> None:
            (self.announce if sentence == STOPPED else self.dialogs.tell)(sentence)

        self.runner.submit(lane or object(), title, work, done, failed)
