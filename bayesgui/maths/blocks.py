"""Work through many rows in cache-sized blocks, on every core, with the same answer on any number.

Rows are dealt into shares by the size of the problem alone, and the shares' results come back in
order, so sums never depend on which thread ran what.
"""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats
from bayesgui.settings import Borrowed

T = TypeVar("T")

BLOCK_VALUES = 1 << 19
_FEWEST_ROWS = 256
_MOST_SHARES = 8
_LINE = 8  # floats in a cache line; vector loads that straddle two are slow
_TINY_VALUES = 1 << 14  # too little for BLAS to start threads of its own
_local = threading.local()


def map_shares(work: Callable[[Iterable[slice]], T], rows: int, width: int) -> list[T]:
    """Call `work` on each share's blocks. `width` is the number of values it makes per row."""
    with ONE_BLAS_THREAD:
        if rows * width > _TINY_VALUES:
            ONE_BLAS_THREAD.need()
        size = max(BLOCK_VALUES // width, _FEWEST_ROWS)
        blocks = math.ceil(rows / size)
        if blocks <= 1:
            return [work([slice(0, rows)])]
        shares = min(1 << (blocks.bit_length() - 1), _MOST_SHARES)
        futures = [
            _pool(os.getpid()).submit(copy_context().run, work, _blocks(start, stop, size))
            for start, stop in _parts(0, rows, shares)
        ]
        return [future.result() for future in futures]


def scratch(name: str, *shape: int) -> Floats:
    """This thread's reusable buffer of that name. Fresh ones would cost a page fault per 4 kB."""
    size = math.prod(shape)
    buffer: Floats | None = _local.__dict__.get(name)
    if buffer is None or len(buffer) < size:
        buffer = np.empty(size + _LINE)
        buffer = _local.__dict__[name] = buffer[-(buffer.ctypes.data // 8) % _LINE :]
    return buffer[:size].reshape(shape)


def _parts(start: int, stop: int, count: int) -> Iterator[tuple[int, int]]:
    starts = [start + (stop - start) * i // count // _LINE * _LINE for i in range(count)]
    return pairwise([*starts, stop])


def _blocks(start: int, stop: int, size: int) -> Iterator[slice]:
    for first, last in _parts(start, stop, math.ceil((stop - start) / size)):
        progress.check()
        yield slice(first, last)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Return this process's pool. A forked child has none of its parent's threads."""
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_SHARES), "bayesgui-blocks")


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


# Around a whole piece of work, this spares each pass the change and makes all its sums the same
# on any number of cores.
ONE_BLAS_THREAD = Borrowed(lambda: _blas().limit(limits=1).restore_original_limits, lazy=True)
