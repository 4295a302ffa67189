"""SPSS and Stata files, with their value labels and declared missing values, through ReadStat."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.data import limits
from bayesgui.data.options import Options
from bayesgui.data.reading.cells import Heading, RawCells, Values, from_objects, stored, wanted_rows
from bayesgui.data.reading.damage import refusing
from bayesgui.data.reading.source import Source
from bayesgui.data.table import distinct_names, find_column

SPSS = re.compile(rb"\$FL[23]")
# Before Stata 13, a file opens with its version, its byte order, a 1 and a spare byte.
STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")


def read_spss(source: Source, options: Options, most: int | None) -> RawCells:
    from pyreadstat import read_sav

    return _read(read_sav, "SPSS", source, options, most)


def read_stata(source: Source, options: Options, most: int | None) -> RawCells:
    from pyreadstat import read_dta

    return _read(read_dta, "Stata", source, options, most)


def _read(
    load: Callable[..., Any], program: str, source: Source, options: Options, most: int | None
) -> RawCells:
    def part(**settings: Any) -> Any:
        stream = io.BytesIO(source.data)
        return load(stream, encoding=options.encoding, output_format="dict", **settings)

    with refusing(
        f"{source.name} could not be read as a file of {program}: it is cut short or damaged, or "
        "its text is in another encoding, which you can choose."
    ):
        _, about = part(metadataonly=True, user_missing=True)
        names, count = about.column_names, max(about.number_rows or 0, 0)
        if not all(names):
            raise ValueError("a variable has no name")
        limits.check_shape(count, len(names))
        width = sum(about.variable_storage_width.values())
        limits.check_bytes(count * width, f"Unpacked, {source.name}")
        # A file need not give its rows, so reading stops just past the limits.
        allowed = min(limits.MOST_ROWS, limits.MOST_CELLS // len(names)) + 1
        rows = wanted_rows(options, most)
        data, _ = part(row_limit=min(rows.stop or allowed, allowed))
    as_codes = {find_column(names, c) for c, kind in options.kinds.items() if kind == "number"}
    headings, columns, notes = [], [], list[str]()
    for place, name in enumerate(names):
        ranges = about.missing_ranges.get(name, ())
        labels = {} if place in as_codes else about.variable_value_labels.get(name, {})
        heading, cells = _column(
            name, from_objects(list(data[name][rows]), str), labels, ranges, notes
        )
        headings.append(heading)
        columns.append(cells)
    if about.missing_ranges:
        listed = words.listed(map(words.quoted, about.missing_ranges), 4)
        notes.append(f"The values that the file declares missing in {listed} are taken so.")
    return stored(source.title, headings, columns, most, notes)


def _column(
    name: str,
    cells: NDArray[Any],
    labels: Mapping[Any, str],
    missing: Sequence[Mapping[str, Any]],
    notes: list[str],
) -> tuple[Heading, Values]:
    """Return categories if every value has a label, and else the cells as they are."""
    numeric = cells.dtype == float
    # Labels of missing values are no categories. Stata's are those of the letters .a to .z.
    codes = sorted(
        code
        for code in labels
        if isinstance(code, str) != numeric
        and code == code
        and not any(type(m["lo"]) is type(code) and m["lo"] <= code <= m["hi"] for m in missing)
    )
    if not codes:
        return Heading(name), cells
    places = pd.Index(codes).get_indexer(pd.Index(cells))
    spelled = [words.exact(code) if numeric else code for code in codes]
    if ((places < 0) & (~np.isnan(cells) if numeric else cells != "")).any():
        pairs = (f"{s} is {words.quoted(labels[c])}" for s, c in zip(spelled, codes, strict=True))
        notes.append(
            f"{words.quoted(name)} keeps its codes, since only some have labels: "
            f"{words.listed(pairs, 3)}."
        )
        return Heading(name), cells
    levels = distinct_names(labels[c].strip() or s for s, c in zip(spelled, codes, strict=True))
    return Heading(name, "category", levels=tuple(levels)), np.array([*levels, ""], object)[places]
