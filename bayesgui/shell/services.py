"""What the parts of the window share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from bayesgui.files import is_read_only
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import STOPPED, Kind, Runner
from bayesgui.shell.dialogs import Dialogs
from bayesgui.shell.preferences import Preferences
from bayesgui.shell.tabs import Tabs
from bayesgui.views.widgets.focus import commit_typing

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
        self,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        kind: Kind = "view",
        lane: str = "",
    ) -> None:
        """Run `work` off the GUI thread and tell the user if it fails.

        It displaces earlier work only in the same named `lane`.
        """

        def failed(sentence: str) -> None:
            (self.announce if sentence == STOPPED else self.dialogs.tell)(sentence)

        patient = kind == "view"  # no frame is worth holding back for a file
        self.runner.submit(lane or object(), title, work, done, failed, patient, kind)

    def settled(self, kinds: tuple[Kind, ...], then: Callable[[], object]) -> None:
        """Call `then` once what is being typed is taken, and work of these kinds has landed."""
        commit_typing(self.window)
        if self.runner.pending(kinds):
            self.runner.after(kinds, lambda: self.settled(kinds, then))  # typing may have gone on
        else:
            then()

    def path_to_save(self, title: str, suggestion: Path, formats: dict[str, str]) -> Path | None:
        """Ask for a file that may be replaced."""
        path = self.dialogs.path_to_save(title, suggestion, formats)
        return path if path and self._writable(path) else None

    def may_replace(self, path: Path) -> bool:
        """Ask before replacing a file that the user did not name."""
        question = f"{path.name} already exists. Replace it?"
        return not path.exists() or (self._writable(path) and self.dialogs.confirm(question))

    def _writable(self, path: Path) -> bool:
        if read_only := is_read_only(path):
            self.dialogs.tell(f"{path.name} is read-only, so it was left as it is.")
        return not read_only
