"""The window's side of exporting: what is offered, and what is asked."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bayesgui import catalogue
from bayesgui.data.table import Table
from bayesgui.data.writing import write_csv
from bayesgui.protocol.topic import Sheet
from bayesgui.shell.export import figures, jobs
from bayesgui.shell.export.size_dialog import SizeDialog
from bayesgui.shell.files import Files
from bayesgui.shell.services import Services
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.grid import Grid

_PLOT_SIZE, _SLIDE_SIZE = QSize(1800, 1200), QSize(1280, 720)


class Exports:
    def __init__(self, services: Services, files: Files) -> None:
        self._services, self._files = services, files

    def fill_results(self, menu: QMenu) -> None:
        model = self._services.tabs.current.model
        for sheet in model.topic.sheets:
            if model.result and sheet.when(model.result):
                menu.addAction(f"{sheet.name.capitalize()}…", partial(self.save_sheet, sheet))

    def fill_context(self, menu: QMenu, widget: QWidget) -> None:
        if isinstance(widget, Plot):
            menu.addAction("Copy plot", partial(self.copy_plot, widget))
            menu.addAction("Export plot…", partial(self.save_figure, widget))
            menu.addAction("Reset zoom", widget.reset_zoom)
        elif isinstance(widget, Grid):
            menu.addAction("Copy table", widget.copy)

    def copy_plot(self, plot: Plot | None = None) -> None:
        if plot := plot or next(iter(self._services.tabs.current.plots()), None):
            QApplication.clipboard().setImage(
                figures.image(figures.of_plot(plot, _PLOT_SIZE), _PLOT_SIZE)
            )
            self._services.announce("Copied the plot")

    def save_figure(self, plot: Plot | None = None) -> None:
        plots = self._services.tabs.current.plots()
        chosen = plots.index(plot) if plot else 0 if plots else None
        job = self._ask_job("Export a figure", chosen, _PLOT_SIZE, jobs.FIGURES)
        if job and job.plot is None:
            self._write(job.path, job.figure)
        elif job and job.plot is not None:  # from the plot itself, so that a zoom is kept
            drawn = jobs.render(figures.of_plot(plots[job.plot], job.size), job.size, job.path)
            self._write(job.path, partial(jobs.write, drawn, job.path))

    def save_animation(self) -> None:
        if self._services.tabs.current.playback.timeline is None:
            self._services.dialogs.tell("This view has no steps to animate.")
        elif job := self._ask_job("Export an animation", None, _SLIDE_SIZE, jobs.ANIMATIONS):
            self._write(job.path, job.animation)

    def save_solution(self) -> None:
        name = f"{catalogue.TITLES[self._services.tabs.name]} worked solution"
        if path := self._ask("Export a worked solution", name, jobs.SOLUTIONS):
            self._write(path, self._job(path, _SLIDE_SIZE, None).solution)

    def save_sheet(self, sheet: Sheet[Any]) -> None:
        model = self._services.tabs.current.model
        result, table = model.result, model.solved_table
        if result:
            self._save_csv(f"{table.name} {sheet.name}", lambda: sheet.make(result, table))

    def save_table(self) -> None:
        table = self._services.tabs.current.model.table
        if table.columns:
            self._save_csv(f"{table.name} (copy)", lambda: table)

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
            self._save_csv(table.name, lambda: table)

        def imported(other: Table) -> None:
            services.background("Applying the model", lambda: apply(result, other), predicted)

        if path := services.dialogs.path_to_open(services.preferences.folder()):
            self._files.import_file(path, imported)

    def _ask_job(
        self, title: str, plot: int | None, size: QSize, formats: dict[str, str]
    ) -> jobs.Job | None:
        services = self._services
        services.tabs.current.playback.pause()
        if problem := services.tabs.current.model.problem:
            services.dialogs.tell(f"There is nothing to export yet. {problem}")
            return None
        names = [each.accessibleName() for each in services.tabs.current.plots()]
        dialog = SizeDialog(services.window, title, names, plot, size)
        if not services.dialogs.run(dialog):
            return None
        plot, size = dialog.subject.value, dialog.value()
        path = self._ask(
            title, catalogue.TITLES[services.tabs.name] if plot is None else names[plot], formats
        )
        return self._job(path, size, plot) if path else None

    def _job(self, path: Path, size: QSize, plot: int | None) -> jobs.Job:
        services = self._services
        return jobs.Job(
            services.document.state, services.tabs.name, path, services.runner, size, plot
        )

    def _save_csv(self, name: str, make: Callable[[], Table]) -> None:
        if path := self._ask("Save as CSV", name, {".csv": "CSV table"}):
            self._write(path, lambda: write_csv(make(), path))

    def _write(self, path: Path, work: Callable[[], None]) -> None:
        services = self._services
        services.background(
            f"Writing {path.name}", work, lambda _: services.announce(f"Wrote {path.name}")
        )

    def _ask(self, title: str, name: str, formats: dict[str, str]) -> Path | None:
        stem = re.sub(r'[\\/:*?"<>|.\s]+', " ", name).strip()[:80]
        return self._services.dialogs.path_to_save(
            title, self._services.preferences.folder() / stem, formats
        )
