"""New, Open and Save, none of which loses work."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from bayesgui import files
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.shell.importing import Importing
from bayesgui.shell.services import Services
from bayesgui.views.text import literal, tooltip

Then = Callable[[], object]


class Files:
    def __init__(self, services: Services, importing: Importing) -> None:
        self._services, self._document, self._importing = services, services.document, importing

    @property
    def name(self) -> str:
        return self._document.path.name if self._document.path else "Untitled"

    def new(self) -> None:
        self.when_safe(lambda: self.begin(Document()))

    def choose(self) -> None:
        if path := self._services.dialogs.path_to_open(self._services.preferences.folder()):
            self.open(path)

    def open(self, path: Path, derive: Sequence[str] = ()) -> None:
        """Open a document, or import a table and add to it the columns that `derive` defines."""
        if path.suffix.lower() != storage.SUFFIX and not files.is_document(path):
            self._importing.open_file(path, derive)
            return

        def load() -> tuple[files.Stamp | None, storage.Saved]:
            found = files.stamp(path), storage.load(path)
            files.remove_drafts(path.parent)
            return found

        def begin(stamp: files.Stamp | None, saved: storage.Saved) -> None:
            if files.stamp(path) == stamp:
                self.begin(saved.document, saved.tab, path, stamp)
            else:  # as when the unsaved work has just been saved into it
                self.open(path)

        self._services.background(
            f"Opening {path.name}",
            load,
            lambda found: self.when_safe(partial(begin, *found)),
            lane="open",
        )

    def save(self, then: Then = lambda: None) -> None:
        def settled() -> None:
            if self._document.path:
                self._write(self._document.path, then)
            else:
                self._ask_where(then)

        self._services.settled(("edit", "save"), settled)

    def save_as(self) -> None:
        self._services.settled(("edit", "save"), lambda: self._ask_where(lambda: None))

    def when_safe(self, proceed: Then) -> None:
        """Call `proceed` once unsaved work has been saved or given up; never if it is kept."""

        def ask() -> None:
            modified = self._document.modified
            answer = self._services.dialogs.about_unsaved(self.name) if modified else "discard"
            if answer == "save":
                self.save(lambda: self.when_safe(proceed))  # there may be edits meanwhile
            elif answer == "discard":
                proceed()

        self._services.settled(("edit", "import", "save"), ask)

    def begin(
        self,
        state: Document,
        tab: str = "",
        path: Path | None = None,
        stamp: files.Stamp | None = None,
    ) -> None:
        """Put another document in this one's place, without asking."""
        with self._services.tabs.rebuilding(tab):
            self._document.reset(state, path, stamp)
        if path:
            self._services.preferences.remember(path)

    def fill_recent(self, menu: QMenu) -> None:
        for path in self._services.preferences.recent():
            action = menu.addAction(literal(path.name), partial(self.open, path))
            action.setToolTip(tooltip(str(path)))

    def _ask_where(self, then: Then) -> None:
        suggestion = self._document.path or self._services.preferences.folder() / "Untitled.bayes"
        formats = {storage.SUFFIX: "bayesgui document"}
        if path := self._services.path_to_save("Save as", suggestion, formats):
            self._write(path, then)

    def _write(self, path: Path, then: Then) -> None:
        services, document = self._services, self._document
        if files.is_read_only(path):
            services.dialogs.tell(f"{path.name} is read-only, so it needs another name.")
            self._ask_where(then)
            return
        ours = document.path is not None and files.same_file(path, document.path)
        found = files.stamp(path)
        if ours and found != document.stamp:
            answer = services.dialogs.about_changed_file(path.name)
            if answer == "save as":
                self._ask_where(then)
            if answer != "replace":
                return
        state, tab, history = document.state, services.tabs.name, document.history
        marked = document.marked

        def write() -> files.Stamp | None:
            storage.save(marked, tab, path, "window", found)
            return files.stamp(path)

        def saved(stamp: files.Stamp | None) -> None:
            services.preferences.remember(path)
            services.announce(f"Saved {path.name}")
            if document.history is history:
                document.mark_saved(state, path, stamp)
                then()

        services.background(f"Saving {path.name}", write, saved, "save")
