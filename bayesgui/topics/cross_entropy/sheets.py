"""A fit as tables to export, and applied to other rows."""

from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import edits
from bayesgui.data.table import MISSING, Column, Table, categories, coded, numbers
from bayesgui.errors import InputError
from bayesgui.maths.cross_entropy import costs
from bayesgui.protocol.topic import Result
from bayesgui.topics import inputs
from bayesgui.topics.cross_entropy import fit
from bayesgui.topics.cross_entropy.descent import NAMES, DescentResult
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

AnyResult = Result[CrossEntropySpec]


def has_fit(result: AnyResult) -> bool:
    return isinstance(result, fit.ModelResult) and not result.model.fit.separation


def coefficients(result: AnyResult, table: Table) -> Table:
    model = _model(result)
    names = categories("term", ["constant", *(each.name for each in model.inputs)])
    values = numbers("coefficient", model.data.coefficients(model.fit.weights))
    return Table(f"{table.name} coefficients", (names, values))


def predictions(result: AnyResult, table: Table) -> Table:
    """The table, with each fitted row's probability under the fit, and its cost."""
    model, unit = _model(result), result.spec.unit
    margins, (log_odds, each) = (
        model.fit.weights @ model.data.matrix,
        np.full((2, table.rows), np.nan),
    )
    log_odds[model.labelled.rows] = margins * model.data.signs
    each[model.labelled.rows] = costs.cost(margins) * result.spec.per_nat
    columns = [*_predicted(model, log_odds), numbers(f"cost in {unit}", each)]
    return edits.beside(table, f"{table.name} predictions", columns)


def paths(result: AnyResult, table: Table) -> Table:
    assert isinstance(result, DescentResult)
    columns = [numbers("step", np.arange(result.step + 1))]
    for path in result.paths:
        name = NAMES[path.method]
        columns += [
            numbers(f"{name}: log-odds at the mean", path.weights[:, 0]),
            numbers(f"{name}: slope per standard deviation", path.weights[:, 1]),
            numbers(f"{name}: cross entropy in {result.spec.unit}", path.losses),
        ]
    return Table(f"{table.name} descent", tuple(columns))


def apply(result: AnyResult, other: Table) -> Table:
    """Columns and categories match by name. A row with a value that the fit lacks gets nothing."""
    model, named = _model(result), {column.name: column for column in other.columns}
    weights = model.fit.weights
    log_odds = np.full(other.rows, weights[0])
    for each, slope, centre in zip(model.inputs, weights[1:], model.data.centre, strict=True):
        column = named.get(each.column.name)
        if column is None or (each.level is None and column.kind != "number"):
            kind = "numbers" if each.level is None else "categories"
            raise InputError(
                f"{words.quoted(other.name)} has no column of {kind} called "
                f"{words.quoted(each.column.name)}."
            )
        log_odds += slope * (_values(model, each, column) - centre)
    notices = inputs.row_notices(np.isnan(log_odds), "a missing or unseen value")
    table = edits.beside(other, f"{other.name} predictions", _predicted(model, log_odds))
    return replace(table, notes=tuple(notice.text for notice in notices))


def _values(model: fit.Model, each: fit.Input, column: Column) -> Floats:
    if each.level is None:
        return column.values
    codes, column = np.unique(each.column.values[model.labelled.rows]), column.as_category
    known = {each.column.levels[code] for code in codes}
    coding = [float(v == each.level) if v in known else np.nan for v in column.levels]
    values: Floats = np.array([*coding, np.nan])[column.values]
    return values


def _predicted(model: fit.Model, log_odds: Floats) -> list[Column]:
    seen = model.labelled
    codes = np.where(
        np.isnan(log_odds), MISSING, np.where(np.abs(log_odds) < 1e-9, 2, log_odds > 0)
    )
    return [
        numbers(f"P({seen.positive})", costs.sigmoid(log_odds)),
        coded(f"predicted {seen.label.name}", codes, [*seen.names, "a tie"]),
    ]


def _model(result: AnyResult) -> fit.Model:
    if not isinstance(result, fit.ModelResult):
        raise InputError("A constant guess uses no inputs. Choose a mode that fits some.")
    if result.model.fit.separation:
        raise InputError("There is no finite ML fit to apply. Use the MAP fit.")
    return result.model
