"""The fit as it is seen on one or two axes."""

import math
import threading
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, numbers
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import measured
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import Rows, assignments, expected, visit_rows
from bayesgui.maths.em.surface import tallied
from bayesgui.maths.projection import Projection, onto_columns, principal
from bayesgui.protocol import palette
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.topics.em import components
from bayesgui.topics.em.spec import Show

_MOST_SHAPED = 5000  # beyond this, points are too small to have shapes
_MOST_WHISKERS = 300
_RED = 8  # in the palette


@dataclass(frozen=True, eq=False)
class Axes:
    projection: Projection
    columns: tuple[Column, ...]  # a principal component is a column with a name and no cells
    keys: tuple[str, ...]  # the columns shown; none for principal components
    points: tuple[Floats, ...]  # one array per axis, with a missing cell at its column's mean

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def extents(self) -> list[tuple[float, float]]:
        return [(float(values.min()), float(values.max())) for values in self.points]

    @cached_property
    def bins(self) -> tuple[Floats, Ints]:
        """Return the edges along the first axis, and each point's bin."""
        values, (low, high) = self.points[0], self.extents[0]
        count = min(max(round(4 * len(values) ** (1 / 3)), 8), 120)
        width = (high - low) / count
        # Bins hold a whole number of recorded values, or they would alternate tall and short.
        gap = float(np.diff(np.unique(values[:: len(values) // 1000 + 1])).min(initial=high - low))
        if width / 20 < gap < 10 * width:
            width = gap * max(round(width / gap), 1)
            low -= gap / 2
        edges = low + width * np.arange(math.floor((high - low) / width) + 2)
        return edges, ((values - low) / width).astype(np.intp).clip(max=len(edges) - 2)

    @cached_property
    def tally(self) -> tuple[Floats, Floats]:
        return tallied(self.points[0])

    @cached_property
    def tallest(self) -> float:
        """Return the density of the histogram's highest bar."""
        return float(_density(self, np.bincount(self.bins[1])[None]).max())

    @cached_property
    def rug(self) -> Floats:
        """Return evenly scattered heights under the histogram, for a single axis's points."""
        scattered: Floats = (np.arange(len(self.points[0])) * 0.6180339887 + 0.5) % 1
        return self.tallest * (-0.06 - 0.15 * scattered)


@dataclass(frozen=True, eq=False)
class Colouring:
    """The rows as an E step left them."""

    colours: Colours
    labels: Ints | None  # the code of each row's likeliest component, for few rows
    stacks: Floats | None  # (components, bins) densities, on a single axis


@dataclass(frozen=True, eq=False)
class Places:
    """Where the rows are drawn: an incomplete one at its expected place."""

    points: tuple[Floats, ...]
    unsure: Ints  # some or all of the points whose place is a guess
    sigmas: Floats  # (axes, unsure)
    spots: Spots | None


@dataclass(frozen=True, eq=False)
class Curves:
    x: Floats
    parts: Floats  # (components, len(x)) weighted densities
    total: Floats


@remembered()
def axes_for(
    dataset: Dataset, data: Observations, across: str, up: str, use_principal: bool
) -> Axes:
    inputs = measured(dataset.inputs)
    keys = tuple(column.key for column in inputs)
    if use_principal and len(keys) > 2:
        projection, explained = principal(data.matrix[:-1], data.centre, data.spread)
        names = (f"PC {i + 1} ({words.percent(part)})" for i, part in enumerate(explained))
        columns = tuple(numbers(name, ()) for name in names)
        return Axes(projection, columns, (), tuple(projection.basis @ data.matrix[:-1]))
    chosen = [keys.index(key) for key in plotted(keys, across, up)]
    return Axes(
        onto_columns(len(keys), chosen),
        tuple(inputs[index] for index in chosen),
        tuple(keys[index] for index in chosen),
        tuple(_known(dataset, data, index) for index in chosen),
    )


def _known(dataset: Dataset, data: Observations, column: int) -> Floats:
    values, gaps = dataset.values(measured(dataset.inputs)[column]), data.gaps
    return values if gaps is None else np.where(gaps[column], data.centre[column], values)


@remembered()
def places(data: Observations, axes: Axes, mixture: Mixture | None) -> Places:
    """Place the rows by `mixture`, or without one by the columns' own means and spreads."""
    projection = axes.projection
    if data.gaps is None or not data.gaps[projection.basis.any(axis=0)].any():
        return Places(
            axes.points, np.empty(0, np.intp), np.empty((len(axes.points), 0)), _spots(axes.points)
        )
    points = axes.points
    if mixture is None:
        sigmas = np.sqrt((projection.basis * data.spread) ** 2 @ data.gaps)
    else:
        offsets, sigmas = expected(data, mixture, projection.basis)
        guessed = offsets + projection.apply(data.centre)[:, None]
        points = tuple(map(np.where, sigmas > 0, guessed, points))
    unsure = np.flatnonzero(sigmas.any(axis=0))
    unsure = unsure[:: len(unsure) // _MOST_WHISKERS + 1]
    return Places(points, unsure, sigmas[:, unsure], _spots(points))


def _spots(points: tuple[Floats, ...]) -> Spots | None:
    """On a single axis the points are scattered under a histogram, and share none."""
    return shared_spots(*points) if len(points) == 2 else None


@remembered()
def colouring(
    data: Observations, mixture: Mixture | None, single: Axes | None, show: Show
) -> Colouring:
    """Colour the rows by `mixture`, or neutrally; and make the histogram of a `single` axis."""
    rows = data.rows
    if mixture is None or show == "density":
        stacks = None if single is None else _density(single, np.bincount(single.bins[1])[None])
        crosses = None
        if mixture and mixture.family.noise and rows <= _MOST_SHAPED:
            crosses = components.codes(mixture)[assignments(data, mixture)].clip(max=-1)
        return Colouring(palette.neutral(rows), crosses, stacks)
    codes = components.codes(mixture)
    colours = np.empty(rows, np.uint32)
    labels = np.empty(rows, np.intp) if rows <= _MOST_SHAPED else None
    counts = np.zeros((len(codes), len(single.bins[0]) - 1 if single else 0))
    lock = threading.Lock()

    def visit(block: Rows, responsibilities: Floats, _: Floats) -> None:
        if show == "hard":
            responsibilities = (
                responsibilities.argmax(axis=0) == np.arange(len(responsibilities))[:, None]
            ).astype(float)
        colours[block] = (
            _doubted(responsibilities)
            if show == "uncertainty"
            else palette.blended(responsibilities, mixture.family.noise)
        )
        if labels is not None:
            labels[block] = codes[responsibilities.argmax(axis=0)]
        if single:
            part = [
                np.bincount(single.bins[1][block], row, counts.shape[1]) for row in responsibilities
            ]
            with lock:
                counts[:] += part

    visit_rows(data, mixture, visit)
    return Colouring(colours, labels, _density(single, counts) if single else None)


def _doubted(responsibilities: Floats) -> Colours:
    """Colour (k, rows) responsibilities from neutral, if one is 1, to red if none is over half."""
    doubt = (1 - responsibilities.max(axis=0)).clip(0, 0.5) * 2
    ramp: Colours = _ramp()[(doubt * 255).astype(np.intp)]
    return ramp


@cache
def _ramp() -> Colours:
    ends = palette.packed(np.array([-1, _RED])).astype("<u4").view(np.uint8).reshape(2, 4)
    ramp: Colours = np.linspace(ends[0], ends[1], 256).astype(np.uint8).view("<u4")[:, 0]
    return ramp


def _density(axes: Axes, counts: Floats | Ints) -> Floats:
    edges = axes.bins[0]
    padded = np.pad(counts, ((0, 0), (0, len(edges) - 1 - counts.shape[1])))
    density: Floats = padded / (len(axes.points[0]) * (edges[1] - edges[0]))
    return density


def curves(axes: Axes, mixture: Mixture) -> Curves:
    """Return a one-column mixture's densities, sampled finely where each component has mass."""
    (low, high), means, sigmas = axes.extents[0], mixture.means, mixture.shapes.sigmas()
    near = means + sigmas * np.linspace(-4, 4, max(240 // len(means), 17))
    x = np.union1d(near, np.linspace(1.25 * low - 0.25 * high, 1.25 * high - 0.25 * low, 200))
    if mixture.family.noise:  # its density steps up and down at the ends of the range
        x = np.union1d(x, [np.nextafter(low, -np.inf), low, high, np.nextafter(high, np.inf)])
    parts = np.exp(-0.5 * ((x - means) / sigmas) ** 2) / (sigmas * math.sqrt(2 * math.pi))
    parts *= mixture.weights[:, None]
    if mixture.family.noise:
        parts = np.vstack([parts, ((low <= x) & (x <= high)) * mixture.noise / (high - low)])
    return Curves(x, parts, parts.sum(axis=0))
