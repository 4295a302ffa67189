"""Running the window."""

import gc
import signal
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from bayesgui.shell.memory import collect_on_gui_thread, share_one_heap
from bayesgui.shell.qt_application import Application

if TYPE_CHECKING:
    from bayesgui.shell.window import Window


def run_window(path: Path | None, derive: Sequence[str] = ()) -> None:
    application = Application.instance()
    assert isinstance(application, Application)
    collect_on_gui_thread(application)  # before the imports, which it then does not slow
    share_one_heap()
    from bayesgui.shell.window import Window

    window = Window()
    sys.excepthook = lambda _, error, __: window.report_crash(error)
    _answer_signals(window)
    application.commitDataRequest.connect(lambda _: window.keep_for_recovery())  # at log-out
    application.file_requested.connect(
        lambda wanted: QTimer.singleShot(0, window, partial(window.files.open, wanted))
    )
    window.show()
    gc.freeze()  # what exists by now lasts, and need not be searched again
    window.tabs.preload()
    QTimer.singleShot(50, window, window.recovery.offer)
    if path:
        QTimer.singleShot(0, window, lambda: window.files.open(path, derive))
    application.exec()


def _answer_signals(window: "Window") -> None:
    """Ctrl-C closes the window. A request to terminate leaves the work to be recovered.

    A handler runs between any two lines, so it only queues the work. The collector's timer gives
    it the chance to run at least once a second.
    """

    def end(number: int) -> None:
        window.runner.close()  # so that no draft is left
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def terminate(number: int, _: object) -> None:
        QTimer.singleShot(0, window, lambda: window.keep_for_recovery(partial(end, number)))

    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), terminate)
