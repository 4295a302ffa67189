"""Settings of the whole process that we need for a while, and then put back."""

import os
import threading
from collections.abc import Callable

Restore = Callable[[], object]


class Borrowed:
    """A context in which a setting is ours. Any threads may be in it; the last one out restores.

    `change` makes the setting and returns what undoes it. If `lazy`, it waits for `need`.
    """

    def __init__(self, change: Callable[[], Restore], lazy: bool = False) -> None:
        self._change, self._lazy = change, lazy
        self._restore: Restore | None = None
        self._lock, self._users = threading.Lock(), 0
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget_users)

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
        if not self._lazy:
            self.need()

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users <= 0 and self._restore:
                self._restore()
                self._users, self._restore = 0, None

    def need(self) -> None:
        with self._lock:
            self._restore = self._restore or self._change()

    def _forget_users(self) -> None:
        self._lock, self._users = threading.Lock(), 0
