"""The tables of a mixture's report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import expected, log_densities, responsibilities
from bayesgui.protocol.report import Listing, tabulated
from bayesgui.topics.em.reading import CrossTable, Unlikely
from bayesgui.topics.em.spec import Candidate
from bayesgui.topics.em.stepping import Part

_MOST_COVARIANCE_COLUMNS = 12  # beyond this, only the export has every entry


def components(names: Sequence[str], mixture: Mixture, which: str, part: Part) -> Iterator[Listing]:
    """Yield the parameters for reading, with a column per component and every fitted column."""

    def listed(first: str, titles: list[str], cells: Sequence[Sequence[str]] | Floats) -> Table:
        each = ((f"component {index + 1}", column) for index, column in enumerate(cells))
        return tabulated("components", (first, titles), *each)

    def means() -> Table:
        cells = [
            [words.number(weight), *map(_with_sigma, means, sigmas)]
            for weight, means, sigmas in zip(
                mixture.weights, mixture.means, mixture.shapes.sigmas(), strict=True
            )
        ]
        return listed("parameter", ["weight", *map(words.clipped, names)], cells)

    def covariances() -> Table:
        tilted, d = mixture.family.tilted, len(names)
        one, other = np.triu_indices(d) if tilted else np.diag_indices(d)
        titles = [
            f"variance of {names[i]}" if i == j else f"covariance of {names[i]} and {names[j]}"
            for i, j in zip(one, other, strict=True)
        ]
        return listed("entry", titles, mixture.covariances()[:, one, other])

    yield Listing(f"{which} weights, and means ± standard deviations", means, part)
    unchanging = part == "step" and mixture.family.locks.covariances
    if len(names) <= _MOST_COVARIANCE_COLUMNS and not unchanging:
        yield Listing(f"{which} covariances", covariances, part)


def plotted_components(weights: Floats, means: Floats, sigmas: Floats) -> Table:
    """Return a row per component, from its (k, axes) means and sigmas on the plot's axes."""
    return tabulated(
        "components",
        ("component", np.arange(len(weights)) + 1),
        ("weight", [words.number(weight, 4 if weight > 0.01 else 2) for weight in weights]),
        *(
            (axis, [_with_sigma(mean, sigma, 2) for mean, sigma in zip(*along, strict=True)])
            for axis, *along in zip(("across", "up"), means.T, sigmas.T, strict=False)
        ),
    )


def e_step(dataset: Dataset, data: Observations, mixture: Mixture) -> Table:
    """Return every row's responsibilities, and its term of the log-likelihood."""
    found = enumerate(responsibilities(data, mixture), 1)
    return tabulated(
        "responsibilities",
        ("row", dataset.rows + 1),
        *((f"component {number}", row) for number, row in found),
        ("log density", log_densities(data, mixture)),
    )


def parameters(dataset: Dataset, mixture: Mixture) -> Table:
    """Return a row per component: its weight, means, and the upper triangle of its covariance."""
    names, covariances = [column.name for column in dataset.inputs], mixture.covariances()
    pairs = zip(*np.triu_indices(len(names), 1), strict=True) if mixture.family.tilted else ()
    return tabulated(
        f"{dataset.table.name} parameters",
        ("component", np.arange(len(mixture.weights)) + 1),
        ("weight", mixture.weights),
        *((f"mean of {name}", mixture.means[:, i]) for i, name in enumerate(names)),
        *((f"variance of {name}", covariances[:, i, i]) for i, name in enumerate(names)),
        *((f"covariance of {names[i]} and {names[j]}", covariances[:, i, j]) for i, j in pairs),
    )


def filled(dataset: Dataset, data: Observations, mixture: Mixture) -> Table:
    """Return the table with each missing cell at its expected value, and those cells' sigmas."""
    assert data.gaps is not None
    table, (offsets, sigmas) = dataset.table, expected(data, mixture)
    columns, doubts = dict(table.by_key), []
    for index, (column, gaps) in enumerate(zip(dataset.inputs, data.gaps, strict=True)):
        if gaps.any():
            values, doubt = column.values.copy(), np.full(table.rows, np.nan)
            values[dataset.rows[gaps]] = offsets[index, gaps] + data.centre[index]
            doubt[dataset.rows[gaps]] = sigmas[index, gaps]
            columns[column.key] = column.holding("number", values)
            doubts.append(numbers(f"sd of {column.name}", doubt))
    whole = replace(table, columns=tuple(columns.values()))
    return edits.beside(whole, f"{table.name} filled in", doubts)


def compared(scored: Sequence[Candidate]) -> Listing:
    """Return the BIC of every model that was tried, by k and family."""

    def make() -> Table:
        cells = {(c.k, c.covariance): _marked_bic(c) for c in scored}
        ks, families = (dict.fromkeys(part) for part in zip(*cells, strict=True))
        each = ((name, [cells.get((k, name), "") for k in ks]) for name in families)
        return tabulated("BIC", ("components", [f"k = {k}" for k in ks]), *each)

    name = "BIC of each model"
    if any(c.collapsed for c in scored):
        name += "; * collapsed, so not chosen"
    if not all(c.finished for c in scored):
        name += "; < stopped early, too far behind to win"
    return Listing(name, make)


def cross_table(found: CrossTable) -> Table:
    each = ((str(index + 1), counts) for index, counts in enumerate(found.counts.T))
    return tabulated("cross-table", ("label", found.levels), *each)


def unlikely(dataset: Dataset, data: Observations, found: Unlikely) -> Table:
    return tabulated(
        "least likely rows",
        ("row", dataset.rows[found.places] + 1),
        ("component", found.components + 1),
        ("log density" if data.gaps is None else "log density if complete", found.log_densities),
    )


def _marked_bic(candidate: Candidate) -> str:
    before, after = "" if candidate.finished else "<", "*" if candidate.collapsed else ""
    return f"{before}{words.fixed(candidate.bic or 0, 2)}{after}"


def _with_sigma(mean: float, sigma: float, digits: int = 4) -> str:
    return f"{words.measured(mean, sigma)} ± {words.number(sigma, digits)}"
