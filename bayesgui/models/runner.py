"""The one place where slow work leaves the GUI thread and its answer comes back.

Work runs in lanes. A lane does one job at a time, and a new job displaces any that is waiting.
The running one gets a moment to finish, so that a drag over slow data still paints now and then.
"""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, Literal, TypeVar

from msgspec import Struct, field
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from bayesgui import progress
from bayesgui.errors import InputError

T = TypeVar("T")

_GRACE = 0.25  # seconds from its start that a displaced job may still run
_PATIENCE = 0.03  # seconds to wait for an answer rather than paint without it

STOPPED = "Stopped before it finished."

# What a job is for, so that whatever depends on its outcome can wait for it.
Kind = Literal["view", "solve", "edit", "import", "save", "export"]


class _Job(Struct, eq=False):
    lane: Hashable
    kind: Kind
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[str], None]
    watch: progress.Watch = field(default_factory=progress.Watch)
    started: float = 0.0
    future: Future[Any] | None = None
    unwanted: bool = False


class Runner(QObject):
    busy_changed = Signal()
    crashed = Signal(object)  # an exception that is our fault
    _finished = Signal(object)
    _wanted = Signal(object)

    def __init__(self, synchronous: bool = False, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.synchronous = synchronous
        self._executor = ThreadPoolExecutor(4, "bayesgui-runner")
        self._running: dict[Hashable, _Job] = {}
        self._waiting: dict[Hashable, _Job] = {}
        self._landing: list[_Job] = []  # whose callback has not returned; it may hold a dialog open
        self._promised: list[Kind] = []
        self._waiters: list[tuple[tuple[Kind, ...], Callable[[], object]]] = []
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._wanted.connect(self._serve, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        lane: Hashable,
        title: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[str], None],
        patient: bool = True,
        kind: Kind = "view",
    ) -> None:
        """Run `work`, then call `done`, or `failed` with a sentence, on the GUI thread.

        If `patient`, for quick work that happens before this returns.
        """
        job = _Job(lane, kind, work, done, failed)
        job.watch.text = title
        if running := self._running.get(lane):
            running.watch.deadline = min(running.watch.deadline, running.started + _GRACE)
            self._waiting[lane] = job
        else:
            self._start(job, patient)

    def pending(self, kinds: tuple[Kind, ...]) -> bool:
        """Say whether work of these kinds has yet to land."""
        jobs = (*self._running.values(), *self._waiting.values(), *self._landing)
        return any(kind in kinds for kind in (*(job.kind for job in jobs), *self._promised))

    def after(self, kinds: tuple[Kind, ...], call: Callable[[], object]) -> None:
        """Make the call as soon as no work of these kinds is pending, which may be now."""
        if self.pending(kinds):
            self._waiters.append((kinds, call))
        else:
            call()

    def promise(self, kind: Kind) -> Callable[[], None]:
        """Count work that cannot start yet as pending, until the function returned is called."""

        def keep() -> None:
            self._promised.remove(kind)
            self._wake()

        self._promised.append(kind)
        return keep

    def on_gui(self, call: Callable[[], T]) -> T:
        """For running work that needs to paint: has the GUI thread make the call, and waits."""
        if self.synchronous:
            return call()
        future: Future[T] = Future()
        self._wanted.emit((call, future))
        try:
            while not wait([future], 0.05).done:
                progress.check()
        finally:
            future.cancel()
        return future.result()

    def later(self, call: Callable[[], object]) -> None:
        """`on_gui` without the wait, for tidying up after work that may have been cancelled."""
        if self.synchronous:
            call()
        else:
            self._wanted.emit((call, Future()))

    def busy(self, lane: Hashable = None) -> bool:
        return bool(self._running) if lane is None else lane in self._running

    def status(self) -> tuple[str, float | None]:
        """What the newest job is doing, and how far it is."""
        watch = next(reversed(self._running.values())).watch if self._running else progress.Watch()
        return watch.text, watch.fraction

    def cancel(self) -> None:
        """The user's Cancel: each lane's newest job fails with `STOPPED`."""
        for job in [*self._running.values(), *self._waiting.values()]:
            job.watch.cancel()

    def drop(self, lane: Hashable) -> None:
        """Call off a lane's work, and tell no one."""
        self._waiting.pop(lane, None)
        if job := self._running.get(lane):
            job.unwanted = True
            job.watch.cancel()

    def close(self) -> None:
        self._waiters.clear()
        for lane in list(self._running):
            self.drop(lane)
        self._executor.shutdown()

    def _start(self, job: _Job, patient: bool) -> None:
        job.started = time.monotonic()
        self._running[job.lane] = job
        work = partial(_watched, job)
        job.future = _settle(Future(), work) if self.synchronous else self._executor.submit(work)
        if self.synchronous or (patient and wait([job.future], _PATIENCE).done):
            self._deliver(job.lane, nested=not self.synchronous)
        else:
            lane = job.lane  # not the job, which holds the future that holds this callback
            job.future.add_done_callback(lambda _: self._finished.emit(lane))
            self.busy_changed.emit()

    def _serve(self, request: tuple[Callable[[], Any], Future[Any]]) -> None:
        def answer() -> None:
            if request[1].set_running_or_notify_cancel():
                _settle(request[1], request[0])

        # Through a timer, or one request upon another would keep input and painting waiting.
        QTimer.singleShot(2, self, answer)

    def _deliver(self, lane: Hashable, nested: bool = False) -> None:
        """Land a job. One that is `nested` in its own submission wakes no waiter until later.

        The submitter may be only the first to hear of a change, with solves still to be asked for.
        """
        job = self._running.pop(lane)
        # A failed future holds a traceback, which holds the job: a cycle, unless they are parted.
        future, job.future = job.future, None
        assert future is not None
        error, successor = future.exception(), self._waiting.pop(lane, None)
        self._landing.append(job)
        try:
            if successor:
                self._start(successor, patient=False)
            if error is None and not job.unwanted:
                job.done(future.result())
            elif error and not job.unwanted and not successor:
                job.failed(_sentence(error))
        finally:
            self._landing.remove(job)
        if error and not isinstance(error, InputError | MemoryError | progress.Cancelled):
            self.crashed.emit(error)
        self.busy_changed.emit()
        if not nested:
            self._wake()
        elif self._waiters:
            QTimer.singleShot(0, self, self._wake)

    def _wake(self) -> None:
        while ready := next((w for w in self._waiters if not self.pending(w[0])), None):
            self._waiters.remove(ready)
            ready[1]()


def _watched(job: _Job) -> Any:
    with progress.watched(job.watch):
        progress.check()
        return job.work()


def _settle(future: Future[T], call: Callable[[], T]) -> Future[T]:
    try:
        future.set_result(call())
    except (Exception, progress.Cancelled) as error:
        future.set_exception(error)
    return future


def _sentence(error: BaseException) -> str:
    if isinstance(error, progress.Cancelled):
        return STOPPED
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try fewer rows or columns."
    if isinstance(error, InputError):
        return str(error)
    return "An unexpected error stopped this. Your work is unchanged."
