"""The shortest of all the trees that some splits can make, by dynamic programming.

The errors' cost does not add up over leaves, so each subtree keeps its cheapest shape for every
number of errors, and the choice is made at the root.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import numpy as np

from bayesgui import progress
from bayesgui.maths.mdl.subsets import Split, Subset
from bayesgui.maths.mdl.trees import Node, Path, build, error_bits, node_bits

_EFFORT = 12_000  # branches of few rows that the exact search may look at
_MOST_FIRST_SPLITS = 64
_SMALL_FRONTIER = 16
_COMPARED = 200  # rows

_Subtree = tuple[Split, tuple["_Subtree", ...]] | None
Frontier = dict[int, tuple[float, _Subtree]]  # by errors: the fewest model bits, and how
_Partial = dict[int, tuple[float, tuple[_Subtree, ...]]]
_How = TypeVar("_How")


class _TooLarge(Exception):
    pass


def shortest(root: Subset, frontier: Frontier, copies: int) -> Node:
    """Build the tree of the root's frontier that has the shortest message."""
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
    if sum(sizes) > _MOST_FIRST_SPLITS or _least_effort(root) > _EFFORT:
        return None
    known: dict[tuple[bytes, frozenset[int]], Frontier] = {}
    effort = 0.0

    def frontier(subset: Subset) -> Frontier:
        nonlocal effort
        effort += subset.effort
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


def _least_effort(root: Subset) -> int:
    """Return a number of branches that the exact search cannot avoid, which spares it a vain try.

    If two rows of different classes agree on some categories, each set of those leads to a node
    that holds both, where every other category is tried.
    """
    training, rows = root.training, root.rows[:: len(root.rows) // _COMPARED + 1]
    labels, agreed = training.labels[rows], np.zeros((len(rows), len(rows)), np.uint8)
    categories = [index for index, each in enumerate(training.attributes) if not each.numeric]
    for codes in training.codes[:, rows][categories]:
        agreed += codes == codes[:, None]
    most = int(agreed[labels != labels[:, None]].max(initial=0))
    return (2 * len(categories) - most) << most


def prunings(subset: Subset, tried: Mapping[Subset, Iterable[Split]]) -> Frontier:
    """Search the trees in which each node is a leaf, or has one of the splits tried there."""
    progress.check()
    splits = tried.get(subset, ())
    return _frontier(subset, splits, lambda branch: prunings(branch, tried), keep=True)


def _frontier(
    subset: Subset, splits: Iterable[Split], below: Callable[[Subset], Frontier], keep: bool
) -> Frontier:
    """Return a node's frontier as a leaf or one of the `splits`, from those `below` it."""
    frontier: Frontier = {subset.errors: (sum(node_bits(subset, None)), None)}
    for split in splits:
        partial: _Partial = {0: (sum(node_bits(subset, split)), ())}
        for branch in subset.branches(split, keep):
            partial = _joined(partial, below(branch))
        for errors, (bits, subtrees) in partial.items():
            if errors not in frontier or bits < frontier[errors][0] - 1e-9:
                frontier[errors] = bits, (split, subtrees)
    return _lower_hull(frontier)


def _joined(partial: _Partial, branch: Frontier) -> _Partial:
    """Add one more branch to a split, whose errors and bits add to those of the others."""
    joined: _Partial = {}
    for errors, (bits, subtrees) in partial.items():
        for more, (extra, subtree) in branch.items():
            if errors + more not in joined or bits + extra < joined[errors + more][0] - 1e-9:
                joined[errors + more] = bits + extra, (*subtrees, subtree)
    return _lower_hull(joined)


def _lower_hull(frontier: dict[int, tuple[float, _How]]) -> dict[int, tuple[float, _How]]:
    """Keep the numbers of errors that can win: their cost is concave, so the lower convex hull."""
    if len(frontier) <= _SMALL_FRONTIER:
        return frontier
    bits = {errors: cost for errors, (cost, _) in frontier.items()}
    hull: list[int] = []
    for c in sorted(bits):
        while len(hull) > 1:
            a, b = hull[-2:]
            if (bits[b] - bits[a]) * (c - a) < (bits[c] - bits[a]) * (b - a):
                break
            hull.pop()
        hull.append(c)
    return {errors: frontier[errors] for errors in hull}
