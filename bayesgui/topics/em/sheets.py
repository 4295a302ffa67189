"""An EM result as tables to export, and its fit applied to another table."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import edits
from bayesgui.data.table import Column, Table, distinct_names, numbers
from bayesgui.errors import InputError
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import expected, log_densities, responsibilities
from bayesgui.topics import inputs
from bayesgui.topics.em.coins import NAMES, CoinsResult
from bayesgui.topics.em.result import EmResult

_FURTHEST = 1e80  # standard deviations; a square beyond this could overflow


def memberships(result: EmResult, table: Table) -> Table:
    """The table, with each row's likeliest component, responsibilities and log density."""
    return _scored(table, result.fitted.rows, result.fitted.data, result.run.mixture)


def _scored(table: Table, rows: Ints, data: Observations, mixture: Mixture) -> Table:
    shares = responsibilities(data, mixture)
    named = {"component": shares.argmax(axis=0) + 1}
    named |= {f"P(component {index + 1})": row for index, row in enumerate(shares)}
    named["log density"] = log_densities(data, mixture)
    if data.gaps is not None:
        named["log density if complete"] = log_densities(data, mixture, completed=True)
    columns = [_padded(name, values, rows, table) for name, values in named.items()]
    return edits.beside(table, f"{table.name} memberships", columns)


def _padded(name: str, values: Floats, rows: Ints, table: Table) -> Column:
    padded = np.full(table.rows, np.nan)
    padded[rows] = values
    return numbers(name, padded)


def applied(result: EmResult, other: Table) -> Table:
    """Memberships for another table's rows, whose columns are matched by name."""
    fitted, named = result.fitted, {column.name: column for column in other.columns}
    found = [named.get(column.name) for column in fitted.columns]
    columns = [column for column in found if column and column.kind == "number"]
    if not columns:
        raise InputError(
            f"{words.quoted(other.name)} has none of the fitted columns as numbers: "
            f"{inputs.names(fitted.columns)}."
        )
    values = np.full((len(found), other.rows), np.nan)
    usable = np.array([column in columns for column in found])
    values[usable] = [column.values for column in columns]
    blank = np.isnan(values).all(axis=0)
    reach = _FURTHEST * fitted.data.spread[:, None]
    far = (np.abs(values - fitted.data.centre[:, None]) > reach).any(axis=0)
    rows = np.flatnonzero(~blank & ~far)
    if not len(rows):
        raise InputError(f"{words.quoted(other.name)} has no row with a value to go by.")
    notices = [
        *inputs.row_notices(blank, "no value in any fitted column"),
        *inputs.row_notices(far, "too extreme to compute with"),
    ]
    notes = [notice.text for notice in notices]
    if absent := [column for column, has in zip(fitted.columns, usable, strict=True) if not has]:
        notes.append(
            f"There are no numbers for {inputs.names(absent, 'or')}, so the other columns decide."
        )
    scored = _scored(other, rows, fitted.data.of(values[:, rows]), result.run.mixture)
    return replace(scored, notes=tuple(notes))


def filled(result: EmResult, table: Table) -> Table:
    """The table with each missing cell at its expected value, beside its standard deviation."""
    fitted, columns, doubts = result.fitted, dict(table.by_key), []
    assert fitted.data.gaps is not None
    offsets, sigmas = expected(fitted.data, result.run.mixture)
    for index, gaps in enumerate(fitted.data.gaps):
        if gaps.any():
            column, rows = fitted.columns[index], fitted.rows[gaps]
            values = column.values.copy()
            values[rows] = offsets[index, gaps] + fitted.data.centre[index]
            columns[column.key] = column.holding("number", values)
            doubts.append(_padded(f"sd of {column.name}", sigmas[index, gaps], rows, table))
    whole = replace(table, columns=tuple(columns.values()))
    return edits.beside(whole, f"{table.name} filled in", doubts)


def coin_shares(result: CoinsResult, _: Table) -> Table:
    """A row per set: its tosses, and what the last E step credited to each coin."""
    named = {"heads": result.counts[:, 0], "tails": result.counts[:, 1]}
    if result.shares is not None and result.credited is not None:
        for name, share, credit in zip(NAMES, result.shares, result.credited, strict=True):
            named[f"P({name})"] = share
            named[f"heads of {name}"], named[f"tails of {name}"] = credit.T
    return Table("Two coins", tuple(numbers(name, values) for name, values in named.items()))


def parameters(result: EmResult, table: Table) -> Table:
    """A row per component: its weight, means, and the upper triangle of its covariance."""
    mixture, names = result.run.mixture, [column.name for column in result.fitted.columns]
    covariances = mixture.covariances()
    named = [
        ("component", np.arange(len(mixture.weights)) + 1),
        ("weight", mixture.weights),
        *((f"mean of {name}", mixture.means[:, i]) for i, name in enumerate(names)),
        *((f"variance of {name}", covariances[:, i, i]) for i, name in enumerate(names)),
    ]
    if mixture.shapes.roots.ndim == 3:
        named += [
            (f"covariance of {names[i]} and {names[j]}", covariances[:, i, j])
            for i, j in zip(*np.triu_indices(len(names), 1), strict=True)
        ]
    titles = distinct_names(name for name, _ in named)
    columns = (numbers(title, values) for title, (_, values) in zip(titles, named, strict=True))
    return Table(f"{table.name} parameters", tuple(columns))
