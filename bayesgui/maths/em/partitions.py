"""Ways to share a sample's rows among k components, from which a search starts its runs."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.starts import local_scale, nearest, seeds

_TREE_ROWS, _PURSUIT_STEPS = 500, 20
_HARDLY = 0.02  # the cosine of two components' responsibilities


class Partitions:
    """Groupings of complete, distinct rows: by Ward's trees, and then around k-means++ seeds.

    Distances are taken in several ways, none of which depends on units. Whitening finds groups
    that lie side by side along a slant, as does the one direction that looks least like a bell.
    """

    def __init__(self, sample: Observations, seed: int) -> None:
        self._sample, self._seed = sample, seed
        self._trees: dict[int, tuple[Ints, Ints]] = {}
        self._seeds: dict[int, list[int]] = {}  # the first few serve a smaller k

    def of(self, k: int) -> Iterator[Floats]:
        """Yield (k, rows) responsibilities without end."""
        views = self._views
        for index in count():
            points = views[index % len(views)]
            if index < len(views):
                labels = self._cut(index, k)
            else:
                if len(self._seeds.get(index, ())) < k:
                    rng = np.random.default_rng([self._seed, index])
                    self._seeds[index] = seeds(points, k, rng, spread_out=True)
                labels = nearest(points, points[:, self._seeds[index][:k]].T)
            yield (labels == np.arange(k)[:, None]).astype(np.float32)

    @cached_property
    def _views(self) -> list[Floats]:
        sample = self._sample
        if sample.outcomes is None:
            return self._measured_views
        places = sample.outcomes.embedding
        if not sample.columns:
            return [places]
        both = np.vstack([sample.matrix[:-1] / sample.spread[:, None], 2 * places])
        return [both, *self._measured_views, places]

    @cached_property
    def _measured_views(self) -> list[Floats]:
        sample = self._sample
        values = sample.matrix[:-1]
        standard = values / sample.spread[:, None]
        if sample.columns == 1:
            return [standard]
        standard = standard - standard.mean(axis=1, keepdims=True)
        _, lengths, whitened = np.linalg.svd(standard, full_matrices=False)
        kept = lengths > 1e-6 * lengths[0]
        lengths, whitened = lengths[kept, None] / np.sqrt(sample.rows), whitened[kept]
        whitened *= np.sqrt(sample.rows)
        local = values / local_scale(values, sample)[:, None]
        return [local, whitened * np.sqrt(lengths), whitened, _flattest(whitened)]

    def _cut(self, view: int, k: int) -> Ints:
        points = self._views[view]
        if view not in self._trees:
            self._trees[view] = _grown(points, np.random.default_rng(self._seed))
        leaves, merges = self._trees[view]
        groups = np.arange(len(merges) + 1)
        done = merges[: max(len(groups) - k, 0)]
        groups[done[:, 1]] = done[:, 0]
        while not np.array_equal(groups, groups[groups]):
            groups = groups[groups]
        labels: Ints = np.unique(groups, return_inverse=True)[1][leaves]
        return labels


def _flattest(whitened: Floats) -> Floats:
    """Return (d, rows) whitened points along the direction of least kurtosis, as (1, rows).

    Groups in a row have a flat, many-humped outline. The direction starts as the fourth moments'
    least eigenvector, and goes down the kurtosis by FastICA's step.
    """
    squares, rows = np.einsum("dn,dn->n", whitened, whitened), whitened.shape[1]
    direction = np.linalg.eigh((whitened * squares) @ whitened.T)[1][:, 0]
    for _ in range(_PURSUIT_STEPS):
        along = direction @ whitened
        direction = 4 * direction - whitened @ (along * along * along) / rows
        direction /= max(np.linalg.norm(direction), 1e-300)
    flattest: Floats = direction[None] @ whitened
    return flattest


def splits(points: Floats, weights: Floats, responsibilities: Floats) -> list[Floats]:
    """Return the (k + 1, rows) responsibilities after cutting each component across its length."""
    held = responsibilities * weights
    means = held @ points.T / held.sum(axis=1, keepdims=True).clip(1e-300)
    found = []
    for index, (own, mean) in enumerate(zip(held, means, strict=True)):
        offsets = points - mean[:, None]
        along = offsets[:, np.argmax(own * np.einsum("dn,dn->n", offsets, offsets))]
        for _ in range(8):
            along = offsets @ (own * (along @ offsets))
            along /= max(np.abs(along).max(), 1e-300)
        half = responsibilities[index] * (along @ offsets > 0)
        cut = np.vstack([responsibilities, half])
        cut[index] -= half
        found.append(cut)
    return found


def merges(points: Floats, weights: Floats, responsibilities: Floats, most: int) -> list[Floats]:
    """Return the (k - 1, rows) responsibilities after joining the pairs that overlap most.

    Among pairs that hardly overlap, Ward's cost over the (d, rows) points decides.
    """
    held = responsibilities * weights
    overlaps, counts = held @ responsibilities.T, held.sum(axis=1).clip(1e-30)
    sizes, means = np.sqrt(np.diag(overlaps).clip(1e-30)), held @ points.T / counts[:, None]
    ones, others = np.triu_indices(len(sizes), 1)
    costs = np.sum((means[ones] - means[others]) ** 2, axis=1) / (
        1 / counts[ones] + 1 / counts[others]
    )
    shared = (overlaps / np.outer(sizes, sizes))[ones, others].clip(_HARDLY)
    found = []
    for pair in np.lexsort([costs, -shared])[:most]:
        joined = np.delete(responsibilities, others[pair], axis=0)
        joined[ones[pair]] += responsibilities[others[pair]]
        found.append(joined)
    return found


def _grown(points: Floats, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Return each of (d, rows) points' leaf in a Ward tree, and the tree's merges."""
    rows = points.shape[1]
    if rows <= _TREE_ROWS:
        return np.arange(rows), _ward(points.T, np.ones(rows), rng)
    leaves = nearest(points, points[:, rng.choice(rows, _TREE_ROWS, replace=False)].T)
    leaves = np.unique(leaves, return_inverse=True)[1]
    sizes = np.bincount(leaves).astype(float)
    centres = np.column_stack([np.bincount(leaves, values) / sizes for values in points])
    return leaves, _ward(centres, sizes, rng)


def _ward(centres: Floats, sizes: Floats, rng: np.random.Generator) -> Ints:
    """Return the (rows - 1, 2) pairs that Ward's method merges, the cheapest first.

    A group is named by its first row. All mutual nearest neighbours merge at once, which gives the
    same tree. Importing scipy's would take longer than a whole search.
    """
    centres = centres + rng.normal(0, 1e-5, centres.shape)  # ties would merge one pair at a time
    names, heights = np.arange(len(sizes)), np.zeros(len(sizes))
    pairs, costs = [np.empty((0, 2), np.intp)], [np.empty(0)]
    while len(names) > 1:
        squares = np.einsum("nd,nd->n", centres, centres)
        cost = centres @ centres.T
        cost *= -2
        cost += squares[:, None] + squares
        cost /= np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(cost, np.inf)
        closest, places = cost.argmin(axis=1), np.arange(len(names))
        one = np.flatnonzero((closest[closest] == places) & (places < closest))
        other = closest[one]
        heights[one] = np.max([cost[one, other], heights[one], heights[other]], axis=0)
        pairs.append(np.column_stack([names[one], names[other]]))
        costs.append(heights[one])
        sizes[one] += sizes[other]
        centres[one] += (centres[other] - centres[one]) * (sizes[other] / sizes[one])[:, None]
        left = np.delete(places, other)
        names, heights, sizes, centres = names[left], heights[left], sizes[left], centres[left]
    return np.concatenate(pairs)[np.argsort(np.concatenate(costs), kind="stable")]
