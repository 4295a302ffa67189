"""Reading a fit: against a column of labels, and by the rows that it explains worst."""

from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data import levels
from bayesgui.data.table import MISSING, Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.em.agreement import adjusted_rand
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import assignments, log_densities

_MOST_LEVELS = 100
_MOST_UNLIKELY = 20


@dataclass(frozen=True, eq=False)
class CrossTable:
    column: Column
    levels: tuple[str, ...]  # the commonest, in the column's order
    counts: Ints  # (levels, components) rows, by their likeliest component
    rand: float  # adjusted, over every labelled row
    unlabelled: int
    unlisted: int  # levels


@dataclass(frozen=True, eq=False)
class Unlikely:
    """The least likely rows, worst first."""

    places: Ints  # among the fitted rows
    log_densities: Floats
    components: Ints


def label_columns(dataset: Dataset) -> list[Column]:
    """Return what a fit can be checked against: the label, then the categories left out of it."""
    label = dataset.target or dataset.table.label
    others = [c for c in dataset.table.columns if c.kind == "category" or levels.count(c, 2) == 2]
    found = {column.key: column for column in filter(None, (label, *others))}
    return [c for c in found.values() if c.key not in dataset.keys and c.role != "weight"]


def has_classes(column: Column) -> bool:
    """Say whether a label is one to check a fit against unasked, and not a measurement."""
    return column.kind != "number" or levels.small_whole_numbers(column) is not None


@remembered()
def cross_table(
    dataset: Dataset, data: Observations, mixture: Mixture, column: Column
) -> CrossTable:
    labels, k = column.as_category, len(mixture.all_weights)
    codes = dataset.values(labels)
    known = codes != MISSING
    codes, found = codes[known], assignments(data, mixture)[known]
    sizes = np.bincount(codes, minlength=len(labels.levels))
    present = np.count_nonzero(sizes)
    listed = np.sort(np.argsort(-sizes, kind="stable")[: min(present, _MOST_LEVELS)])
    lines = np.full(len(sizes), len(listed))
    lines[listed] = np.arange(len(listed))
    counts = np.bincount(lines[codes] * k + found, minlength=(len(listed) + 1) * k)
    return CrossTable(
        column,
        tuple(labels.levels[code] for code in listed),
        counts.reshape(-1, k)[:-1],
        adjusted_rand(codes, found),
        len(known) - len(codes),
        int(present) - len(listed),
    )


@remembered()
def unlikely(dataset: Dataset, data: Observations, mixture: Mixture) -> Unlikely:
    logs = log_densities(data, mixture, completed=True)
    most = min(_MOST_UNLIKELY, len(logs))
    if dataset.table.weight:  # a row that counts several times is listed once
        repeats = np.diff(dataset.rows, prepend=-1) == 0
        logs[repeats], most = np.inf, min(most, int(np.count_nonzero(~repeats)))
    places = np.sort(np.argpartition(logs, min(most, len(logs) - 1))[:most])
    places = places[np.argsort(logs[places], kind="stable")]
    return Unlikely(places, logs[places], assignments(data.take(places), mixture))
