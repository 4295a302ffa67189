"""The tables of a mixture's report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data import edits
from bayesgui.data.table import Column, Table, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import measured
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import expected, log_densities, responsibilities
from bayesgui.protocol.report import Listing, Part, tabulated
from bayesgui.topics.em import components
from bayesgui.topics.em.outcomes import Names, subjects
from bayesgui.topics.em.reading import CrossTable, Unlikely

_MOST_COVARIANCE_COLUMNS = 12  # beyond this, only the export has every entry


def estimates(
    columns: Sequence[Column], outcomes: Names, mixture: Mixture, which: str, part: Part
) -> Iterator[Listing]:
    """Yield the parameters for reading, with a column per component and every fitted column."""
    names = [column.name for column in columns]

    def listed(first: str, titles: list[str], cells: Sequence[Sequence[str]] | Floats) -> Table:
        each = zip(components.names(mixture), cells, strict=False)  # noise has no covariance
        return tabulated("components", (first, titles), *each)

    def means() -> Table:
        cells = [
            [words.number(weight), *map(components.with_sigma, columns, means, sigmas)]
            for weight, means, sigmas in zip(
                mixture.weights, mixture.means, mixture.shapes.sigmas(), strict=True
            )
        ]
        if mixture.family.noise:
            cells.append([words.number(mixture.noise), *[""] * len(columns)])
        return listed("parameter", ["weight", *map(words.clipped, names)], cells)

    def covariances() -> Table:
        tilted, d = mixture.family.tilted, len(names)
        one, other = np.triu_indices(d) if tilted else np.diag_indices(d)
        titles = [
            f"variance of {names[i]}" if i == j else f"covariance of {names[i]} and {names[j]}"
            for i, j in zip(one, other, strict=True)
        ]
        entries = mixture.covariances()[:, one, other]
        if mixture.family.shared:
            return tabulated("components", ("entry", titles), ("every component", entries[0]))
        return listed("entry", titles, entries)

    title = f"{which} weights, and means ± standard deviations" if names else f"{which} weights"
    yield Listing(title, means, part)
    if len(values := outcomes.seen("category")):
        digits = dict.fromkeys(components.names(mixture), partial(words.fixed, decimals=4))
        make = partial(profiles, outcomes, mixture, values)
        yield Listing(f"{which} profiles", make, part, formats=digits)
    unchanging = part == "step" and mixture.family.locks.covariances
    if 0 < len(names) <= _MOST_COVARIANCE_COLUMNS and not unchanging:
        yield Listing(f"{which} covariances", covariances, part)


def profiles(names: Names, mixture: Mixture, outcomes: Ints) -> Table:
    """Return each component's probability of some values or words."""
    assert mixture.profiles is not None
    found = [names.of(outcome) for outcome in outcomes.tolist()]
    return tabulated(
        "profiles",
        ("column", [column.name for column, _ in found]),
        ("value", [value for _, value in found]),
        *zip(components.names(mixture), mixture.profiles.probabilities[:, outcomes], strict=False),
    )


def telling_words(names: Names, mixture: Mixture) -> Table:
    spelled = [[names.of(word)[1] for word in each.words] for each in subjects(names, mixture)]
    padded = [[*own, *[""] * (max(map(len, spelled)) - len(own))] for own in spelled]
    return tabulated("telling words", *zip(components.names(mixture), padded, strict=False))


def typical_documents(dataset: Dataset, names: Names, mixture: Mixture) -> Table:
    texts, labels = [c for c in names.columns if c.kind == "text"], components.labels(mixture)
    each = enumerate(subjects(names, mixture))
    found = [(labels[j], int(row)) for j, own in each for row in dataset.rows[own.documents]]
    return tabulated(
        "typical documents",
        ("component", [label for label, _ in found]),
        ("row", [row + 1 for _, row in found]),
        ("text", [words.clipped(" ".join(c.cell(row) for c in texts), 200) for _, row in found]),
    )


def e_step(dataset: Dataset, data: Observations, mixture: Mixture) -> Table:
    """Return every row's responsibilities, and its term of the log-likelihood."""
    return tabulated(
        "responsibilities",
        ("row", dataset.rows + 1),
        *zip(components.names(mixture), responsibilities(data, mixture), strict=True),
        ("log density", log_densities(data, mixture)),
    )


def parameters(dataset: Dataset, mixture: Mixture) -> Table:
    """Return a row per component: its weight, means, and the upper triangle of its covariance.

    Noise has only a weight.
    """
    inputs, means = measured(dataset.inputs), mixture.means
    names = [column.name for column in inputs]
    covariances = mixture.covariances()
    if mixture.family.noise:
        means, covariances = (
            np.concatenate([part, np.nan * part[:1]]) for part in (means, covariances)
        )
    pairs = zip(*np.triu_indices(len(names), 1), strict=True) if mixture.family.tilted else ()
    table = tabulated(
        f"{dataset.table.name} parameters",
        ("class", mixture.names) if mixture.names else ("component", components.numbers(mixture)),
        ("weight", mixture.all_weights),
        *((f"mean of {name}", means[:, i]) for i, name in enumerate(names)),
        *((f"variance of {name}", covariances[:, i, i]) for i, name in enumerate(names)),
        *((f"covariance of {names[i]} and {names[j]}", covariances[:, i, j]) for i, j in pairs),
    )
    columns = list(table.columns)
    for place, column in enumerate(inputs, 2):
        columns[place] = replace(columns[place], dated=column.dated)
    return replace(table, columns=tuple(columns))


def filled(dataset: Dataset, data: Observations, mixture: Mixture) -> Table:
    """Return the table with each missing cell at its expected value, and those cells' sigmas."""
    assert data.gaps is not None
    table, (offsets, sigmas) = dataset.table, expected(data, mixture)
    columns, doubts = dict(table.by_key), []
    for index, (column, gaps) in enumerate(zip(measured(dataset.inputs), data.gaps, strict=True)):
        if gaps.any():
            values, doubt = column.values.copy(), np.full(table.rows, np.nan)
            values[dataset.rows[gaps]] = offsets[index, gaps] + data.centre[index]
            if column.dated and not np.any(column.values % 1 > 0):  # days, with no time
                values = values.round()
            doubt[dataset.rows[gaps]] = sigmas[index, gaps]
            columns[column.key] = column.holding("number", values)
            doubts.append(numbers(f"sd of {column.name}", doubt))
    whole = replace(table, columns=tuple(columns.values()))
    return edits.beside(whole, f"{table.name} filled in", doubts)


def cross_table(found: CrossTable, mixture: Mixture) -> Table:
    each = zip(components.labels(mixture), found.counts.T, strict=True)
    return tabulated("cross-table", ("label", found.levels), *each)


def unlikely(dataset: Dataset, data: Observations, mixture: Mixture, found: Unlikely) -> Table:
    labels = components.labels(mixture)
    return tabulated(
        "least likely rows",
        ("row", dataset.rows[found.places] + 1),
        ("component", [labels[index] for index in found.components]),
        ("log density" if data.gaps is None else "log density if complete", found.log_densities),
    )
