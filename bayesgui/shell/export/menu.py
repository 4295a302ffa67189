"""The window's side of exporting: what is offered, and what is asked."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from bayesgui import catalogue
from bayesgui.data.table import Table
from bayesgui.data.writing import write_csv
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.models.runner import Kind
from bayesgui.notices import Notice
from bayesgui.protocol.topic import AnyResult
from bayesgui.shell.export import figures, jobs
from bayesgui.shell.export.figure_dialog import FigureDialog
from bayesgui.shell.export.lesson import LessonJob
from bayesgui.shell.export.lesson_dialog import LessonDialog
from bayesgui.shell.export.publishing import FORMATS, publish
from bayesgui.shell.export.solving import check_revealed, solution_of
from bayesgui.shell.export.style import LECTURE, usual_paper
from bayesgui.shell.importing import Importing
from bayesgui.shell.services import Services
from bayesgui.views.frame import AnyTab
from bayesgui.views.plots.plot import Plot
from bayesgui.views.widgets.grid import Grid

if TYPE_CHECKING:
    from bayesgui.shell.exercises.homework_dialog import Settings

_PLOT_SIZE, _SLIDE_SIZE = QSize(1800, 1200), QSize(1280, 720)
_FITTING: tuple[Kind, ...] = ("edit", "import", "solve")


class Exports:
    def __init__(self, services: Services, importing: Importing) -> None:
        self._services, self._importing = services, importing
        self._homework: Settings | None = None

    def fill_results(self, menu: QMenu) -> None:
        result = self._services.tabs.current.model.result
        if result is None:
            return
        for name, listing in result.report.exports.items():
            menu.addAction(f"{listing.title}…", partial(self.save_results, name))
        if result.unfinished and result.report.exports:
            menu.addSeparator()
            inner = menu.addMenu("At the step on show")
            for name, listing in result.report.exports.items():
                inner.addAction(f"{listing.title}…", partial(self.save_results, name, True))
            if result.model:
                inner.addAction("Apply to another file…", partial(self.apply_model, True))

    def fill_context(self, menu: QMenu, widget: QWidget) -> None:
        if isinstance(widget, Plot):
            menu.addAction("Copy plot", partial(self.copy_plot, widget))
            menu.addAction("Export plot…", partial(self.save_figure, widget))
            menu.addAction("Reset zoom", widget.reset_zoom)
        elif isinstance(widget, Grid):
            menu.addAction("Copy table", widget.copy)

    def copy_plot(self, plot: Plot | None = None) -> None:
        def copy(tab: AnyTab) -> None:
            if found := _on_show(tab, plot):
                QApplication.clipboard().setImage(
                    figures.image(figures.of_plot(found, _PLOT_SIZE), _PLOT_SIZE)
                )
                self._services.announce("Copied the plot")

        self._when_fitted(copy)

    def save_figure(self, plot: Plot | None = None) -> None:
        def save(tab: AnyTab) -> None:
            plots, found = tab.plots(), _on_show(tab, plot)
            chosen = plots.index(found) if found else None
            job = self._ask_job("Export a figure", chosen, _PLOT_SIZE, jobs.FIGURES)
            if job and (job.plot is None or job.document.bookmark.hidden):
                self._write(job.path, job.figure)
            elif job and job.plot is not None:  # from the plot itself, so that a zoom is kept
                figure = figures.of_plot(plots[job.plot], job.size, job.style)
                drawn = jobs.render(figure, job.size, job.path)
                self._write(job.path, partial(jobs.write, drawn, job.path))

        self._when_fitted(save)

    def save_animation(self) -> None:
        def save(tab: AnyTab) -> None:
            if tab.playback.timeline is None:
                self._services.dialogs.tell("This view has no steps to animate.")
            elif job := self._ask_job("Export an animation", None, _SLIDE_SIZE, jobs.ANIMATIONS):
                self._write(job.path, job.animation)

        self._when_revealed(save)

    def save_solution(self) -> None:
        def save(tab: AnyTab) -> None:
            name, runner = tab.model.name, self._services.runner
            title, work = catalogue.TITLES[name], partial(solution_of, self._marked, name)
            if path := self._ask("Export a worked solution", f"{title} worked solution", FORMATS):
                self._write(path, lambda: publish(title, work(), path, runner))

        self._when_fitted(save)

    def save_lesson(self) -> None:
        """Export the document's lesson or, if it has none, the built-in one."""
        services = self._services

        def save() -> None:
            document, lecture = services.document.state, catalogue.lecture()
            own = document.scenes not in ((), lecture)
            document = document if document.scenes else Document(scenes=lecture)
            saved = services.document.path
            title = (saved.stem if saved else "Lesson") if own else LECTURE
            dialog = LessonDialog(services.window, title, document.scenes, own, usual_paper())
            if not services.dialogs.run(dialog):
                return
            title, edition = dialog.value(), dialog.edition.value
            paper, topic = dialog.paper.value, dialog.topic.value
            if path := self._ask("Export the lesson", f"{title} {edition}", FORMATS):
                job = LessonJob(document, edition, title, path, services.runner, paper, topic)
                self._write(path, job.write)

        services.settled(("edit", "import"), save)

    def save_homework(self) -> None:
        """The key goes beside the questions, under their name."""
        from bayesgui.exercises.scenes import kinds_in
        from bayesgui.shell.exercises import handing_out
        from bayesgui.shell.exercises.homework_dialog import HomeworkDialog

        services = self._services

        def save() -> None:
            document, topic = services.document.state, services.tabs.name
            dialog = HomeworkDialog(services.window, topic, kinds_in(document), usual_paper())
            if self._homework:
                dialog.restore(self._homework)
            if not services.dialogs.run(dialog):
                return
            self._homework = dialog.settings
            (title, count, seed), kinds, paper = dialog.value(), dialog.kinds, dialog.paper.value
            ending, key_ending = dialog.format.value, dialog.key_ending
            path = self._ask("Set homework", title, {ending: handing_out.FORMATS[ending]})
            key = path.with_name(f"{path.stem} key{key_ending}") if path and key_ending else None
            if path and (key is None or services.may_replace(key)):
                job = handing_out.HomeworkJob(
                    title, kinds, count, seed, path, key, paper, document, lambda: services.runner
                )
                self._write(path, job.write, f" and {key.name}" if key else "")

        services.settled(("edit", "import"), save)

    def save_results(self, name: str, at_step: bool = False) -> None:
        """Save the report's table of that name."""

        def save(tab: AnyTab) -> None:
            fit = _fit_of(tab, at_step)
            title = tab.model.table_in_use.name if tab.model.table_in_use.columns else ""
            self._save_csv(f"{title} {name}", lambda: fit().exported(name))

        self._when_revealed(save)

    def save_table(self) -> None:
        def save() -> None:
            table = self._services.tabs.current.model.table
            if table.columns:
                self._save_csv(f"{table.name} (copy)", lambda: table)

        self._services.settled(("edit",), save)

    def apply_model(self, at_step: bool = False) -> None:
        """Read a second file, and write it out again with the model's predictions beside it."""
        services = self._services

        def predicted(found: tuple[Table, Sequence[Notice]]) -> None:
            table, notices = found
            if notices:
                services.dialogs.tell("\n\n".join(notice.text for notice in notices))
            self._save_csv(table.name, lambda: table)

        def choose(tab: AnyTab) -> None:
            fit = _fit_of(tab, at_step)

            def applied(other: Table) -> tuple[Table, Sequence[Notice]]:
                result = fit()
                model = result.fitted()
                found = model.apply(other)
                return result.marked(found.beside(other, model.schema)), found.notices

            def imported(other: Table) -> None:
                work = partial(applied, other)
                services.background("Applying the model", work, predicted, "export")

            try:
                _fit_of(tab, at_step=True)().fitted()
            except InputError as error:
                services.dialogs.tell(str(error))
                return
            if path := services.dialogs.path_to_open(services.preferences.folder()):
                self._importing.read_file(path, imported)

        self._when_revealed(choose)

    @property
    def _marked(self) -> Document:
        return self._services.document.marked

    def _when_revealed(self, export: Callable[[AnyTab], None]) -> None:
        try:
            check_revealed(self._marked)
        except InputError as error:
            self._services.dialogs.tell(str(error))
        else:
            self._when_fitted(export)

    def _when_fitted(self, export: Callable[[AnyTab], None]) -> None:
        """Call `export` with the tab on show, once its result is that of all the user has done."""
        services = self._services
        name, history = services.tabs.name, services.document.history
        services.tabs.current.playback.pause()

        def settled() -> None:
            same = services.document.history is history  # or another document has been opened
            if same and services.tabs.name != name:
                services.tabs.turn_to(name)
                services.settled(_FITTING, settled)
                return
            try:
                if same and (problem := services.tabs.current.model.problem):
                    services.dialogs.tell(f"There is nothing to export yet. {problem}")
                elif same:
                    services.tabs.current.playback.pause()
                    export(services.tabs.current)
            finally:
                begun()

        if services.runner.pending(_FITTING):
            services.announce("Waiting for the fit to finish…")
        begun = services.runner.promise("export")  # so that closing waits for it too
        services.settled(_FITTING, settled)

    def _ask_job(
        self, title: str, plot: int | None, size: QSize, formats: dict[str, str]
    ) -> jobs.Job | None:
        services = self._services
        tab = services.tabs.current
        names = [each.accessibleName() for each in tab.plots()]
        question = tab.page.main.title.text() if tab.page else ""
        dialog = FigureDialog(services.window, title, names, question, plot, size)
        if not services.dialogs.run(dialog):
            return None
        plot, size = dialog.subject.value, dialog.value()
        path = self._ask(
            title, catalogue.TITLES[services.tabs.name] if plot is None else names[plot], formats
        )
        if path is None:
            return None
        document, topic = self._marked, services.tabs.name
        return jobs.Job(document, topic, path, services.runner, size, plot, dialog.chosen_style())

    def _save_csv(self, name: str, make: Callable[[], Table]) -> None:
        if path := self._ask("Save as CSV", name, {".csv": "CSV table"}):
            self._write(path, lambda: write_csv(make(), path))

    def _write(self, path: Path, work: Callable[[], Sequence[str] | None], also: str = "") -> None:
        """`work` may return what the user must know about the file."""
        services = self._services

        def written(notes: Sequence[str] | None) -> None:
            services.announce(f"Wrote {path.name}{also}")
            if notes:
                services.dialogs.tell("\n\n".join(notes))

        services.background(f"Writing {path.name}", work, written, "export")

    def _ask(self, title: str, name: str, formats: dict[str, str]) -> Path | None:
        stem = re.sub(r'[\\/:*?"<>|.\s]+', " ", name).strip()[:80]
        return self._services.path_to_save(
            title, self._services.preferences.folder() / stem, formats
        )


def _on_show(tab: AnyTab, plot: Plot | None) -> Plot | None:
    """Return that plot or, if a newer result has put it away, the main one."""
    plots = tab.plots()
    return plot if plot in plots else next(iter(plots), None)


def _fit_of(tab: AnyTab, at_step: bool) -> Callable[[], AnyResult]:
    """Return work, for any thread, that gives the tab's finished run or its step on show."""
    model = tab.model
    shown: AnyResult = model.current(*model.topic.modes)
    if at_step or not shown.unfinished:
        return lambda: shown
    return partial(model.topic.finished, model.spec, model.table)
