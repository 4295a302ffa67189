"""A whole run, step by step, for any topic."""

from collections.abc import Iterator
from typing import Any

from bayesgui import progress
from bayesgui.data.table import Table
from bayesgui.protocol.topic import AnyTopic, Result, Spec


class Steps:
    """Every step from the first to the last or, past `most` of them, that many evenly spaced."""

    def __init__(self, topic: AnyTopic, spec: Spec, table: Table, most: int) -> None:
        self._topic, self._table = topic, table
        self._end: Spec = topic.at_end(spec, table)
        last = self._end.step if topic.solve(self._end, table).timeline else 0
        self._steps = sorted({last * i // (most - 1) for i in range(most)})
        self.notes = [f"{most:,} of the {last + 1:,} steps are shown."] if last >= most else []

    def __len__(self) -> int:
        return len(self._steps)

    def results(self, doing: str) -> Iterator[Result[Any]]:
        for done, step in enumerate(self._steps):
            progress.report(doing, done / len(self))
            yield self._topic.solve(self._topic.go_to(self._end, step), self._table)
