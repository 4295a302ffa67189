"""The tree with the shortest message: exactly where that is quick, else by growing and pruning.

The errors' cost does not add up over leaves, so each subtree keeps its cheapest form for every
number of errors, and the choice is made at the root.
"""

import heapq
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bayesgui import progress
from bayesgui.caches import remembered
from bayesgui.maths.mdl.cases import Reach, Split
from bayesgui.maths.mdl.trees import Node, Path, build, error_bits, node_bits

MOST_NODES = 2000
MOST_DEPTH = 40
_PATIENCE = 60  # splits in a row that do not pay for themselves, before growth stops
_EFFORT = 12_000  # branches of few rows that the exact search may look at
_MOST_FIRST_SPLITS = 64
_FEW_FORMS = 16

Plan = tuple[Split, tuple["Plan", ...]] | None
Forms = dict[int, tuple[float, Plan]]  # by errors: the fewest model bits, and how
_Partial = dict[int, tuple[float, tuple[Plan, ...]]]


@dataclass(frozen=True, eq=False)
class Found:
    tree: Node
    exact: bool


class _TooLarge(Exception):
    pass


def best_tree(root: Reach, copies: int = 1) -> Found:
    exact = all_forms(root)
    forms = exact or _prunings(root, _grown(root, copies))
    rows, classes = copies * int(root.counts.sum()), root.cases.classes

    def total(errors: int) -> tuple[float, float]:
        model = forms[errors][0]
        return round(model + sum(error_bits(rows, copies * errors, classes)), 9), model

    whole = forms[min(forms, key=total)][1]

    def choose(path: Path, _: Reach) -> Split | None:
        plan = whole
        for branch in path:
            assert plan
            plan = plan[1][branch]
        return plan[0] if plan else None

    return Found(build(root, choose), exact is not None)


@remembered()
def all_forms(root: Reach) -> Forms | None:
    """Over every tree; None if there are too many to go through."""
    sizes = (each.size - 1 if each.numeric else 1 for each in root.cases.attributes)
    if sum(sizes) > _MOST_FIRST_SPLITS:
        return None
    known: dict[tuple[bytes, frozenset[int]], Forms] = {}
    effort = 0.0

    def forms(reach: Reach) -> Forms:
        nonlocal effort
        effort += 1 + len(reach.rows) / 500
        if effort > _EFFORT:
            raise _TooLarge
        key = reach.rows.tobytes(), reach.used
        if key not in known:
            progress.check()
            asked = reach.available if reach.errors else ()
            splits = (Split(each, cut) for each in asked for cut in reach.cuts(each).tolist())
            known[key] = _forms(reach, splits, forms, keep=False)
        return known[key]

    try:
        return forms(root)
    except _TooLarge:
        return None


def ranked_splits(reach: Reach, copies: int) -> list[tuple[float, Split]]:
    """Each attribute's best split by the bits it tells less about what it costs, best first.

    Pass a split through `Reach.nearest` before using it.
    """
    leaf = 1 + math.log2(reach.cases.classes)

    def cost(split: Split) -> float:
        attribute = reach.cases.attributes[split.attribute]
        branches, cuts = attribute.size, 1
        if attribute.numeric:
            branches, cuts = 2, min(attribute.size, len(reach.rows)) - 1
        return 1 + math.log2(len(reach.available) * cuts) + (branches - 1) * leaf

    scored = [(copies * gain - cost(split), split) for gain, split in reach.gains]
    return sorted(scored, key=lambda pair: -round(pair[0], 9))


def _grown(root: Reach, copies: int) -> dict[Reach, Split]:
    """Best split first, and on past those that do not pay, since their children may."""
    waiting: list[tuple[float, Path, Reach, Split]] = []

    def offer(path: Path, reach: Reach) -> None:
        if reach.errors and reach.available and len(path) < MOST_DEPTH:
            profit, split = ranked_splits(reach, copies)[0]
            heapq.heappush(waiting, (-profit, path, reach, split))

    offer((), root)
    grown: dict[Reach, Split] = {}
    nodes, losses = 1, 0
    while waiting and losses < _PATIENCE:
        progress.report(f"Growing the tree: {nodes:,} nodes")
        loss, path, reach, split = heapq.heappop(waiting)
        split = reach.nearest(split.attribute, split.cut)
        branches = reach.branches(split)
        nodes, losses = nodes + len(branches), losses + 1 if loss >= 0 else 0
        if nodes > MOST_NODES:
            break
        grown[reach] = split
        for index, branch in enumerate(branches):
            offer((*path, index), branch)
    return grown


def _prunings(reach: Reach, grown: dict[Reach, Split]) -> Forms:
    progress.check()
    splits = [grown[reach]] if reach in grown else []
    return _forms(reach, splits, lambda branch: _prunings(branch, grown), keep=True)


def _forms(
    reach: Reach, splits: Iterable[Split], below: Callable[[Reach], Forms], keep: bool
) -> Forms:
    forms: Forms = {reach.errors: (sum(node_bits(reach, None)), None)}
    for split in splits:
        partial: _Partial = {0: (sum(node_bits(reach, split)), ())}
        for branch in reach.branches(split, keep):
            partial = _joined(partial, below(branch))
        for errors, (bits, plans) in partial.items():
            if errors not in forms or bits < forms[errors][0] - 1e-9:
                forms[errors] = bits, (split, plans)
    return {errors: forms[errors] for errors in _hopeful({e: f[0] for e, f in forms.items()})}


def _joined(partial: _Partial, branch: Forms) -> _Partial:
    joined: _Partial = {}
    for errors, (bits, plans) in partial.items():
        for more, (extra, plan) in branch.items():
            if errors + more not in joined or bits + extra < joined[errors + more][0] - 1e-9:
                joined[errors + more] = bits + extra, (*plans, plan)
    return {errors: joined[errors] for errors in _hopeful({e: j[0] for e, j in joined.items()})}


def _hopeful(bits: dict[int, float]) -> list[int]:
    """The errors' cost is concave in their number, so only the lower convex hull can win."""
    if len(bits) <= _FEW_FORMS:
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
