"""Between tables and what Python users hold: DataFrames, arrays and lists."""

import re
from collections.abc import Iterable, Sequence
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
    if _is_numeric(data, 2):  # pandas would take longer than a small fit
        limits.check_shape(*data.shape)
        return Table("X", tuple(map(_finite, _numbered(data.shape[1]), data.T)))
    frame, attrs = _frame(data)
    limits.check_shape(*frame.shape)
    titles = frame.columns.tolist()
    named = any(isinstance(title, str) for title in titles)
    names = distinct_names(map(str, titles)) if named else _numbered(len(titles))
    kinds, columns = attrs.get(_KINDS, {}), []
    floats = frame.to_numpy().T if set(frame.dtypes) == {np.dtype(float)} else None
    every: Iterable[Any] = (cells for _, cells in frame.items()) if floats is None else floats
    for name, cells in zip(names, every, strict=True):
        try:
            plain = isinstance(cells, np.ndarray)
            columns.append(
                _finite(name, cells) if plain else column_of(name, cells, kinds.get(name))
            )
        except InputError:
            if needed is None or not named or name in (field.name for field in needed):
                raise
    read = attrs.get(_ROLES, {})
    if not named or needed is not None:
        return Table("X", tuple(columns))
    recipes = {name: derived.Recipe(*r) for name, r in attrs.get(_RECIPES, {}).items()}
    return derived.restored(Table("X", tuple(_with_roles(columns, read))), recipes)


def column_for(table: Table, values: Any, name: str) -> Column:
    """Return the table's column that `values` names, or else make one of them."""
    if isinstance(values, str):
        return table.find(values)
    return vector(values, name, table.rows)


def column_of(name: str, cells: "pd.Series[Any]", kind: str | None = None) -> Column:
    """Make a column by the series' type. Levels keep a categorical's order, or that of the rows."""
    cells = cells.infer_objects() if cells.dtype == object else cells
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
        return _finite(name, cells.to_numpy(float, na_value=np.nan))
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


def vector(values: Any, name: str, rows: int) -> Column:
    """Check that `values` has one for each row, and return them as a column of that name."""
    if _is_numeric(values, 1) and len(values) == rows:
        return _finite(name, values)
    if np.ndim(values) == 2 and np.shape(values)[1] == 1:
        values = values.iloc[:, 0] if isinstance(values, pd.DataFrame) else np.asarray(values)[:, 0]
    if np.ndim(values) != 1 or len(values) != rows:
        raise InputError(f"{name} must have one value for each of the {rows:,} rows of X.")
    return column_of(name, pd.Series(values), "category")


def title_of(values: Any) -> str | None:
    """Return the name of a series, or of a frame's only column."""
    title = getattr(values, "name", None)
    if isinstance(values, pd.DataFrame):
        title = next(iter(values.columns), None)
    return title if isinstance(title, str) else None


def _is_numeric(data: Any, dimensions: int) -> bool:
    plain = type(data) is np.ndarray and data.ndim == dimensions
    return plain and data.dtype.kind in "iuf" and data.size > 0


def _finite(name: str, values: Any) -> Column:
    column = numbers(name, values)
    if np.count_nonzero(np.isinf(column.values)):
        raise InputError(f"{words.quoted(name)} holds infinity; use NaN for a missing value.")
    return column


def _numbered(columns: int) -> list[str]:
    return [f"column {place + 1}" for place in range(columns)]


def _frame(data: Any) -> tuple[pd.DataFrame, dict[Any, Any]]:
    """Return the `attrs` apart, since pandas copies them all for each column that is taken."""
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
    return frame, data.attrs if isinstance(data, pd.DataFrame) else {}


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
