"""Getting plots and results out of the tab on show."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QMenu

from bayesgui.data.table import Table
from bayesgui.data.writing import write_csv
from bayesgui.errors import InputError
from bayesgui.shell import figures
from bayesgui.shell.files import Files
from bayesgui.shell.services import Services
from bayesgui.topics.topic import Sheet
from bayesgui.views.plots.plot import Plot
from bayesgui.views.text import literal

_WIDTH = 1800


class Exports:
    def __init__(self, services: Services, files: Files) -> None:
        self._services, self._files = services, files

    def fill_menu(self, menu: QMenu) -> None:
        tab = self._services.tabs.current
        for plot in tab.plots():
            menu.addAction(
                literal(f"Plot: {plot.accessibleName()}…"), partial(self.save_plot, plot)
            )
        menu.addSeparator()
        for sheet in tab.model.topic.sheets:
            if tab.model.result and sheet.when(tab.model.result):
                menu.addAction(
                    f"{sheet.name.capitalize()} as CSV…", partial(self.save_sheet, sheet)
                )

    def fill_plot_menu(self, menu: QMenu, plot: Plot) -> None:
        menu.addAction("Copy plot", partial(self.copy_plot, plot))
        menu.addAction("Export plot…", partial(self.save_plot, plot))
        menu.addAction("Reset zoom", plot.reset_zoom)

    def copy_plot(self, plot: Plot | None = None) -> None:
        if plot := plot or self._main_plot():
            QApplication.clipboard().setImage(figures.image(plot, _size(plot)))
            self._services.announce("Copied the plot")

    def save_plot(self, plot: Plot | None = None) -> None:
        plot = plot or self._main_plot()
        if plot and (path := self._ask("Export plot", plot.accessibleName(), figures.FORMATS)):
            try:
                figures.write(plot, _size(plot), path)
            except InputError as error:
                self._services.dialogs.tell(str(error))
            else:
                self._services.announce(f"Wrote {path.name}")

    def save_sheet(self, sheet: Sheet[Any]) -> None:
        model = self._services.tabs.current.model
        result, table = model.result, model.solved_table
        if result and (path := self._ask_csv(f"{table.name} {sheet.name}")):
            self._write(path, lambda: sheet.make(result, table))

    def apply_model(self) -> None:
        """Read a second file, and write it out again with the model's predictions beside it."""
        services, model = self._services, self._services.tabs.current.model
        apply, result = model.topic.apply, model.result
        if apply is None or result is None:
            services.dialogs.tell("This tab has no fitted model to apply to another file.")
            return

        def predicted(table: Table) -> None:
            if table.notes:
                services.dialogs.tell("\n\n".join(table.notes))
            if path := self._ask_csv(table.name):
                self._write(path, lambda: table)

        def imported(other: Table) -> None:
            services.background("Applying the model", lambda: apply(result, other), predicted)

        if path := services.dialogs.path_to_open(services.preferences.folder()):
            self._files.import_file(path, imported)

    def save_table(self, table: Table) -> None:
        if path := self._ask_csv(f"{table.name} (copy)"):
            self._write(path, lambda: table)

    def _write(self, path: Path, make: Callable[[], Table]) -> None:
        services = self._services
        services.background(
            f"Writing {path.name}",
            lambda: write_csv(make(), path),
            lambda _: services.announce(f"Wrote {path.name}"),
        )

    def _main_plot(self) -> Plot | None:
        return next(iter(self._services.tabs.current.plots()), None)

    def _ask_csv(self, name: str) -> Path | None:
        return self._ask("Save as CSV", name, {".csv": "CSV table"})

    def _ask(self, title: str, name: str, formats: dict[str, str]) -> Path | None:
        stem = re.sub(r'[\\/:*?"<>|.\s]+', " ", name).strip()[:80]
        return self._services.dialogs.path_to_save(
            title, self._services.preferences.folder() / stem, formats
        )


def _size(plot: Plot) -> QSize:
    """The plot's shape on screen, within reason."""
    return QSize(_WIDTH, round(_WIDTH * min(max(plot.height() / plot.width(), 0.5), 0.75)))
