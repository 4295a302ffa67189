"""NumPy's .npy files, of one or two dimensions or with named fields. Never unpickled."""

import io
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading.cells import Heading, RawCells, stored, wanted_rows
from bayesgui.data.reading.damage import refusing
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

MAGIC = b"\x93NUMPY"

_LONGEST_HEADER = 1 << 20  # room for the most columns that a table may have


def read(source: Source, options: Options, most: int | None) -> RawCells:
    with refusing(f"{source.name} is cut short or damaged."):
        _check(source)
        array = np.load(io.BytesIO(source.data), max_header_size=_LONGEST_HEADER)
        array, names = array[wanted_rows(options, most)], array.dtype.names
        columns = [array[name] for name in names] if names else list(np.atleast_2d(array.T))
        if any(column.ndim != 1 or column.dtype.kind not in "biufUSM" for column in columns):
            raise InputError(
                f"{source.name} holds {array.dtype} values, which are not numbers or text."
            )
        cells = list(map(_cells, columns))
    headings = [Heading(name) for name in names or [""] * len(columns)]
    return stored(source.title, headings, cells, most)


def _check(source: Source) -> None:
    """Refuse by the header alone, since `np.load` sets aside the memory that it asks for."""
    stream, npy = io.BytesIO(source.data), np.lib.format
    first = npy.read_magic(stream) == (1, 0)
    header = npy.read_array_header_1_0 if first else npy.read_array_header_2_0
    shape, _, dtype = header(stream, max_header_size=_LONGEST_HEADER)
    if dtype.hasobject:
        raise InputError(
            f"{source.name} holds pickled Python objects, which could run code, so it is not "
            "opened. Save it as numbers or as CSV."
        )
    if len(shape) not in (1, 2):
        raise InputError(f"{source.name} has {len(shape)} dimensions; a table has one or two.")
    limits.check_shape(shape[0], math.prod(shape[1:]) * len(dtype.names or [""]))
    if math.prod(shape) * dtype.itemsize > len(source.data):
        raise EOFError


def _cells(column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind in "iuf":
        return column.astype(float)
    if column.dtype.kind == "M":
        return column
    if column.dtype.kind == "S":
        column = np.strings.decode(column, "utf-8", "replace")
    texts = column.astype("<U")
    texts.tobytes().decode("utf-32-le")  # raises for codes that are no characters
    return texts.astype(object)
