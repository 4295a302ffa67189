"""Reading a table from a file or the clipboard, through the import dialog."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bayesgui.data.table import Table
from bayesgui.shell.services import Services

if TYPE_CHECKING:
    from bayesgui.data.reading import Source


class Importing:
    """No import displaces another: each lands in its own time."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def read_file(self, path: Path, use: Callable[[Table], None]) -> None:
        def fetch() -> "Source":
            from bayesgui.data.reading import Source

            return Source.from_path(path)

        def imported(table: Table) -> None:
            self._services.preferences.remember(path)
            use(table)

        self._read(path.name, fetch, imported)

    def read_text(self, text: str) -> None:
        def fetch() -> "Source":
            from bayesgui.data.reading import Source

            return Source("Pasted cells", text.encode(errors="replace"), "utf-8")

        self._read("the pasted cells", fetch, self.add_table)

    def add_table(self, table: Table) -> None:
        document = self._services.document
        state, key = document.state.with_table(table)
        document.commit("Add table", state.showing(self._services.tabs.name, key))

    def _read(self, name: str, fetch: Callable[[], "Source"], use: Callable[[Table], None]) -> None:
        services, title = self._services, f"Reading {name}"

        def fetched(source: "Source") -> None:
            from bayesgui.data.reading import read
            from bayesgui.shell.import_dialog import ImportDialog

            dialog = ImportDialog(source, services.runner, services.window)
            if services.dialogs.run(dialog):
                options = dialog.options
                services.background(title, lambda: read(source, options).table, use, "import")

        services.background(title, fetch, fetched, "import")
