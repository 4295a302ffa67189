"""Starting Qt, with a sentence where it would otherwise abort."""

import ctypes
import os
import sys
from pathlib import Path

from bayesgui.errors import InputError


def start_qt(offscreen: bool = False) -> None:
    """Create the QApplication, unless there is one. With `offscreen` it needs no display."""
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler

        from bayesgui.shell.qt_application import Application
    except ModuleNotFoundError:
        raise
    except ImportError as error:
        raise InputError(_missing(error)) from error
    if Application.instance():
        return
    chosen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not offscreen and not chosen:
        raise InputError(
            "There is no display to open the window on; the commands in bayesgui --help need none."
        )

    def on_message(kind: QtMsgType, _: object, __: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            if sys.stderr:
                print(_why_no_window(), file=sys.stderr, flush=True)
            elif not offscreen:
                tell_without_console(_why_no_window())
            os._exit(2)

    qInstallMessageHandler(on_message)
    Application(["bayesgui", *_qt_arguments(offscreen)])
    qInstallMessageHandler(None)


def tell_without_console(sentence: str) -> None:
    """Show the sentence in Windows' own message box, which works even if Qt does not."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, sentence, "bayesgui", 0)


def _qt_arguments(offscreen: bool) -> list[str]:
    if offscreen:
        # Qt's offscreen platform has no fonts on Windows, whose own needs no window either.
        native = "windows:dpiawareness=0" if sys.platform == "win32" else "offscreen"
        return ["-platform", native]
    # macOS asks for each file on the command line to be opened, the script too, unless Qt has it.
    return [*filter(os.path.exists, sys.argv)] if sys.platform == "darwin" else []


def _why_no_window() -> str:
    from PySide6.QtCore import QLibraryInfo

    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms/libqxcb.so"
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return _missing(error)
    settings = (
        f"{name}={value}"
        for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
        if (value := os.environ.get(name))
    )
    return f"The display could not be opened ({', '.join(settings) or 'none is set'})."


def _missing(error: Exception) -> str:
    if sys.platform != "linux":
        return f"Qt could not be loaded ({str(error).rstrip('.')})."
    library = str(error).partition(":")[0]
    return f"The system library {library} is missing; docs/install.md lists what Qt needs."
