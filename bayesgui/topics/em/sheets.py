"""An EM result as tables to export."""

import numpy as np

from bayesgui.data import edits
from bayesgui.data.table import Table, distinct_names, numbers
from bayesgui.maths.em.steps import responsibilities
from bayesgui.topics.em.result import EmResult


def memberships(result: EmResult, table: Table) -> Table:
    """The table, with each row's likeliest component and all its responsibilities."""
    fitted = result.fitted
    shares = responsibilities(fitted.data, result.run.mixture)
    named = {"component": shares.argmax(axis=0) + 1}
    named |= {f"P(component {index + 1})": row for index, row in enumerate(shares)}
    columns = []
    for name, values in named.items():
        padded = np.full(table.rows, np.nan)
        padded[fitted.rows] = values
        columns.append(numbers(name, padded))
    return edits.beside(table, f"{table.name} memberships", columns)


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
