"""The main window: it joins the tabs, the menus and the document, and does little itself."""

import traceback
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QWidget

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.models.document import DocumentModel
from bayesgui.models.lesson import LessonModel
from bayesgui.models.runner import Kind, Runner
from bayesgui.resources import resource
from bayesgui.shell import actions
from bayesgui.shell.corner import Corner
from bayesgui.shell.dialogs import Dialogs
from bayesgui.shell.explaining import Explainer
from bayesgui.shell.files import Files
from bayesgui.shell.importing import Importing
from bayesgui.shell.lessons import Lessons
from bayesgui.shell.memory import release_memory
from bayesgui.shell.preferences import Preferences
from bayesgui.shell.presenting import Presenting, apply_theme
from bayesgui.shell.recovery import Recovery
from bayesgui.shell.services import Services
from bayesgui.shell.sizing import resize_within_screen
from bayesgui.shell.status import Status
from bayesgui.shell.tables import Tables
from bayesgui.shell.tabs import Tabs
from bayesgui.views import theme
from bayesgui.views.frame import AnyTab
from bayesgui.views.text import literal
from bayesgui.views.widgets.focus import commit_typing
from bayesgui.views.widgets.inputs import button, row

if TYPE_CHECKING:
    from bayesgui.shell.data_panel import DataPanel
    from bayesgui.shell.exercises.practice import Practice
    from bayesgui.shell.export.menu import Exports
    from bayesgui.shell.lessons.strip import LessonStrip

_OWED: tuple[Kind, ...] = ("edit", "import", "save", "export")  # work that closing waits for


class Window(QMainWindow):
    """What the first frame does not need is built, and imported, on first use."""

    def __init__(self, dialogs: Dialogs | None = None) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.dialogs: Dialogs = dialogs or Dialogs(self)
        apply_theme(self.preferences, 1.0)
        self.document: DocumentModel = DocumentModel(self)
        self.runner = Runner(parent=self)
        self.lesson: LessonModel = LessonModel(self.document, self.runner)
        self.tabs: Tabs = Tabs(self.document, self.runner)
        Explainer(self, lambda: catalogue.TITLES[self.tabs.name])
        self.status = Status(self.runner)
        self._services = Services(
            self,
            self.document,
            self.runner,
            self.tabs,
            self.dialogs,
            self.preferences,
            self.status.announce,
        )
        self.importing = Importing(self._services)
        self.files: Files = Files(self._services, self.importing)
        self.tables: Tables = Tables(self._services, self.importing)
        self.lessons: Lessons = Lessons(self._services, self.files, self.lesson)
        self.presenting: Presenting = Presenting(self, self.tabs, self.preferences, self.lesson)
        self.recovery = Recovery(self._services, self.files)
        self.commands, self._yielding = actions.install(self, self)
        self._closing = self._reporting = self._data_wanted = False
        self.practice: Practice | None = None
        self._given_up: Document | None = None  # the state that may be closed unsaved

        self.setWindowIcon(QIcon(str(resource("icons/bayesgui.svg"))))
        self.setAcceptDrops(True)
        self.setCentralWidget(self.tabs)
        self.setStatusBar(self.status)
        if not self.restoreGeometry(self.preferences.data("geometry")):
            resize_within_screen(self, QSize(1366, 800))
        self.runner.crashed.connect(self.report_crash)
        self.tabs.built.connect(self._adopt)
        self.presenting.data_displaced.connect(self.switch_data)
        self.lesson.turned.connect(self.tabs.turn_to)
        self.lesson.changed.connect(self._show_lesson)

        self.document.replaced.connect(self._release_memory)
        for signal in (self.tabs.switched, self.document.changed):
            signal.connect(self._show_state)
        last = self.preferences.text("tab")
        self.invitation = self._invite()
        tip = "Questions on this topic to work by hand, with hints"
        practise = button("Practice", self.commands["practise"].trigger, "segment", tip)
        Corner(self.tabs, self.status, self.invitation, practise)
        self.invitation.setVisible(not last)
        self.tabs.turn_to(last if last in catalogue.TITLES else self.tabs.name)

    @property
    def tab(self) -> AnyTab:
        return self.tabs.current

    @cached_property
    def exports(self) -> "Exports":
        from bayesgui.shell.export.menu import Exports

        return Exports(self._services, self.importing)

    @cached_property
    def data_panel(self) -> "DataPanel":
        from bayesgui.shell.data_panel import DataPanel

        panel = DataPanel(self._services)
        panel.requested.connect(self._perform)
        self.tabs.dock(panel)
        return panel

    @cached_property
    def lesson_strip(self) -> "LessonStrip":
        from bayesgui.shell.lessons.strip import LessonStrip

        strip = LessonStrip(self.lesson)
        self.tabs.crown(strip)
        return strip

    def after_edits(self, then: Callable[[], object]) -> None:
        self._services.settled(("edit",), then)

    def switch_data(self) -> None:
        if not self.tab.model.table_in_use.columns:
            self.status.announce("This view uses no table.")
            return
        self._data_wanted = not self._data_wanted
        self._place_data()
        (self.data_panel.view if self._data_wanted else self.tab).setFocus()

    def with_data(self, act: Callable[["DataPanel"], None]) -> None:
        """Show the data panel and act on it, if the view has a table."""
        if not self.presenting.beside_data:
            self.switch_data()
        if self.presenting.beside_data:
            act(self.data_panel)

    def practise(self) -> None:
        from bayesgui.shell.exercises.practice import Practice

        if self.practice is None or self.practice.zoom != theme.zoom():
            before, self.practice = self.practice, Practice(self._services, self.lesson)
            if before:
                self.practice.take_over(before)
        self.practice.practise(self.tabs.name)

    def escape(self) -> None:
        if self.runner.busy():
            self.runner.cancel()
        elif self.presenting.active:
            self.presenting.switch()

    def keep_for_recovery(self, then: Callable[[], object] = lambda: None) -> None:
        """Keep all that is typed or edited, for a process that the system is about to end."""

        def keep() -> None:
            self.runner.drop(self.recovery)
            self.recovery.keep_now()
            then()

        self.after_edits(keep)

    def report_crash(self, error: BaseException) -> None:
        """Show an error that is our fault. Documents are immutable, so the work is still whole."""
        traceback.print_exception(error)
        if not self._reporting:
            self._reporting = True
            details = "".join(traceback.format_exception(error))
            # Not at once: the error may have come from a paint, where no dialog can open.
            QTimer.singleShot(0, self, partial(self._tell_crash, details))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presenting.arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if action := self._yielding.get(QKeySequence(event.key() | held.value).toString()):
            action.trigger()
        elif not self.tabs.current.take_guess(event.text()):
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, widget = QMenu(self), self.childAt(event.pos())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        while widget is not None and menu.isEmpty():
            self.exports.fill_context(menu, widget)
            widget = widget.parentWidget()
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        QTimer.singleShot(0, self, partial(self.files.open, path))  # lets the other program go on

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing(self)
        unsaved = self.document.modified and self.document.state is not self._given_up
        if unsaved or self.runner.pending(_OWED):
            event.ignore()
            if self.runner.pending(_OWED):
                self.status.announce("bayesgui will close once this is finished or cancelled.")
            self._close_when_safe()
            return
        for dialog in self.findChildren(QDialog):
            dialog.hide()  # which ends its event loop, or the process would outlive the window
        self.preferences.set("geometry", self.presenting.geometry())
        self.preferences.set("tab", self.tabs.name)
        self.runner.close()
        self.recovery.close()

    def _place_data(self) -> None:
        """The panel steps aside while the view on show has no table."""
        showing = self._data_wanted and bool(self.tab.model.table_in_use.columns)
        if showing != self.presenting.beside_data:
            self.presenting.beside_data = showing
            self.presenting.arrange()  # first, or the panels would be squeezed to hold them all
            self.data_panel.setVisible(showing)

    def _close_when_safe(self) -> None:
        def close() -> None:
            self._given_up = self.document.state
            QTimer.singleShot(0, self, self.close)

        def ask() -> None:
            self._closing = False
            self.files.when_safe(close)

        if not self._closing:
            self._closing = True
            self._services.settled(_OWED, ask)

    def _release_memory(self) -> None:
        """Let go of what the last document held, once its tabs are gone and its solves stopped."""
        self.tabs.when_cleared(lambda: self.runner.after(("solve",), release_memory))

    def _invite(self) -> QWidget:
        dismiss = button("×", lambda: invitation.hide(), "segment")
        dismiss.setAccessibleName("Dismiss")
        invitation = row(
            button("New here? Take the lecture", self.lessons.open_lecture, "link"),
            dismiss,
            spacing=0,
        )
        return invitation

    def _adopt(self, tab: AnyTab) -> None:
        tab.requested.connect(self._perform)
        tab.refused_unseen.connect(self.status.announce)

    def _perform(self, name: str) -> None:
        self.commands[name].trigger()

    def _show_lesson(self) -> None:
        if self.lesson.scenes:
            self.invitation.hide()
            self.lesson_strip.refresh()

    def _show_state(self) -> None:
        self.setWindowTitle(f"{self.files.name}[*] · bayesgui")
        self.setWindowModified(self.document.modified)
        self._place_data()
        self.status.show_table(self.tab.model.table_in_use)
        history = self.document.history
        for name, text in (("undo", history.undo_text), ("redo", history.redo_text)):
            self.commands[name].setEnabled(bool(text))
            self.commands[name].setText(
                f"&{name.capitalize()} {literal(text[:1].lower() + text[1:])}".strip()
            )

    def _tell_crash(self, details: str) -> None:
        sentence = "Something went wrong inside bayesgui. Your work is intact; save it or go on."
        self.dialogs.tell(sentence, details)
        self._reporting = False
