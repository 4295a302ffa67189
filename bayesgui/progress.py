"""Progress and cancellation for slow work, without threading a callback through every call.

Slow code calls `report` or `check` now and then. Outside `watched` both do nothing.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(BaseException):
    """Unwinds work whose answer is no longer wanted. Libraries' `except Exception` lets it by."""


class Watch:
    """What one piece of work has reported, and when it must give up."""

    def __init__(self) -> None:
        self.text = ""
        self.fraction: float | None = None
        self.deadline = math.inf

    def cancel(self) -> None:
        self.deadline = -math.inf

    def update(self, text: str, fraction: float | None) -> None:
        self.text, self.fraction = text, fraction


_current: ContextVar[Watch | None] = ContextVar("watch", default=None)
_quiet = ContextVar("quiet", default=False)


@contextmanager
def watched(watch: Watch) -> Iterator[None]:
    token = _current.set(watch)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def quietly() -> Iterator[None]:
    """Keep to the last report while many small pieces of work, which report too, are done."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def check() -> None:
    """Raise `Cancelled` if the current work has been called off."""
    watch = _current.get()
    if watch is not None and time.monotonic() > watch.deadline:
        raise Cancelled


def report(text: str, fraction: float | None = None) -> None:
    """Say what is being done and, if known, how much of it is done."""
    watch = _current.get()
    if watch is not None and not _quiet.get():
        watch.update(text, fraction)
    check()
