"""The fit as it is seen on one or two axes."""

import math
import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.steps import visit_responsibilities
from bayesgui.maths.projection import Projection, onto_columns, principal
from bayesgui.topics import palette
from bayesgui.topics.em.fit import Fitted

_MOST_SHAPED = 5000  # beyond this, points are too small to have shapes


@dataclass(frozen=True, eq=False)
class Axes:
    projection: Projection
    names: tuple[str, ...]
    keys: tuple[str, ...]  # the columns shown; none for principal components
    points: tuple[Floats, ...]  # one array per axis

    @cached_property
    def extents(self) -> list[tuple[float, float]]:
        return [(float(values.min()), float(values.max())) for values in self.points]

    @cached_property
    def bins(self) -> tuple[Floats, Ints]:
        """Edges along the first axis, and each point's bin."""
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
    def tallest(self) -> float:
        """The density of the histogram's highest bar."""
        return float(_density(self, np.bincount(self.bins[1])[None]).max())

    @cached_property
    def rug(self) -> Floats:
        """Evenly scattered heights under the histogram, where a single axis's points are drawn."""
        scattered: Floats = (np.arange(len(self.points[0])) * 0.6180339887 + 0.5) % 1
        return self.tallest * (-0.06 - 0.15 * scattered)


@dataclass(frozen=True, eq=False)
class Colouring:
    """The rows as an E step left them."""

    colours: Colours
    labels: Ints | None  # each row's likeliest component, for few rows
    stacks: Floats | None  # (k, bins) densities, on a single axis


@dataclass(frozen=True, eq=False)
class Curves:
    x: Floats
    parts: Floats  # (k, len(x)) weighted densities
    total: Floats


@lru_cache(maxsize=1)
def axes_for(fitted: Fitted, across: str, up: str, use_principal: bool) -> Axes:
    data, keys = fitted.data, fitted.keys
    if use_principal and len(keys) > 2:
        projection, shares = principal(data.matrix[:-1], data.centre, data.spread)
        names = tuple(f"PC {i + 1} ({words.percent(share)})" for i, share in enumerate(shares))
        return Axes(projection, names, (), tuple(projection.basis @ data.matrix[:-1]))
    chosen = [keys.index(key) for key in shown_keys(keys, across, up)]
    return Axes(
        onto_columns(len(keys), chosen),
        tuple(fitted.columns[index].name for index in chosen),
        tuple(keys[index] for index in chosen),
        tuple(map(fitted.values, chosen)),
    )


def shown_keys(keys: tuple[str, ...], across: str, up: str) -> tuple[str, ...]:
    """The two columns to plot: those asked for if they are fitted, else the first free ones."""
    first = across if across in keys else next((key for key in keys if key != up), keys[0])
    others = [key for key in keys if key != first]
    return (first, up if up in others else others[0]) if others else (first,)


@lru_cache(maxsize=2)
def colouring(fitted: Fitted, mixture: Mixture | None, single: Axes | None) -> Colouring:
    """Colours by `mixture`, or neutral without one; with a histogram along a `single` axis."""
    rows = len(fitted.rows)
    if mixture is None:
        stacks = None if single is None else _density(single, np.bincount(single.bins[1])[None])
        return Colouring(palette.neutral(rows), None, stacks)
    colours = np.empty(rows, np.uint32)
    labels = np.empty(rows, np.intp) if rows <= _MOST_SHAPED else None
    counts = np.zeros((len(mixture.weights), len(single.bins[0]) - 1 if single else 0))
    lock = threading.Lock()

    def visit(block: slice, shares: Floats) -> None:
        colours[block] = palette.blended(shares)
        if labels is not None:
            labels[block] = shares.argmax(axis=0)
        if single:
            part = [np.bincount(single.bins[1][block], row, counts.shape[1]) for row in shares]
            with lock:
                counts[:] += part

    visit_responsibilities(fitted.data, mixture, visit)
    return Colouring(colours, labels, _density(single, counts) if single else None)


def _density(axes: Axes, counts: Floats | Ints) -> Floats:
    edges = axes.bins[0]
    padded = np.pad(counts, ((0, 0), (0, len(edges) - 1 - counts.shape[1])))
    density: Floats = padded / (len(axes.points[0]) * (edges[1] - edges[0]))
    return density


def curves(axes: Axes, mixture: Mixture) -> Curves:
    """The components of a mixture in one column, sampled finely where each has its mass."""
    (low, high), means, sigmas = axes.extents[0], mixture.means, mixture.shapes.sigmas()
    near = means + sigmas * np.linspace(-4, 4, max(240 // len(means), 17))
    x = np.union1d(near, np.linspace(1.25 * low - 0.25 * high, 1.25 * high - 0.25 * low, 200))
    parts = np.exp(-0.5 * ((x - means) / sigmas) ** 2) / (sigmas * math.sqrt(2 * math.pi))
    parts *= mixture.weights[:, None]
    return Curves(x, parts, parts.sum(axis=0))
