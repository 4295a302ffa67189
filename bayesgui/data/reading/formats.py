"""Which reader suits a file that is not delimited text, told from its contents."""

from collections.abc import Callable

from bayesgui.data.options import Options
from bayesgui.data.reading import labelled, npy, parquet, records, workbook
from bayesgui.data.reading.cells import RawCells
from bayesgui.data.reading.source import Source

Reader = Callable[[Source, Options, int | None], RawCells]  # the last is the most rows wanted


def reader_for(source: Source) -> Reader | None:
    """Return the reader of the source's format, or None for text and for an ordinary zip."""
    data = source.data
    if data.startswith(npy.MAGIC):
        return npy.read
    if workbook.is_workbook(data):
        return workbook.read
    if data.startswith(parquet.MAGIC):
        return parquet.read
    if labelled.SPSS.match(data):
        return labelled.read_spss
    if labelled.STATA.match(data):
        return labelled.read_stata
    return records.read if records.is_json(data) else None
