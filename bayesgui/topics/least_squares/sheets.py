"""A fit as tables to export."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.errors import InputError
from bayesgui.topics.least_squares.curve import CurveResult
from bayesgui.topics.least_squares.points import round_centre
from bayesgui.topics.least_squares.result import FitResult


def coefficients(result: FitResult, table: Table) -> Table:
    named = {
        "power": np.arange(len(result.coefficients), dtype=np.float64),
        "coefficient": result.coefficients,
        f"around x = {round_centre(result.points):.15g}": result.centred,
    }
    if isinstance(result, CurveResult) and result.standard_errors is not None:
        named["standard error"] = result.standard_errors
    columns = (numbers(name, _finite(values)) for name, values in named.items())
    return Table(f"{table.name} coefficients", tuple(columns))


def residuals(result: FitResult, table: Table) -> Table:
    """The table, with the curve's height at every x and each row's distance above it."""
    x, y = (column.values for column in result.points.columns)
    heights = _heights(result, x)
    columns = [numbers("fitted", heights), numbers("residual", y - heights)]
    return edits.beside(table, f"{table.name} residuals", columns)


def predictions(result: FitResult, other: Table) -> Table:
    """`other`, with the curve's height at each value of its column of the same name as x."""
    x, y = result.points.names
    column = other.find(x)
    if column.kind != "number":
        raise InputError(f"{words.quoted(x)} must hold numbers in {words.quoted(other.name)} too.")
    heights = numbers(f"predicted {y}", _heights(result, column.values))
    return replace(edits.beside(other, f"{other.name} predictions", [heights]), notes=())


def _heights(result: FitResult, x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        parts = [result.predict(part) for part in np.array_split(x, len(x) // 20_000 + 1)]
    return np.where(np.isnan(x), np.nan, _finite(np.concatenate(parts)))


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)
