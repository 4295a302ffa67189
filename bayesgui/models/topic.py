"""One topic's window on the document: edits go in, results come out."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, cast

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from bayesgui import catalogue
from bayesgui.arrays import Ints
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.models.document import DocumentModel
from bayesgui.models.runner import STOPPED, Runner
from bayesgui.protocol.topic import NO_TABLE, Mode, R, Result, S, Spec, Topic, checked

BEHIND = "The plots have not caught up with your last change, so that was not done."


class TopicModel(QObject, Generic[S]):
    spec_changed = Signal()  # at once: for controls
    solved = Signal()  # `result` or `problem` is new: for plots
    refused = Signal(str)  # an edit was not made, and why
    selection_changed = Signal()

    def __init__(self, name: str, document: DocumentModel, runner: Runner) -> None:
        super().__init__()
        self.name = name
        self.topic: Topic[S] = catalogue.topic(name)
        self.result: Result[S] | None = None
        self.solved_table = NO_TABLE  # the one behind `result`, which lags while work runs
        self.problem = ""  # why there is no result
        self._document, self._runner = document, runner
        self._active = False
        self._asked: tuple[S, Table] | None = None
        self._answered: tuple[S, Table] | None = None
        self._queued: deque[tuple[Callable[[], None], Callable[[], None]]] = deque()
        self._task_lane = (self, "task")
        document.changed.connect(self._refresh)
        document.selection_changed.connect(self.selection_changed)

    @property
    def spec(self) -> S:
        spec: Any = self._document.state.spec(self.name)
        return spec  # type: ignore[no-any-return]

    @property
    def table(self) -> Table:
        return self._document.state.table(self.spec.table)

    @property
    def table_in_use(self) -> Table:
        return self.table if self.topic.needs(self.spec) else NO_TABLE

    @property
    def busy(self) -> bool:
        return self._runner.busy(self) or self._runner.busy(self._task_lane)

    @property
    def up_to_date(self) -> bool:
        """Whether `result`, or `problem`, is that of the present spec and table."""
        return self._answered == (self.spec, self.table)

    @property
    def gesture(self) -> str:
        """The text of the drag that is going on, if any."""
        return self._document.history.gesture

    @property
    def selection(self) -> Ints:
        return self._document.selection(self.spec.table)

    def shown(self, *modes: Mode[S, R]) -> R | None:
        """Return the result on show if it is of one of these modes, for a control to read."""
        result = self.result
        return cast(R, result) if result and any(m.active(result.spec) for m in modes) else None

    def current(self, *modes: Mode[S, R]) -> R:
        """Return it for an edit to build on. One that lags would undo newer edits."""
        result = self.shown(*modes)
        if result is None or not self.up_to_date:
            raise InputError(self.problem or BEHIND)
        return result

    def when_up_to_date(self, edit: Callable[[], None]) -> None:
        """Make an edit that builds on the result once that has landed. Saving waits for it."""
        self._queued.append((edit, self._runner.promise("edit")))
        self._make_queued()

    def own_tables(self) -> dict[str, Table]:
        return self._document.state.own_tables()

    def spec_of(self, topic: str) -> Spec:
        """Another tab's choices, to copy from."""
        return self._document.state.spec(topic)

    def set_active(self, active: bool) -> None:
        """Only the topic on show is solved."""
        self._active = active
        self._refresh()

    def edit(self, text: str, edit: Callable[[S], S], merge: bool = False) -> None:
        """Apply `edit` to the spec as the undoable step `text`; `merge` for a drag's pieces."""
        try:
            spec = checked(edit(self.spec))
        except InputError as error:
            self.refused.emit(str(error))
            return
        if spec != self.spec:
            self._document.commit(text, self._document.state.with_spec(self.name, spec), merge)

    def change(self, text: str, merge: bool = False, **fields: Any) -> None:
        self.edit(text, lambda spec: replace(spec, **fields), merge)

    def edit_table(self, text: str, edit: Callable[[Table], Table], merge: bool = False) -> None:
        try:
            table = edit(self.table)
        except InputError as error:
            self.refused.emit(str(error))
            return
        if table is not self.table:
            document = self._document
            document.commit(text, document.state.with_edit(self.name, table, document.seen), merge)

    def end_gesture(self) -> None:
        self._document.end_gesture()

    def undo(self) -> None:
        self._document.undo()

    def choose_table(self, key: str) -> None:
        if key != self.spec.table:
            self._document.commit("Choose table", self._document.state.showing(self.name, key))

    def select(self, rows: Ints) -> None:
        self._document.select(self.spec.table, rows[rows < self.table.rows])

    def run(self, text: str, task: Callable[[S, Table], S], repeat: bool = False) -> None:
        """Work out a new spec in the background. Any edit in the meantime calls it off.

        With `repeat`, the task runs again on each answer until it changes nothing, so results
        show as they arrive. Together they are one undo step.
        """

        def start(patient: bool) -> None:
            work = partial(task, self.spec, self.table)
            self._runner.submit(self._task_lane, text, work, landed, failed, patient, "solve")

        def landed(found: S) -> None:
            before = self.spec
            self.edit(text, lambda _: found, merge=repeat)
            if repeat and self.spec != before:
                start(patient=False)

        def failed(sentence: str) -> None:
            if sentence != STOPPED:
                self.refused.emit(sentence)

        self.end_gesture()
        start(patient=True)

    def run_on_table(
        self, text: str, edit: Callable[[Table], Table], refused: Callable[[str], None]
    ) -> None:
        """`edit_table` in the background. It is refused if the table changes in the meantime."""
        table, document, name = self.table, self._document, self.name

        def done(edited: Table) -> None:  # by when this model may have been closed
            if edited is table:
                return
            if document.state.table(document.state.spec(name).table) is table:
                document.commit(text, document.state.with_edit(name, edited, document.seen))
            else:
                refused(f"“{text}” was not done, because the table changed meanwhile.")

        self._runner.submit(object(), text, lambda: edit(table), done, refused, kind="edit")

    def close(self) -> None:
        self._active, self._asked, self._answered = False, None, None
        self.result, self.solved_table = None, NO_TABLE
        for lane in (self, self._task_lane):
            self._runner.drop(lane)
        while self._queued:
            self._queued.popleft()[1]()

    def retry(self) -> None:
        self._asked = None
        self._refresh()

    def _refresh(self) -> None:
        if not self._active and self._asked is None:
            return
        spec, table = self.spec, self.table
        if (spec, table) != self._asked:
            self._runner.drop(self._task_lane)
        if not self._active and not self._queued:
            return
        before, self._asked = self._asked, (spec, table)
        self.spec_changed.emit()
        if before != self._asked:
            if before and before[0].table != spec.table:
                self._runner.drop(self)
            work = partial(self.topic.solve, spec, table)
            show, fail = partial(self._show, spec, table), partial(self._fail, spec, table)
            self._runner.submit(self, "Working", work, show, fail, kind="solve")

    def _show(self, spec: S, table: Table, result: Result[S]) -> None:
        self._answered, self._document.seen[self.name] = (spec, table), result
        self.result, self.solved_table, self.problem = result, table, ""
        self.solved.emit()
        self._make_queued()

    def _fail(self, spec: S, table: Table, sentence: str) -> None:
        self._answered, self.result, self.problem = (spec, table), None, sentence
        self.solved.emit()
        self._make_queued()

    def _make_queued(self) -> None:
        while self._queued and self.up_to_date:
            edit, made = self._queued.popleft()
            try:
                edit()
            finally:
                made()


AnyModel = TopicModel[Any]
