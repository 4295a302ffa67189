"""Running the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication


def collect_on_gui_thread(parent: QObject) -> None:
    """Left to itself, the collector may run on a worker and destroy Qt objects there."""

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 10 else 1 if middle > 10 else 0)

    gc.disable()
    timer = QTimer(parent, interval=1000)
    timer.timeout.connect(collect)
    timer.start()


def run_window(path: Path | None) -> None:
    application = QApplication.instance()
    assert application is not None
    collect_on_gui_thread(application)  # before the imports, which it then does not slow
    from bayesgui.shell.window import Window

    window = Window()
    sys.excepthook = lambda _, error, __: window.report_crash(error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    gc.freeze()  # what exists by now lasts, and need not be searched again
    QTimer.singleShot(50, window, window.recovery.offer)
    if path:
        QTimer.singleShot(0, window, lambda: window.files.open(path))
    application.exec()
