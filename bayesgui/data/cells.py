"""A read-only array whose edits cost memory in proportion to the edit, not to the array."""

import weakref
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import reduce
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


@dataclass(frozen=True, eq=False)
class _Differences:
    """What turns an array of `before` cells into another: deletions, then cells set or appended."""

    before: int
    length: int
    deleted: Ints  # rows of the first array, in order
    rows: Ints  # of the second
    values: NDArray[Any]

    @property
    def nbytes(self) -> int:
        return self.deleted.nbytes + self.rows.nbytes + self.values.nbytes

    def then(self, later: "_Differences") -> "_Differences":
        deleted, rows, values, gone = self.deleted, self.rows, self.values, later.deleted
        if len(gone):
            old = gone[gone < self.before - len(deleted)]
            old = old + np.searchsorted(deleted - np.arange(len(deleted)), old, "right")
            deleted, kept = (
                np.sort(np.concatenate([deleted, old]), kind="stable"),
                ~np.isin(rows, gone),
            )
            rows, values = rows[kept] - np.searchsorted(gone, rows[kept]), values[kept]
        kept = ~np.isin(rows, later.rows)
        rows = np.concatenate([rows[kept], later.rows])
        values = np.concatenate([values[kept], later.values])
        return _Differences(self.before, later.length, deleted, rows, values)

    def applied_to(self, array: NDArray[Any]) -> NDArray[Any]:
        kept = np.delete(array, self.deleted) if len(self.deleted) else array
        array = np.empty(self.length, kept.dtype)
        array[: len(kept)] = kept
        array[self.rows] = self.values
        return array


class Cells:
    """An array, or a revision of one that is kept as its differences from the original.

    A revision is written out when it is read, and only the last few read stay so. The undo
    history can therefore hold any number of them. Any thread may read.
    """

    def __init__(self, array: NDArray[Any]) -> None:
        self._original = _Written(array)
        self._recent: deque[_Written] = deque(maxlen=_IN_USE)
        self._written: Callable[[], _Written | None] = weakref.ref(self._original)
        # Oldest first, each under half the size of the one before. Revisions share all but the
        # last few, so a small edit after a large one stays small.
        self._layers: tuple[_Differences, ...] = ()

    def __len__(self) -> int:
        return self._layers[-1].length if self._layers else len(self._original.array)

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
        rows = np.array(rows, np.intp, ndmin=1)
        new = np.full(len(rows), values, self._original.array.dtype)
        length = max(len(self), int(rows.max(initial=-1)) + 1)
        return self._revised(_Differences(len(self), length, _NO_ROWS, rows, new))

    def appended(self, count: int, values: ArrayLike) -> "Cells":
        return self.with_values(np.arange(len(self), len(self) + count), values)

    def without(self, rows: Ints) -> "Cells":
        """Delete `rows`, which are distinct and in order. Columns may share that array."""
        nothing = self._original.array[:0]
        return self._revised(
            _Differences(len(self), len(self) - len(rows), rows, _NO_ROWS, nothing)
        )

    def _revised(self, top: _Differences) -> "Cells":
        layers = list(self._layers)
        while layers and layers[-1].nbytes <= 2 * top.nbytes:
            top = layers.pop().then(top)
        revision = Cells.__new__(Cells)
        revision._original, revision._recent = self._original, self._recent
        revision._written, revision._layers = lambda: None, (*layers, top)
        if 2 * sum(layer.nbytes for layer in revision._layers) > top.length * top.values.itemsize:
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
        whole = reduce(lambda later, earlier: earlier.then(later), reversed(self._layers))
        return whole.applied_to(self._original.array)


class Computed(Cells):
    """An array that `make` works out when it is read. Only the last few revisions stay so."""

    def __init__(self, length: int, make: Callable[[], NDArray[Any]], after: Cells) -> None:
        super().__init__(np.empty(0))
        self._length, self._make = length, make
        self._recent, self._written = after._recent, lambda: None

    def __len__(self) -> int:
        return self._length

    def with_values(self, rows: Ints | int, values: ArrayLike) -> Cells:
        return Cells(self.array).with_values(rows, values)

    def without(self, rows: Ints) -> Cells:
        return Cells(self.array).without(rows)

    def _write_out(self) -> NDArray[Any]:
        return self._make()
