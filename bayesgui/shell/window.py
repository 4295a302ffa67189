"""The main window: it joins the tabs, the menus and the document, and does little itself."""

import traceback
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu

from bayesgui import __version__
from bayesgui.data.samples import samples
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import Runner
from bayesgui.resources import resource
from bayesgui.shell import actions
from bayesgui.shell.dialogs import Dialogs
from bayesgui.shell.exports import Exports
from bayesgui.shell.files import Files
from bayesgui.shell.preferences import Preferences
from bayesgui.shell.services import Services
from bayesgui.shell.status import Status
from bayesgui.shell.tabs import Tabs
from bayesgui.topics import catalogue
from bayesgui.views import theme
from bayesgui.views.frame import AnyTab
from bayesgui.views.text import literal, tooltip


class Window(QMainWindow):
    document: DocumentModel
    runner: Runner
    tabs: Tabs
    files: Files
    exports: Exports

    def __init__(self, dialogs: Dialogs | None = None) -> None:
        super().__init__()
        self.preferences, self.dialogs = Preferences(), dialogs or Dialogs(self)
        self._follow_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.document, self.runner = DocumentModel(self), Runner(parent=self)
        self.tabs, self.status = Tabs(self.document, self.runner), Status(self.runner)
        services = Services(
            self,
            self.document,
            self.runner,
            self.tabs,
            self.dialogs,
            self.preferences,
            self.status.announce,
        )
        self.files = Files(services)
        self.exports = Exports(services, self.files)
        self.commands, self._yielding = actions.install(self)
        self._may_close = self._reporting = False

        self.setWindowIcon(QIcon(str(resource("icons/bayesgui.svg"))))
        self.setAcceptDrops(True)
        self.setCentralWidget(self.tabs)
        self.setStatusBar(self.status)
        if not self.restoreGeometry(self.preferences.data("geometry")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1366, 800)))
        self.runner.crashed.connect(self.report_crash)
        self.tabs.built.connect(self._adopt)
        for signal in (
            self.tabs.switched,
            self.document.changed,
            self.document.history.indexChanged,
        ):
            signal.connect(self._show_state)
        last = self.preferences.text("tab")
        self.tabs.turn_to(last if last in catalogue.TITLES else self.tabs.name)

    def use_theme(self, name: str) -> None:
        """`name` is "light", "dark", or empty for the system's."""
        self.preferences.set("theme", name)
        self._follow_theme()

    def switch_theme(self) -> None:
        self.use_theme("light" if theme.current() is theme.DARK else "dark")

    def fill_recent(self, menu: QMenu) -> None:
        for path in self.preferences.recent():
            menu.addAction(literal(path.name), partial(self.files.open, path)).setToolTip(
                tooltip(str(path))
            )

    def show_about(self) -> None:
        credits = [
            f"{sample.name}: {sample.credit}." for sample in samples().values() if sample.credit
        ]
        self.dialogs.tell(
            f"bayesgui {__version__}\n\n"
            "See Bayesian learning happen, after chapter 6 of Mitchell's Machine Learning.",
            "\n\n".join(
                [*credits, "Typeface: Inter, by the Inter Project Authors (SIL Open Font License)."]
            ),
        )

    def report_crash(self, error: BaseException) -> None:
        """Show an error that is our fault. Documents are immutable, so the work is still whole."""
        traceback.print_exception(error)
        if not self._reporting:
            self._reporting = True
            # Not at once: the error may have come from a paint, where no dialog can open.
            QTimer.singleShot(
                0, self, partial(self._tell_crash, "".join(traceback.format_exception(error)))
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if action := self._yielding.get(QKeySequence(event.key() | held.value).toString()):
            action.trigger()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        for plot in self.tabs.current.plots():
            if plot.rect().contains(plot.mapFromGlobal(event.globalPos())):
                menu = QMenu(self)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                self.exports.fill_plot_menu(menu, plot)
                menu.popup(event.globalPos())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        QTimer.singleShot(0, self, partial(self.files.open, path))  # lets the other program go on

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.modified and not self._may_close:
            event.ignore()
            self.files.when_safe(self._close_now)
            return
        self.preferences.set("geometry", self.saveGeometry())
        self.preferences.set("tab", self.tabs.name)
        self.runner.close()

    def _close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _follow_theme(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        name = self.preferences.text("theme") or ("dark" if system_dark else "light")
        theme.apply(theme.DARK if name == "dark" else theme.LIGHT)

    def _adopt(self, tab: AnyTab) -> None:
        tab.requested.connect(lambda name: self.commands[name].trigger())

    def _show_state(self) -> None:
        self.setWindowTitle(f"{self.files.name}[*] · bayesgui")
        self.setWindowModified(self.document.modified)
        self.status.show_table(self.tabs.current.model.table)
        history = self.document.history
        for name, possible, text in (
            ("undo", history.canUndo(), history.undoText()),
            ("redo", history.canRedo(), history.redoText()),
        ):
            self.commands[name].setEnabled(possible)
            self.commands[name].setText(
                f"&{name.capitalize()} {literal(text[:1].lower() + text[1:])}".strip()
            )

    def _tell_crash(self, details: str) -> None:
        self.dialogs.tell(
            "Something went wrong inside bayesgui. Your work is intact; save it or go on.",
            details,
        )
        self._reporting = False
