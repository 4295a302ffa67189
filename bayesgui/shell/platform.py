"""Starting Qt, with a sentence where it would otherwise abort."""

import ctypes
import os
import sys
from pathlib import Path

from bayesgui.errors import InputError

_ADVICE = "on Debian or Ubuntu, make run installs what Qt needs."


def start_qt(offscreen: bool = False) -> None:
    """Create the QApplication, unless there is one."""
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ModuleNotFoundError:
        raise
    except ImportError as error:
        raise InputError(_missing(error)) from error
    if QApplication.instance():
        return
    chosen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not offscreen and not chosen:
        raise InputError(
            "There is no display to open the window on; the commands in bayesgui --help need none."
        )

    def on_message(kind: QtMsgType, _: object, __: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            print(_why_no_window(), file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(on_message)
    application = QApplication(["bayesgui", *(["-platform", "offscreen"] if offscreen else [])])
    qInstallMessageHandler(None)
    application.setOrganizationName("bayesgui")
    application.setApplicationName("bayesgui")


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
    return f"The system library {str(error).partition(':')[0]} is missing; {_ADVICE}"
