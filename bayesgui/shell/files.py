"""Opening and saving: documents, and the tables that go into them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from bayesgui.data.table import Table
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.shell.services import Services
from bayesgui.views.text import literal, tooltip

if TYPE_CHECKING:
    from bayesgui.data.reading import Source


class Files:
    def __init__(self, services: Services) -> None:
        self._services, self._document = services, services.document
        self._era = 0  # counts the documents opened, so that a slow save marks only its own

    @property
    def name(self) -> str:
        return self._document.path.name if self._document.path else "Untitled"

    def new(self) -> None:
        self.when_safe(lambda: self.begin(Document()))

    def choose(self) -> None:
        if path := self._services.dialogs.path_to_open(self._services.preferences.folder()):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() != storage.SUFFIX:
            self.import_file(path, self.add_table)
            return

        def loaded(found: tuple[Document, str]) -> None:
            self.when_safe(lambda: self.begin(found[0], path, found[1]))

        self._services.background(
            f"Opening {path.name}", lambda: storage.load(path), loaded, "open"
        )

    def import_file(self, path: Path, use: Callable[[Table], None]) -> None:
        def fetch() -> "Source":
            from bayesgui.data.reading import Source

            return Source.from_path(path)

        def imported(table: Table) -> None:
            self._services.preferences.remember(path)
            use(table)

        self._import(path.name, fetch, imported)

    def import_text(self, text: str) -> None:
        def fetch() -> "Source":
            from bayesgui.data.reading import Source

            return Source("Pasted cells", text.encode(errors="replace"), "utf-8")

        self._import("the pasted cells", fetch, self.add_table)

    def add_table(self, table: Table) -> None:
        state, key = self._document.state.with_table(table)
        self._document.commit("Add table", state.showing(self._services.tabs.name, key))

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._document.path:
            self._write(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        suggestion = self._document.path or self._services.preferences.folder() / "Untitled.bayes"
        formats = {storage.SUFFIX: "bayesgui document"}
        if path := self._services.dialogs.path_to_save("Save as", suggestion, formats):
            self._write(path, then)

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Call `proceed` once unsaved work has been saved or given up; never if it is kept."""
        answer = (
            self._services.dialogs.about_unsaved(self.name)
            if self._document.modified
            else "discard"
        )
        if answer == "save":
            self.save(lambda: self.when_safe(proceed))  # there may have been edits meanwhile
        elif answer == "discard":
            proceed()

    def _import(
        self, name: str, fetch: Callable[[], "Source"], use: Callable[[Table], None]
    ) -> None:
        services = self._services

        def fetched(source: "Source") -> None:
            from bayesgui.data.reading import read
            from bayesgui.shell.import_dialog import ImportDialog

            dialog = ImportDialog(source, services.runner, services.window)
            if services.dialogs.run(dialog):
                options = dialog.options
                services.background(
                    f"Reading {name}", lambda: read(source, options).table, use, "open"
                )

        services.background(f"Reading {name}", fetch, fetched, "open")

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        state, tab, era = self._document.state, self._services.tabs.name, self._era

        def saved(_: None) -> None:
            self._services.preferences.remember(path)
            self._services.announce(f"Saved {path.name}")
            if era == self._era:
                self._document.mark_saved(state, path)
                then()

        self._services.background(
            f"Saving {path.name}", lambda: storage.save(state, tab, path), saved, f"save {path}"
        )

    def begin(self, state: Document, path: Path | None = None, tab: str = "") -> None:
        """Put another document in this one's place, without asking."""
        self._era += 1
        self._document.reset(state, path)
        self._services.tabs.turn_to(tab or self._services.tabs.name)
        if path:
            self._services.preferences.remember(path)

    def fill_recent(self, menu: QMenu) -> None:
        for path in self._services.preferences.recent():
            action = menu.addAction(literal(path.name), partial(self.open, path))
            action.setToolTip(tooltip(str(path)))
