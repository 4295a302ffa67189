"""Reading a table from a file or the clipboard, through the import dialog."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bayesgui.data.table import Table
from bayesgui.models.offers import offers_for, predicting
from bayesgui.shell.services import Services

if TYPE_CHECKING:
    from bayesgui.data.reading import Source

_Use = Callable[[Table, str, str], None]  # given the table, and the topic and label picked for it


class Importing:
    """No import displaces another: each lands in its own time."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def open_file(self, path: Path, derive: Sequence[str] = ()) -> None:
        """Add a file's table to the document, in the tab that the user picks for it."""
        self._read_file(path, self.add_table, derive, offering=True)

    def read_file(self, path: Path, use: Callable[[Table], None]) -> None:
        self._read_file(path, lambda table, *_: use(table), (), offering=False)

    def read_text(self, text: str) -> None:
        def fetch() -> "Source":
            from bayesgui.data.reading import Source

            return Source("Pasted cells", text.encode(errors="replace"), "utf-8")

        self._read("the pasted cells", fetch, self.add_table, (), offering=True)

    def add_table(self, table: Table, topic: str = "", label: str = "") -> None:
        """Add a table, and show it in a topic's tab or else the one on show, to predict `label`."""
        document, tabs = self._services.document, self._services.tabs
        state, key = document.state.with_table(table)
        state = state.showing(topic or tabs.name, key)
        document.commit("Add table", predicting(state, topic, label) if label else state)
        if topic and topic != tabs.name:
            tabs.turn_to(topic)

    def _read_file(self, path: Path, use: _Use, derive: Sequence[str], offering: bool) -> None:
        def fetch() -> "Source":
            from bayesgui.data.reading import Source

            return Source.from_path(path)

        def imported(table: Table, topic: str, label: str) -> None:
            self._services.preferences.remember(path)
            use(table, topic, label)

        self._read(path.name, fetch, imported, derive, offering)

    def _read(
        self,
        name: str,
        fetch: Callable[[], "Source"],
        use: _Use,
        derive: Sequence[str],
        offering: bool,
    ) -> None:
        services, title = self._services, f"Reading {name}"

        def fetched(source: "Source") -> None:
            from bayesgui.shell.import_dialog import ImportDialog

            offer = partial(
                offers_for, document=services.document.state, current=services.tabs.name
            )
            dialog = ImportDialog(
                source, services.runner, services.window, derive, offer if offering else None
            )
            if services.dialogs.run(dialog):
                services.background(title, dialog.reader(), lambda found: use(*found), "import")

        services.background(title, fetch, fetched, "import")
