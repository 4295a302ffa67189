"""pandas' C reader, told everything and left to guess nothing, on pieces of the text at once."""

import io
import os
from collections import deque
from collections.abc import Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from bayesgui.data import limits
from bayesgui.data.options import WHITESPACE
from bayesgui.data.reading.body import Body
from bayesgui.data.reading.cells import Values

# "whole" is floats for as long as no cell has a mark, whose meaning nothing has yet shown.
Storage = Literal["floats", "whole", "codes", "strings"]

_DTYPES = {"codes": "category", "strings": object}
_THREADS = min(os.cpu_count() or 1, 4)


def parse(
    body: Body, storage: Sequence[Storage], decimal: str, blanks: Collection[str]
) -> list[Values]:
    """Parse the columns. One that turns out not to suit its storage is parsed again as strings."""
    pieces, rows = list[list[Values]](), 0
    waiting = deque[Future[list[Values]]]()

    def collect(left: int) -> None:
        nonlocal rows
        while len(waiting) > left:
            if piece := waiting.popleft().result():
                pieces.append(piece)
                rows += len(piece[0])
                limits.check_shape(rows, len(storage))

    with ThreadPoolExecutor(_THREADS, "bayesgui-parser") as pool:
        for text in body.pieces():
            waiting.append(pool.submit(_piece, text, body, storage, decimal, blanks))
            collect(_THREADS)
        collect(0)
    settled = [
        kind if all(_as_asked(kind, piece[i]) for piece in pieces) else "strings"
        for i, kind in enumerate(storage)
    ]
    if settled != storage:
        pieces.clear()
        return parse(body, settled, decimal, blanks)
    return list(map(_joined, storage, zip(*pieces, strict=True)))


def _piece(
    text: bytes, body: Body, storage: Sequence[Storage], decimal: str, blanks: Collection[str]
) -> list[Values]:
    """Return the piece's columns, or none if it has no rows."""
    places = range(len(storage))
    settings: dict[str, Any] = {
        "sep": r"\s+" if body.grammar.separator == WHITESPACE else body.grammar.separator,
        "quotechar": body.grammar.quote,
        "skipinitialspace": b" " in text,
        "decimal": decimal,
        "header": 0,
        "names": places,
        "usecols": places,
        "index_col": False,
        "dtype": {i: _DTYPES[kind] for i, kind in enumerate(storage) if kind in _DTYPES},
        "keep_default_na": False,
        "na_values": {i: list(blanks) for i, kind in enumerate(storage) if kind not in _DTYPES},
        "low_memory": False,
    }
    frame = pd.read_csv(io.BytesIO(text), **settings)
    columns = [c.array if c.dtype == "category" else c.to_numpy() for _, c in frame.items()]
    return columns if len(frame) else []


def _as_asked(storage: Storage, cells: Values) -> bool:
    if isinstance(cells, pd.Categorical):  # pandas turns categories such as 007 or TRUE into values
        return cells.categories.inferred_type == "string"
    if storage == "whole" and cells.dtype.kind == "f":
        gaps = np.isnan(cells)  # the only reason for pandas not to give integers
        return bool(gaps.any() and (gaps | (np.trunc(cells) == cells)).all())
    return storage == "strings" or cells.dtype.kind in "if"


def _joined(storage: Storage, parts: Sequence[Any]) -> Values:
    if storage == "codes":
        return union_categoricals(list(parts))
    return np.concatenate(parts, dtype=object if storage == "strings" else float)
