"""Apache Parquet, through arro3: the Rust reader of Arrow, at a fifth of pyarrow's size."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading.cells import Heading, RawCells, stored, wanted_rows
from bayesgui.data.reading.conventions import EXACT_DIGITS
from bayesgui.data.reading.damage import refusing
from bayesgui.data.reading.source import Source
from bayesgui.errors import InputError

if TYPE_CHECKING:
    from arro3.core import ChunkedArray, Table

MAGIC = b"PAR1\x15"  # with the first byte of the page or footer that follows

_INDEX = "__index_level_0__"  # where pandas keeps row labels that have no name


def read(source: Source, options: Options, most: int | None) -> RawCells:
    from arro3.core import DataType

    if not source.data.endswith(b"PAR1"):
        raise InputError(f"{source.name} is a Parquet file that is cut short.")
    headings, columns, nested = list[Heading](), list[NDArray[Any]](), []
    with refusing(f"{source.name} could not be read as Parquet: it is damaged or encrypted."):
        table = _table(source, wanted_rows(options, most))
        for name, cells in zip(table.column_names, table.columns, strict=True):
            progress.check()
            if DataType.is_nested(cells.type):
                nested.append(words.quoted(name))
                continue
            kind = "category" if DataType.is_dictionary(cells.type) else None
            headings.append(Heading(name, kind, "ignored" if name == _INDEX else None))
            columns.append(_cells(cells))
    if nested and not columns:
        raise InputError(
            f"Every column of {source.name} holds lists or records, not single values."
        )
    notes = (
        [f"Left out {words.listed(nested)}, whose cells are lists or records."] if nested else []
    )
    return stored(source.title, headings, columns, most, notes)


def _table(source: Source, rows: slice) -> "Table":
    """Unpack a batch at a time, so that the limits stop a file that is small only when packed."""
    from arro3.core import Table
    from arro3.io import read_parquet

    reader, batches, count, size = read_parquet(source.data), [], 0, 0
    schema = reader.schema
    limits.check_shape(0, len(schema))
    for batch in reader:
        progress.check()
        batches.append(batch)
        count, size = count + batch.num_rows, size + batch.nbytes
        limits.check_shape(count, len(schema))
        limits.check_bytes(size, f"Unpacked, {source.name}")
        if rows.stop is not None and count >= rows.stop:
            break
    start, stop, _ = rows.indices(count)
    return Table.from_batches(batches, schema=schema).slice(start, stop - start)


def _cells(cells: "ChunkedArray") -> NDArray[Any]:
    from arro3.core import DataType

    if DataType.is_numeric(cells.type):
        floats = cells.cast(DataType.float64())
        plain = len(floats) and not floats.null_count
        values = np.array(floats.to_numpy() if plain else floats.to_pylist(), float)
        if not (DataType.is_integer(cells.type) and np.any(np.abs(values) >= 10**EXACT_DIGITS)):
            return values
    # As text, a long id keeps its digits, and dates are ISO with their time zones.
    return np.array([text or "" for text in cells.cast(DataType.string()).to_pylist()], object)
