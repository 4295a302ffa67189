"""Between tables and what Python users hold: DataFrames, arrays and lists."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesgui import words
from bayesgui.data import dates, derived, limits, roles
from bayesgui.data.reading.meaning import category_or_text
from bayesgui.data.table import Column, Role, Table, coded, dated, distinct_names, numbers
from bayesgui.datasets.schema import Field
from bayesgui.errors import InputError

_ROLES, _KINDS = "bayesgui.roles", "bayesgui.kinds"  # in a frame's attrs, by column name
_RECIPES = "bayesgui.recipes"  # and each derived column's formula and constants
_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal")
_DATES = ("date", "datetime")
_NUMERAL = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")  # but not a code such as 007


def frame_of(table: Table) -> pd.DataFrame:
    """Numbers become floats, categories categoricals, dates datetime64 and text strings.

    Roles and formulas go in `attrs`.
    """
    frame = pd.DataFrame({column.name: _series(column) for column in table.columns})
    frame.attrs[_ROLES] = {c.name: c.role for c in table.columns}
    frame.attrs[_KINDS] = {c.name: c.kind for c in table.columns}
    recipes = {c.name: derived.recipe_of(table, c) for c in table.columns if c.formula}
    frame.attrs[_RECIPES] = {name: (r.formula, r.constants) for name, r in recipes.items()}
    return frame


def was_read(data: Any) -> bool:
    """Say whether it is a frame from `read`, whose columns have the reader's roles."""
    return isinstance(data, pd.DataFrame) and _ROLES in data.attrs


def table_of(data: Any, needed: Sequence[Field] | None = None) -> Table:
    """Columns without names are numbered, as those of a file without a header are.

    A named column that cannot be read is passed over, unless it is `needed`; by default, all are.
    """
    frame = _frame(data)
    limits.check_shape(*frame.shape)
    named = any(isinstance(name, str) for name in frame.columns)
    numbered = (f"column {place + 1}" for place in range(frame.shape[1]))
    kinds, columns = frame.attrs.get(_KINDS, {}), []
    for place, name in enumerate(distinct_names(map(str, frame.columns) if named else numbered)):
        try:
            columns.append(column_of(name, frame.iloc[:, place], kinds.get(name)))
        except InputError:
            if needed is None or not named or name in (field.name for field in needed):
                raise
    read = frame.attrs.get(_ROLES, {})
    if not named or needed is not None:
        return Table("X", tuple(columns))
    recipes = {name: derived.Recipe(*r) for name, r in frame.attrs.get(_RECIPES, {}).items()}
    return derived.restored(Table("X", tuple(_with_roles(columns, read))), recipes)


def column_for(table: Table, values: Any, name: str) -> Column:
    """Return the table's column that `values` names, or else make one of them."""
    if isinstance(values, str):
        return table.find(values)
    return column_of(name, vector(values, name, table.rows), "category")


def column_of(name: str, cells: "pd.Series[Any]", kind: str | None = None) -> Column:
    """Make a column by the series' type. Levels keep a categorical's order, or that of the rows."""
    cells = cells.infer_objects()
    if cells.dtype == object and pd.api.types.infer_dtype(cells) in _NUMBERS:
        cells = cells.map(float, na_action="ignore").astype("Float64")
    if cells.dtype.kind == "M" or (
        cells.dtype == object and pd.api.types.infer_dtype(cells) in _DATES
    ):
        in_utc = pd.DatetimeIndex(pd.to_datetime(cells, utc=True)).tz_localize(None)
        return dated(name, dates.days_of(in_utc.to_numpy()))
    if cells.dtype.kind in "cm":
        raise InputError(f"{words.quoted(name)} holds {cells.dtype} values; convert it to numbers.")
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(float, na_value=np.nan)
        if np.isinf(values).any():
            raise InputError(f"{words.quoted(name)} holds infinity; use NaN for a missing value.")
        return numbers(name, values)
    declared = isinstance(cells.dtype, pd.CategoricalDtype)
    try:
        codes, found = (cells.cat.codes, cells.cat.categories) if declared else pd.factorize(cells)
    except TypeError:
        raise InputError(f"{words.quoted(name)} holds cells that are not single values.") from None
    places, levels = pd.factorize(np.array([text_of(value) for value in found], object))
    column = coded(name, np.append(places, -1)[codes], levels)
    if kind not in ("category", "text"):
        if not declared and column.levels and all(map(_NUMERAL.fullmatch, column.levels)):
            return numbers(name, np.append(np.array(column.levels, float), np.nan)[column.values])
        kind = "category" if declared else category_or_text(column.values, column.levels)
    return replace(column, kind="text") if kind == "text" else column


def text_of(value: object) -> str:
    """Write a class or a category as a file would hold it."""
    number = isinstance(value, float | np.floating)
    return words.exact(float(value)) if number else str(value)  # type: ignore[arg-type]


def vector(values: Any, name: str, rows: int) -> "pd.Series[Any]":
    """Check that `values` has one for each row, and return them as a series."""
    if np.ndim(values) == 2 and np.shape(values)[1] == 1:
        values = values.iloc[:, 0] if isinstance(values, pd.DataFrame) else np.asarray(values)[:, 0]
    if np.ndim(values) != 1 or len(values) != rows:
        raise InputError(f"{name} must have one value for each of the {rows:,} rows of X.")
    return pd.Series(values)


def _frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.Series):
        data = data.to_frame()
    if hasattr(data, "toarray"):
        raise InputError("X is sparse. Pass a dense array, or the texts themselves.")
    try:
        plain = isinstance(data, pd.DataFrame) or _is_rectangular(data)
        frame = pd.DataFrame(data) if plain or isinstance(data, dict) else None
    except (TypeError, ValueError):
        frame = None
    if frame is None or frame.empty:
        raise InputError("X must be a DataFrame or an array, with at least one row and one column.")
    if isinstance(data, pd.DataFrame):
        frame.attrs = data.attrs
    return frame


def _is_rectangular(data: Any) -> bool:
    array = data if isinstance(data, np.ndarray) else np.asarray(data, object)
    return array.ndim == 2 or (array.ndim == 1 and not any(map(np.ndim, array[:1000])))


def _with_roles(columns: Sequence[Column], read: dict[str, Role]) -> list[Column]:
    """The reader's roles stand. In any other frame ids are recognised, and no label is guessed."""
    ids = roles.ids(columns, [column.name for column in columns])
    return [
        replace(column, role=read.get(column.name, "ignored" if is_id else "input"))
        for column, is_id in zip(columns, ids, strict=True)
    ]


def _series(column: Column) -> Any:
    if column.dated:
        return dates.moments_of(column.values, dates.unit_of(column.values)).astype(
            "datetime64[us]"
        )
    if column.kind == "number":
        return column.values.copy()
    cells = pd.Categorical.from_codes(column.values, pd.Index(column.levels, dtype="str"))
    return cells if column.kind == "category" else cells.astype("str")
