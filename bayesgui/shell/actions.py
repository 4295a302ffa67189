"""Every menu item and shortcut, as one table."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from bayesgui.models.document import DocumentModel
from bayesgui.models.lesson import LessonModel
from bayesgui.shell import help
from bayesgui.shell.dialogs import Dialogs
from bayesgui.shell.files import Files
from bayesgui.shell.lessons import Lessons
from bayesgui.shell.presenting import Presenting
from bayesgui.shell.tables import Tables
from bayesgui.shell.tabs import Tabs
from bayesgui.views.frame import AnyTab
from bayesgui.views.widgets.focus import commit_typing

if TYPE_CHECKING:
    from bayesgui.shell.data_panel import DataPanel
    from bayesgui.shell.export.menu import Exports

_Key = QKeySequence.StandardKey
_NATIVE = QKeySequence.SequenceFormat.NativeText
# On macOS Qt's Ctrl is the Command key, and Cmd+Tab is the system's. Its Meta is the Control key.
_CONTROL = "Meta" if sys.platform == "darwin" else "Ctrl"


class Parts(Protocol):
    """What the actions act on. The window has these, and the actions need not know the window."""

    document: DocumentModel
    lesson: LessonModel
    dialogs: Dialogs
    tabs: Tabs
    files: Files
    tables: Tables
    lessons: Lessons
    presenting: Presenting

    @property
    def tab(self) -> AnyTab: ...
    @property
    def exports(self) -> "Exports": ...
    def after_edits(self, then: Callable[[], object]) -> None: ...
    def switch_data(self) -> None: ...
    def with_data(self, act: Callable[["DataPanel"], None]) -> None: ...
    def practise(self) -> None: ...
    def escape(self) -> None: ...
    def close(self) -> bool: ...


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    run: Callable[[Parts], object]
    keys: str | _Key = ""  # alternatives are parted by "; "
    # Its key acts only if the focused control has no use for it, as an arrow in a text field.
    yields: bool = False

    def sequences(self) -> list[QKeySequence]:
        if isinstance(self.keys, _Key):
            return QKeySequence.keyBindings(self.keys)
        return [QKeySequence(keys) for keys in self.keys.split("; ") if keys]


@dataclass(frozen=True)
class Submenu:
    """Filled afresh each time that it opens."""

    text: str
    fill: Callable[[Parts, QMenu], None]


def _fill_desktop(parts: Parts, menu: QMenu) -> None:
    from bayesgui.shell import desktop

    desktop.fill_menu(parts.dialogs, menu)


def _about(parts: Parts) -> None:
    from bayesgui.shell.about import About

    parts.dialogs.run(About(parts.tabs.window()))


MENUS: dict[str, list[Action | Submenu | None]] = {
    "&File": [
        Action("new", "&New", lambda w: w.files.new(), _Key.New),
        Action("open", "&Open…", lambda w: w.files.choose(), _Key.Open),
        Submenu("Open &recent", lambda w, menu: w.files.fill_recent(menu)),
        None,
        Action("save", "&Save", lambda w: w.files.save(), _Key.Save),
        Action("save_as", "Save &as…", lambda w: w.files.save_as(), "Ctrl+Shift+S"),
        None,
        Action("figure", "Export a &figure…", lambda w: w.exports.save_figure(), "Ctrl+E"),
        Action("animation", "Export an an&imation…", lambda w: w.exports.save_animation()),
        Action("solution", "Export a &worked solution…", lambda w: w.exports.save_solution()),
        Action("lesson", "Export the &lesson…", lambda w: w.exports.save_lesson()),
        Submenu("&Export results as CSV", lambda w, menu: w.exports.fill_results(menu)),
        None,
        Action("quit", "&Quit", lambda w: w.close(), "Ctrl+Q"),
    ],
    "&Edit": [
        Action("undo", "&Undo", lambda w: w.after_edits(w.document.undo), _Key.Undo),
        Action("redo", "&Redo", lambda w: w.after_edits(w.document.redo), _Key.Redo),
        None,
        Action("copy", "&Copy the main plot", lambda w: w.exports.copy_plot(), "Ctrl+C", True),
        Action("latex", "Copy the &LaTeX", lambda w: w.tab.working.copy_latex(), "Ctrl+L"),
        Action("paste", "&Paste cells as a table…", lambda w: w.tables.paste(), "Ctrl+V", True),
    ],
    "&Data": [
        Action("data_panel", "Show or hide the &table", lambda w: w.switch_data(), "Ctrl+T"),
        Action("derive", "&Derive a column…", lambda w: w.with_data(lambda p: p.derive())),
        Action(
            "disable_where",
            "Disable rows by a co&ndition…",
            lambda w: w.with_data(lambda p: p.disable_where()),
        ),
        None,
        Submenu("&Samples", lambda w, menu: w.tables.fill_samples(menu)),
        Action("generate", "&Generate a table…", lambda w: w.tables.generate(), "Ctrl+G"),
        Submenu("&Remove a table", lambda w, menu: w.tables.fill_own(menu)),
        None,
        Action("save_table", "Save the table as &CSV…", lambda w: w.exports.save_table()),
        Action("apply", "&Apply the model to another file…", lambda w: w.exports.apply_model()),
        Action("test", "T&est the model on a labelled file…", lambda w: w.tables.choose_second()),
    ],
    "&Run": [
        Action("forward", "Step &forward", lambda w: w.tab.playback.forward(), "Right", True),
        Action("back", "Step &back", lambda w: w.tab.playback.back(), "Left", True),
        Action("play", "&Play or pause", lambda w: w.tab.playback.toggle(), "Space", True),
        Action("finish", "Run to the &end", lambda w: w.tab.playback.finish(), "End", True),
        Action("reset", "&Reset", lambda w: w.tab.playback.reset(), "Home", True),
        None,
        Action("cancel", "&Cancel work, or stop presenting", lambda w: w.escape(), "Esc", True),
    ],
    "&View": [
        Action("next_tab", "&Next tab", lambda w: w.tabs.cycle(1), f"{_CONTROL}+Tab; Ctrl+PgDown"),
        Action(
            "last_tab",
            "Pre&vious tab",
            lambda w: w.tabs.cycle(-1),
            f"{_CONTROL}+Shift+Tab; Ctrl+PgUp",
        ),
        None,
        Action("present", "&Present", lambda w: w.presenting.switch(), "F5; Shift+F5; F11"),
        Action(
            "answers",
            "&Hide or reveal the answers",
            lambda w: w.lesson.switch_answers(),
            "H; B; .",
            True,
        ),
        Action(
            "controls",
            "Hide or show the &controls",
            lambda w: w.presenting.switch_controls(),
            "C",
            True,
        ),
        Action(
            "working",
            "Hide or show the &working",
            lambda w: w.presenting.switch_working(),
            "W",
            True,
        ),
        None,
        Action("larger", "&Larger text", lambda w: w.presenting.zoom_by(1), "Ctrl++; Ctrl+="),
        Action("smaller", "S&maller text", lambda w: w.presenting.zoom_by(-1), "Ctrl+-"),
        Action("normal", "N&ormal text", lambda w: w.presenting.set_zoom(1), "Ctrl+0"),
        None,
        Action("theme", "Switch light and &dark", lambda w: w.presenting.switch_theme(), "Ctrl+D"),
        Action("system", "Use the &system's light or dark", lambda w: w.presenting.use_theme("")),
    ],
    "&Lessons": [
        Action("lecture", "Open the &lecture", lambda w: w.lessons.open_lecture()),
        None,
        Action("next_scene", "&Next scene", lambda w: w.lesson.next(), "PgDown", True),
        Action("last_scene", "&Previous scene", lambda w: w.lesson.previous(), "PgUp", True),
        Action("put_back", "Put the scene &back", lambda w: w.lesson.restore(), "Ctrl+R"),
        None,
        Action(
            "add_scene", "&Add this view as a scene…", lambda w: w.lessons.add_scene(), "Ctrl+K"
        ),
        Action("edit_lesson", "&Edit the lesson…", lambda w: w.lessons.edit()),
        None,
        Action("practise", "P&ractise this topic…", lambda w: w.practise(), "Ctrl+Shift+P"),
        Action("homework", "Set &homework…", lambda w: w.exports.save_homework()),
    ],
    "&Help": [
        Action(
            "help", "This &topic", lambda w: help.show_topic(w.tabs.window(), w.tabs.name), "F1"
        ),
        Action("glossary", "&Glossary", lambda w: help.show_glossary(w.tabs.window(), w.tabs.name)),
        Action(
            "shortcuts",
            "&Shortcuts",
            lambda w: help.show_shortcuts(w.tabs.window(), shortcuts()),
            "Ctrl+/",
        ),
        None,
        Submenu("On this &computer", _fill_desktop),
        Action("about", "&About bayesgui", _about),
    ],
}


def shortcuts() -> dict[str, dict[str, str]]:
    return {
        title.replace("&", ""): {
            entry.sequences()[0].toString(_NATIVE): entry.text.replace("&", "").rstrip("…")
            for entry in entries
            if isinstance(entry, Action) and entry.sequences()
        }
        for title, entries in MENUS.items()
    }


def install(window: QMainWindow, parts: Parts) -> tuple[dict[str, QAction], dict[str, QAction]]:
    """Build the menus. Returns the actions by name, and those that yield by their key."""
    named, yielding = {}, dict[str, QAction]()
    for title, entries in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                inner = menu.addMenu(entry.text)
                inner.setToolTipsVisible(True)
                inner.aboutToShow.connect(partial(_refill, parts, inner, entry))
            else:
                named[entry.name] = action = menu.addAction(entry.text, partial(_run, parts, entry))
                window.addAction(action)  # so that its shortcut works while the menu bar is hidden
                keys = entry.sequences()
                if entry.yields:
                    action.setText(f"{entry.text}\t{keys[0].toString(_NATIVE)}")
                    yielding |= {key.toString(): action for key in keys}
                else:
                    action.setShortcuts(keys)
    return named, yielding


def _run(parts: Parts, entry: Action) -> None:
    commit_typing(parts.tabs.window())
    entry.run(parts)


def _refill(parts: Parts, menu: QMenu, entry: Submenu) -> None:
    for inner in menu.findChildren(QMenu):
        inner.deleteLater()
    menu.clear()
    entry.fill(parts, menu)
    if menu.isEmpty():
        menu.addAction("None").setEnabled(False)
