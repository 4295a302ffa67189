"""Collecting garbage where it is safe to, and handing memory back."""

import ctypes
import gc
import sys

from PySide6.QtCore import QObject, QTimer

from bayesgui import caches

_M_ARENA_MAX = -8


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


def share_one_heap() -> None:
    """Have workers reuse each other's freed arrays, where each would keep a heap of its own."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def release_memory() -> None:
    """Empty the caches, collect, and give what is free back to the system."""
    caches.clear()
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
