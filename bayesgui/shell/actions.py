"""Every menu item and shortcut, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

if TYPE_CHECKING:
    from bayesgui.shell.window import Window

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    name: str
    text: str
    run: Callable[["Window"], object]
    keys: str | _Key = ""
    # Its key acts only if the focused control has no use for it, as an arrow in a text field.
    yields: bool = False


@dataclass(frozen=True)
class Submenu:
    """Filled afresh each time that it opens."""

    text: str
    fill: Callable[["Window", QMenu], None]


MENUS: dict[str, list[Action | Submenu | None]] = {
    "&File": [
        Action("new", "&New", lambda w: w.files.new(), _Key.New),
        Action("open", "&Open…", lambda w: w.files.choose(), _Key.Open),
        Submenu("Open &recent", lambda w, menu: w.fill_recent(menu)),
        None,
        Action("save", "&Save", lambda w: w.files.save(), _Key.Save),
        Action("save_as", "Save &as…", lambda w: w.files.save_as(), "Ctrl+Shift+S"),
        None,
        Action("export", "Export the main &plot…", lambda w: w.exports.save_plot(), "Ctrl+E"),
        Submenu("&Export", lambda w, menu: w.exports.fill_menu(menu)),
        None,
        Action("quit", "&Quit", lambda w: w.close(), "Ctrl+Q"),
    ],
    "&Edit": [
        Action("undo", "&Undo", lambda w: w.document.history.undo(), _Key.Undo),
        Action("redo", "&Redo", lambda w: w.document.history.redo(), _Key.Redo),
        None,
        Action(
            "copy_plot",
            "&Copy the main plot",
            lambda w: w.exports.copy_plot(),
            "Ctrl+C",
            yields=True,
        ),
        Action(
            "copy_latex",
            "Copy the formula as &LaTeX",
            lambda w: w.tabs.current.working.copy_latex(),
            "Ctrl+L",
        ),
    ],
    "&Data": [
        Action("apply", "&Apply the model to another file…", lambda w: w.exports.apply_model()),
    ],
    "&Run": [
        Action(
            "forward",
            "Step &forward",
            lambda w: w.tabs.current.playback.forward(),
            "Right",
            yields=True,
        ),
        Action("back", "Step &back", lambda w: w.tabs.current.playback.back(), "Left", yields=True),
        Action(
            "play",
            "&Play or pause",
            lambda w: w.tabs.current.playback.toggle(),
            "Space",
            yields=True,
        ),
        Action(
            "finish",
            "Run to the &end",
            lambda w: w.tabs.current.playback.finish(),
            "End",
            yields=True,
        ),
        Action("reset", "&Reset", lambda w: w.tabs.current.playback.reset(), "Home", yields=True),
        None,
        Action("cancel", "&Cancel running work", lambda w: w.runner.cancel(), "Esc", yields=True),
    ],
    "&View": [
        Action("next_tab", "&Next tab", lambda w: w.tabs.cycle(1), _Key.NextChild),
        Action("previous_tab", "&Previous tab", lambda w: w.tabs.cycle(-1), _Key.PreviousChild),
        None,
        Action("theme", "Switch light and &dark", lambda w: w.switch_theme(), "Ctrl+D"),
        Action("system_theme", "Use the &system's light or dark", lambda w: w.use_theme("")),
    ],
    "&Help": [
        Action("about", "&About bayesgui", lambda w: w.show_about()),
    ],
}


def install(window: "Window") -> tuple[dict[str, QAction], dict[str, QAction]]:
    """Build the menus. Returns the actions by name, and those that yield by their key."""
    named, yielding = {}, {}
    for title, entries in MENUS.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                inner = menu.addMenu(entry.text)
                inner.setToolTipsVisible(True)
                inner.aboutToShow.connect(partial(_refill, window, inner, entry))
            else:
                named[entry.name] = action = menu.addAction(entry.text, partial(entry.run, window))
                window.addAction(action)  # so that its shortcut works while the menu bar is hidden
                keys = (
                    QKeySequence.keyBindings(entry.keys)
                    if isinstance(entry.keys, _Key)
                    else [QKeySequence(entry.keys)]
                )
                if entry.yields:
                    action.setText(
                        f"{entry.text}\t{keys[0].toString(QKeySequence.SequenceFormat.NativeText)}"
                    )
                    yielding[keys[0].toString()] = action
                else:
                    action.setShortcuts(keys)
    return named, yielding


def _refill(window: "Window", menu: QMenu, entry: Submenu) -> None:
    menu.clear()
    entry.fill(window, menu)
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)
