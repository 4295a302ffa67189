"""A grid of pairs of columns, laid out in one plane where each cell is a unit square."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import measured
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import expected
from bayesgui.maths.projection import onto_columns
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.topics.em import plot_data

MOST_COLUMNS = 6
_MOST_ROWS = 20_000
MARGIN = 0.03  # between a cell's edge and its frame
_INSET = 0.1  # between a cell's edge and its outermost points
_ANGLES = np.linspace(0, 2 * np.pi, 49)


@dataclass(frozen=True, eq=False)
class Pairs:
    columns: tuple[Column, ...]
    spans: Floats  # (columns, 2) values at the two edges of a cell
    # The keys across and up in each cell, by its lower left corner.
    cells: dict[tuple[int, int], tuple[str, str]]
    rows: int  # drawn in each cell
    x: Floats
    y: Floats
    spots: Spots | None
    colours: Colours
    shapes: Ints | None
    outlines: Floats  # (k, 2, vertices) contours at 2σ, with NaN where they leave a cell


@remembered()
def _sample(data: Observations) -> Observations:
    return data.sample(_MOST_ROWS, np.random.default_rng(0))


def grid(
    dataset: Dataset,
    data: Observations,
    first: tuple[str, ...],
    mixture: Mixture,
    behind: Mixture | None,
) -> Pairs:
    """Lay out the columns `first` and then the others, coloured by the E step of `behind`."""
    inputs = measured(dataset.inputs)
    every = [column.key for column in inputs]
    keys = list(dict.fromkeys([*first, *every]))[:MOST_COLUMNS]
    chosen, data = sorted(map(every.index, keys)), _sample(data)
    basis, known = onto_columns(data.columns, chosen).basis, data.matrix[chosen]
    low, unit = known.min(axis=1), np.ptp(known, axis=1) / (1 - 2 * _INSET)
    unit = np.where(unit > 0, unit, data.spread[chosen])
    values = known if behind is None else expected(data, behind, basis)[0]
    points = ((values.T - low) / unit + _INSET).clip(MARGIN, 1 - MARGIN).T
    means = ((mixture.means - data.centre)[:, chosen] - low) / unit + _INSET
    covariances = mixture.shapes.projected(basis / unit[:, None])

    cells, clouds, outlines = {}, [], []
    for across, up in combinations(range(len(chosen)), 2):
        pair, corner = [across, up], (across, len(chosen) - 1 - up)
        cells[corner] = every[chosen[across]], every[chosen[up]]
        clouds.append(points[pair] + np.array(corner)[:, None])
        outline = _contours(means[:, pair], covariances[:, pair][:, :, pair])
        outlines.append(outline + np.array(corner)[:, None])
    colouring, (x, y) = (
        plot_data.colouring(data, behind, None, "responsibilities"),
        np.hstack(clouds),
    )
    return Pairs(
        tuple(inputs[index] for index in chosen),
        (data.centre[chosen] + low)[:, None] + unit[:, None] * np.array([-_INSET, 1 - _INSET]),
        cells,
        data.rows,
        x,
        y,
        shared_spots(x, y),
        np.tile(colouring.colours, len(cells)),
        None if colouring.labels is None else np.tile(colouring.labels, len(cells)),
        np.concatenate(outlines, axis=2),
    )


def _contours(means: Floats, covariances: Floats) -> Floats:
    variances, axes = np.linalg.eigh(covariances)
    factors = axes * np.sqrt(variances.clip(0))[:, None]
    lines = means[:, :, None] + 2 * factors @ np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
    inside = (np.abs(lines - 0.5) <= 0.5 - MARGIN).all(axis=1, keepdims=True)
    return np.pad(np.where(inside, lines, np.nan), ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
