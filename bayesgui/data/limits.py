"""How much the product takes on. Each is checked before the memory is spent."""

from bayesgui.errors import InputError

MOST_BYTES = 1_000_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 100_000_000


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MOST_BYTES:
        raise InputError(f"{what} takes {size / 1e9:,.2f} GB, and the limit is 1 GB.")


def check_shape(rows: int, columns: int) -> None:
    for count, most, unit in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"The table has {count:,} {unit}, and the limit is {most:,}.")
