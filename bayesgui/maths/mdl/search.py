"""The tree with the shortest message: exactly where that is quick, else by growing and pruning.

The errors' cost does not add up over leaves, so each subtree keeps its cheapest shape for every
number of errors, and the choice is made at the root.
"""

import heapq
import math
from collections.abc import Callable, Iterable

from bayesgui import progress
from bayesgui.maths.mdl.subsets import Split, Subset
from bayesgui.maths.mdl.trees import Node, Path, build, error_bits, node_bits

MOST_NODES = 2000
MOST_DEPTH = 40
_PATIENCE = 60  # splits in a row that do not pay for themselves, before growth stops
_EFFORT = 12_000  # branches of few rows that the exact search may look at
_MOST_FIRST_SPLITS = 64
_SMALL_FRONTIER = 16

Subtree = tuple[Split, tuple["Subtree", ...]] | None
Frontier = dict[int, tuple[float, Subtree]]  # by errors: the fewest model bits, and how
_Partial = dict[int, tuple[float, tuple[Subtree, ...]]]


class _TooLarge(Exception):
    pass


def best_tree(root: Subset, copies: int, exact: Frontier | None) -> Node:
    """Choose from the root's `exact_frontier` or, if it has none, grow a tree and prune it."""
    frontier = exact or _prunings(root, _grown(root, copies))
    rows, classes = copies * int(root.counts.sum()), root.training.classes

    def total(errors: int) -> tuple[float, float]:
        model = frontier[errors][0]
        return round(model + sum(error_bits(rows, copies * errors, classes)), 9), model

    whole = frontier[min(frontier, key=total)][1]

    def choose(path: Path, _: Subset) -> Split | None:
        subtree = whole
        for branch in path:
            assert subtree
            subtree = subtree[1][branch]
        return subtree[0] if subtree else None

    return build(root, choose)


def exact_frontier(root: Subset) -> Frontier | None:
    """Search every tree, for any number of copies. Return None if there are too many."""
    sizes = (each.size - 1 if each.numeric else 1 for each in root.training.attributes)
    if sum(sizes) > _MOST_FIRST_SPLITS:
        return None
    known: dict[tuple[bytes, frozenset[int]], Frontier] = {}
    effort = 0.0

    def frontier(subset: Subset) -> Frontier:
        nonlocal effort
        effort += 1 + len(subset.rows) / 500
        if effort > _EFFORT:
            raise _TooLarge
        key = subset.rows.tobytes(), subset.used
        if key not in known:
            progress.check()
            asked = subset.available if subset.errors else ()
            splits = (Split(each, cut) for each in asked for cut in subset.cuts(each).tolist())
            known[key] = _frontier(subset, splits, frontier, keep=False)
        return known[key]

    try:
        return frontier(root)
    except _TooLarge:
        return None


def ranked_splits(subset: Subset, copies: int) -> list[tuple[float, Split]]:
    """Rank each attribute's best split by its information gain less its rough cost, best first.

    Pass a split through `Subset.nearest` before using it.
    """
    leaf = 1 + math.log2(subset.training.classes)

    def cost(split: Split) -> float:
        attribute = subset.training.attributes[split.attribute]
        branches, cuts = attribute.size, 1
        if attribute.numeric:
            branches, cuts = 2, min(attribute.size, len(subset.rows)) - 1
        return 1 + math.log2(len(subset.available) * cuts) + (branches - 1) * leaf

    scored = [(copies * gain - cost(split), split) for gain, split in subset.gains]
    return sorted(scored, key=lambda pair: -round(pair[0], 9))


def _grown(root: Subset, copies: int) -> dict[Subset, Split]:
    """Grow the best split first, and go on past those that do not pay: their children may."""
    waiting: list[tuple[float, Path, Subset, Split]] = []

    def offer(path: Path, subset: Subset) -> None:
        if subset.errors and subset.available and len(path) < MOST_DEPTH:
            profit, split = ranked_splits(subset, copies)[0]
            heapq.heappush(waiting, (-profit, path, subset, split))

    offer((), root)
    grown: dict[Subset, Split] = {}
    nodes, losses = 1, 0
    while waiting and losses < _PATIENCE:
        progress.report(f"Growing the tree: {nodes:,} nodes")
        loss, path, subset, split = heapq.heappop(waiting)
        split = subset.nearest(split.attribute, split.cut)
        branches = subset.branches(split)
        nodes, losses = nodes + len(branches), losses + 1 if loss >= 0 else 0
        if nodes > MOST_NODES:
            break
        grown[subset] = split
        for index, branch in enumerate(branches):
            offer((*path, index), branch)
    return grown


def _prunings(subset: Subset, grown: dict[Subset, Split]) -> Frontier:
    progress.check()
    splits = [grown[subset]] if subset in grown else []
    return _frontier(subset, splits, lambda branch: _prunings(branch, grown), keep=True)


def _frontier(
    subset: Subset, splits: Iterable[Split], below: Callable[[Subset], Frontier], keep: bool
) -> Frontier:
    frontier: Frontier = {subset.errors: (sum(node_bits(subset, None)), None)}
    for split in splits:
        partial: _Partial = {0: (sum(node_bits(subset, split)), ())}
        for branch in subset.branches(split, keep):
            partial = _joined(partial, below(branch))
        for errors, (bits, subtrees) in partial.items():
            if errors not in frontier or bits < frontier[errors][0] - 1e-9:
                frontier[errors] = bits, (split, subtrees)
    return {
        errors: frontier[errors] for errors in _lower_hull({e: f[0] for e, f in frontier.items()})
    }


def _joined(partial: _Partial, branch: Frontier) -> _Partial:
    joined: _Partial = {}
    for errors, (bits, subtrees) in partial.items():
        for more, (extra, subtree) in branch.items():
            if errors + more not in joined or bits + extra < joined[errors + more][0] - 1e-9:
                joined[errors + more] = bits + extra, (*subtrees, subtree)
    return {errors: joined[errors] for errors in _lower_hull({e: j[0] for e, j in joined.items()})}


def _lower_hull(bits: dict[int, float]) -> list[int]:
    """Keep the numbers of errors that can win: their cost is concave, so the lower convex hull."""
    if len(bits) <= _SMALL_FRONTIER:
        return list(bits)
    hull: list[int] = []
    for c in sorted(bits):
        while len(hull) > 1:
            a, b = hull[-2:]
            if (bits[b] - bits[a]) * (c - a) < (bits[c] - bits[a]) * (b - a):
                break
            hull.pop()
        hull.append(c)
    return hull
