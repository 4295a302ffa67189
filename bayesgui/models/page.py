"""A page's window on its topic: the result that it drew, and gestures made on that result."""

from collections.abc import Callable
from typing import Any, Generic

from msgspec.structs import replace

from bayesgui.arrays import Ints
from bayesgui.data.table import Table
from bayesgui.models.topic import BEHIND, TopicModel
from bayesgui.protocol.topic import R, S


class PageModel(Generic[S, R]):
    """A gesture means what the user saw, so it is refused while the page lags behind other edits.

    The pieces of a drag follow one another whether or not their own results have landed. `live`
    is for the controls on a page, which show the spec and not the result.
    """

    result: R  # both are set before the page first draws
    table: Table

    def __init__(self, live: TopicModel[S]) -> None:
        self.live = live
        self._dragging = self._begun = False
        self._grabbed: tuple[S, Table] | None = None  # what the drag began on, if that was current

    def grab(self) -> None:
        """Begin a drag. It holds an index into the result, so it is judged by how it began."""
        self.live.end_gesture()
        self._dragging, self._begun = True, False
        self._grabbed = (self.live.spec, self.live.table) if self._current() else None

    def release(self) -> None:
        self._dragging, self._grabbed = False, None
        self.live.end_gesture()

    def edit(self, text: str, edit: Callable[[S], S], merge: bool = False) -> None:
        if self._admits(text, merge):
            self.live.edit(text, edit, merge)

    def change(self, text: str, merge: bool = False, **fields: Any) -> None:
        self.edit(text, lambda spec: replace(spec, **fields), merge)

    def run(self, text: str, task: Callable[[S, Table], S]) -> None:
        if self._admits(text, False):
            self.live.run(text, task)

    def go_to(self, step: int) -> None:
        self.edit("Step", lambda spec: self.live.topic.go_to(spec, step), True)

    def edit_table(self, text: str, edit: Callable[[Table], Table], merge: bool = False) -> None:
        if self._admits(text, merge):
            self.live.edit_table(text, edit, merge)

    def draw_on_table(self, text: str, edit: Callable[[Table], Table]) -> None:
        """Make a piece of a stroke. It names places and not rows, so only the columns matter."""
        ours, now = ([(c.key, c.kind) for c in t.columns] for t in (self.table, self.live.table))
        unchanged = self.result.spec.table == self.live.spec.table and ours == now
        if unchanged or self._admits(text, True):
            self._begun = True
            self.live.edit_table(text, edit, True)

    def select(self, rows: Ints) -> None:
        if self.table is self.live.table:
            self.live.select(rows)

    def _current(self) -> bool:
        """A run that has only stepped on, as it does during Play, keeps its rows and its parts."""
        live, shown = self.live, self.result.spec
        if live.result is not self.result or live.table is not self.table:
            return False
        return live.up_to_date or live.topic.go_to(shown, live.spec.step) == live.spec

    def _admits(self, text: str, merge: bool) -> bool:
        live = self.live
        fresh = self._grabbed == (live.spec, live.table) if self._dragging else self._current()
        if fresh or (merge and self._begun and live.gesture == text):
            self._begun = True
            return True
        if not live.problem:
            live.refused.emit(BEHIND)
        return False


AnyPageModel = PageModel[Any, Any]
