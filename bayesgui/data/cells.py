"""A read-only array whose edits cost memory in proportion to the edit, not to the array."""

import weakref
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesgui.arrays import Ints

T = TypeVar("T")

_NO_ROWS: Ints = np.empty(0, np.intp)
_IN_USE = 2  # revisions of one array that stay written out: the one on show, and the next


class _Written:
    """A revision written out in full, with what has been worked out from it."""

    def __init__(self, array: NDArray[Any]) -> None:
        array.setflags(write=False)
        self.array = array
        self.derived: dict[Hashable, Any] = {}


class Cells:
    """An array, or a revision of one that is kept as its differences from the original.

    A revision is written out when it is read, and only the last few read stay so. The undo
    history can therefore hold any number of them. Any thread may read.
    """

    def __init__(self, array: NDArray[Any]) -> None:
        self._original = _Written(array)
        self._recent: deque[_Written] = deque(maxlen=_IN_USE)
        self._written: Callable[[], _Written | None] = weakref.ref(self._original)
        self._length = len(array)
        self._deleted = _NO_ROWS  # rows of the original, in order
        self._rows, self._values = _NO_ROWS, array[:0]  # cells set or appended, where they now are

    def __len__(self) -> int:
        return self._length

    def __reduce__(self) -> tuple[type["Cells"], tuple[NDArray[Any]]]:
        return Cells, (self.array,)

    @property
    def array(self) -> NDArray[Any]:
        return self._read().array

    def derived(self, name: Hashable, make: Callable[[NDArray[Any]], T]) -> T:
        """Return `make(array)`, remembered for as long as the array stays written out."""
        written = self._read()
        if name not in written.derived:
            written.derived[name] = make(written.array)
        found: T = written.derived[name]
        return found

    def with_values(self, rows: Ints | int, values: ArrayLike) -> "Cells":
        """Set cells. Rows that follow on from the last one are appended."""
        rows = np.atleast_1d(rows)
        kept = ~np.isin(self._rows, rows)
        new = np.full(len(rows), values, self._values.dtype)
        return self._revised(
            max(self._length, int(rows.max(initial=-1)) + 1),
            self._deleted,
            np.concatenate([self._rows[kept], rows]),
            np.concatenate([self._values[kept], new]),
        )

    def appended(self, count: int, values: ArrayLike) -> "Cells":
        return self.with_values(np.arange(self._length, self._length + count), values)

    def without(self, rows: Ints) -> "Cells":
        """Delete `rows`, which are distinct and in order."""
        deleted = self._deleted
        original = rows[rows < len(self._original.array) - len(deleted)]
        original = original + np.searchsorted(deleted - np.arange(len(deleted)), original, "right")
        kept = ~np.isin(self._rows, rows)
        return self._revised(
            self._length - len(rows),
            np.sort(np.concatenate([deleted, original]), kind="stable"),
            self._rows[kept] - np.searchsorted(rows, self._rows[kept]),
            self._values[kept],
        )

    def _revised(self, length: int, deleted: Ints, rows: Ints, values: NDArray[Any]) -> "Cells":
        revision = Cells.__new__(Cells)
        revision._original, revision._recent = self._original, self._recent
        revision._written = lambda: None
        revision._length, revision._deleted = length, deleted
        revision._rows, revision._values = rows, values
        if deleted.nbytes + rows.nbytes + values.nbytes > length * values.itemsize / 2:
            return Cells(revision._write_out())  # the differences would save little
        return revision

    def _read(self) -> _Written:
        written = self._written()
        if written is None:
            written = _Written(self._write_out())
            self._written = weakref.ref(written)
        if written is not self._original and not (self._recent and self._recent[-1] is written):
            self._recent.append(written)
        return written

    def _write_out(self) -> NDArray[Any]:
        kept = self._original.array
        if len(self._deleted):
            kept = np.delete(kept, self._deleted)
        array = np.empty(self._length, kept.dtype)
        array[: len(kept)] = kept
        array[self._rows] = self._values
        return array
