"""NumPy's .npy files, of one or two dimensions or with named fields. Never unpickled."""

import io
import math
import tokenize
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading.cells import Heading, RawCells
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

MAGIC = b"\x93NUMPY"


def read(source: Source, options: Options, most: int | None) -> RawCells:
    array = _array(source)
    first, last = options.rows or (1, None)
    array = array[first - 1 : last]
    partial, array = most is not None and len(array) > most, array[:most]
    names = array.dtype.names
    columns = (
        [array[name] for name in names] if names else list(array.T) if array.ndim == 2 else [array]
    )
    if any(column.ndim != 1 or column.dtype.kind not in "biufUSM" for column in columns):
        raise InputError(
            f"{source.name} holds {array.dtype} values, which are not numbers or text."
        )
    headings = [Heading(name) for name in names or [""] * len(columns)]
    return RawCells(source.title, headings, list(map(_cells, columns)), Options(), partial=partial)


def _array(source: Source) -> NDArray[Any]:
    stream, npy = io.BytesIO(source.data), np.lib.format
    try:
        header = (
            npy.read_array_header_1_0
            if npy.read_magic(stream) == (1, 0)
            else npy.read_array_header_2_0
        )
        shape, fortran, dtype = header(stream)
        if dtype.hasobject:
            raise InputError(
                f"{source.name} holds pickled Python objects, which could run code, so it is not "
                "opened. Save it as numbers or as CSV."
            )
        if len(shape) not in (1, 2):
            raise InputError(f"{source.name} has {len(shape)} dimensions; a table has one or two.")
        limits.check_shape(shape[0], math.prod(shape[1:]) * len(dtype.names or [""]))
        flat = np.frombuffer(source.data, dtype, math.prod(shape), stream.tell())
        return flat.reshape(shape, order="F" if fortran else "C")
    except InputError:
        raise
    except (ValueError, TypeError, SyntaxError, OverflowError, tokenize.TokenError) as error:
        raise InputError(f"{source.name} is cut short or damaged.") from error


def _cells(column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind in "iuf":
        return column.astype(float)
    if column.dtype.kind == "S":
        column = np.strings.decode(column, "utf-8", "replace")
    return column.astype(str).astype(object)
