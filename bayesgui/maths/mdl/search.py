"""The search for a short tree, where there are too many to try them all.

Growing and revising only propose splits. Which of them to keep is always decided exactly, by the
length of the whole message, so no stage can return a longer message than it was given.
"""

import heapq
from collections.abc import Callable

from bayesgui import progress
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.maths.mdl import lookahead, revision
from bayesgui.maths.mdl.frontiers import Frontier, prunings, shortest
from bayesgui.maths.mdl.subsets import Split, Subset
from bayesgui.maths.mdl.trees import MOST_DEPTH, Node, Path, build, code_length, split_bits

_MOST_NODES = 2000
_PATIENCE = 60  # splits in a row that do not pay for themselves, before greedy growth stops
_PATIENCE_AHEAD = 3  # the same, when even two levels do not pay
_ROUNDS = 8  # of revision, at most
_WORTHWHILE = 0.005  # the part of the message that a round must save, for there to be another
_TURNS = 3  # that a threshold and the splits below it take to settle
_EFFORT = 1500  # nodes of few rows that a round may rebuild in another order

_Tried = dict[Subset, dict[Split, None]]  # each node's splits, in the order they were proposed
_Proposal = tuple[float, Split]  # the bits that a split is expected to save, and the split


def best_tree(root: Subset, copies: int, exact: Frontier | None) -> Node:
    """Choose from the root's `exact_frontier` or, if it has none, grow trees and revise them."""
    if exact:
        return shortest(root, exact, copies)
    with ONE_BLAS_THREAD:
        ONE_BLAS_THREAD.need()
        return _Search(root, copies).run()


def ranked_splits(subset: Subset, copies: int) -> list[_Proposal]:
    """Rank each attribute's best split by its information gain less its rough cost, best first.

    Pass a split through `Subset.nearest` before using it.
    """
    scored = [(copies * gain - split_bits(subset, split), split) for gain, split in subset.gains]
    return sorted(scored, key=lambda pair: -round(pair[0], 9))


class _Search:
    def __init__(self, root: Subset, copies: int) -> None:
        self._root, self._copies = root, copies
        self._seen_ahead: dict[Subset, _Proposal] = {}

    def run(self) -> Node:
        """Grow one tree greedily and one by looking ahead, and revise the best of both."""
        tried: _Tried = {}
        leaf = build(self._root, lambda *_: None)
        self._grow(leaf, tried, lambda subset: ranked_splits(subset, self._copies)[0], _PATIENCE)
        self._grow(leaf, tried, self._ahead, _PATIENCE_AHEAD)
        best = self._pruned(tried)
        for _ in range(_ROUNDS):
            before, tree = self._bits(best), self._revised(best)
            saved = before - self._bits(tree)
            best = tree if saved > 1e-9 else best
            if saved < _WORTHWHILE * before:
                break
        return best

    def _bits(self, tree: Node) -> float:
        return code_length(tree, self._copies).total_bits

    def _pruned(self, tried: _Tried) -> Node:
        return shortest(self._root, prunings(self._root, tried), self._copies)

    def _revised(self, tree: Node) -> Node:
        """Return the best tree among this one and those near to it."""
        progress.report(f"Revising a tree of {self._bits(tree):,.0f} bits")
        copies, effort = self._copies, 0.0
        tried: _Tried = {}
        loss = revision.zero_one_loss(tree, copies)
        tuned = revision.tuned(tree, loss, copies)
        others = [tree, tuned]
        inner = [(len(path), node) for path, node in tuned.walk() if node.split]
        for depth, node in sorted(inner, key=lambda pair: len(pair[1].subset.rows)):
            others += revision.raised(node, loss, copies, depth)
            effort += sum(each.subset.effort for _, each in node.walk())
            if effort < _EFFORT:
                for other in revision.rearranged(node, depth):
                    others.append(other)
                    for child in other.children:  # the new order may bring two thresholds together
                        others += revision.merged(child, loss, copies, depth + 1)
                others += revision.merged(node, loss, copies, depth)
        for other in others:
            for _, node in other.walk():
                if node.split:
                    tried.setdefault(node.subset, {})[node.split] = None
        self._grow(tuned, tried, self._ahead, _PATIENCE_AHEAD)
        return self._pruned(tried)

    def _grow(
        self, tree: Node, tried: _Tried, propose: Callable[[Subset], _Proposal], patience: int
    ) -> None:
        """Split the best leaf first, and go on past those that do not pay: their children may."""
        waiting: list[tuple[float, Path, Subset, Split]] = []

        def offer(path: Path, subset: Subset) -> None:
            if subset.errors and subset.available and len(path) < MOST_DEPTH:
                saving, split = propose(subset)
                heapq.heappush(waiting, (-saving, path, subset, split))

        nodes = unpaid = 0
        for path, node in tree.walk():
            nodes += 1
            if not node.split:
                offer(path, node.subset)
        while waiting and unpaid < patience:
            progress.report(f"Growing the tree: {nodes:,} nodes")
            cost, path, subset, split = heapq.heappop(waiting)
            split = subset.nearest(split.attribute, split.cut)
            branches = subset.branches(split)
            nodes, unpaid = nodes + len(branches), unpaid + 1 if cost >= 0 else 0
            if nodes > _MOST_NODES:
                break
            tried.setdefault(subset, {})[split] = None
            for index, branch in enumerate(branches):
                offer((*path, index), branch)

    def _ahead(self, subset: Subset) -> _Proposal:
        if subset not in self._seen_ahead:
            self._seen_ahead[subset] = self._look_ahead(subset)
        return self._seen_ahead[subset]

    def _look_ahead(self, subset: Subset) -> _Proposal:
        """Propose the split that does most with the help of a second level."""
        ranked = ranked_splits(subset, self._copies)
        saving, greedy = ranked[0]
        if self._copies * subset.information < 2 * split_bits(subset, greedy):
            return saving, greedy  # two splits would cost more than the labels do
        found = lookahead.two_levels(subset, [split for _, split in ranked], self._copies)
        saved, split = max(found, key=lambda pair: round(pair[0], 2))
        if saved <= 0 or saved - found[0][0] <= max(1, saved / 20):
            return max(saving, found[0][0]), greedy
        return max(saving, saved), self._settled(subset, subset.nearest(split.attribute, split.cut))

    def _settled(self, subset: Subset, split: Split) -> Split:
        """Take turns at choosing the splits below a threshold, and moving it to suit them."""

        def choose(path: Path, here: Subset) -> Split | None:
            if not path:
                return split
            if len(path) > 1 or not (here.errors and here.available):
                return None
            below = ranked_splits(here, self._copies)[0][1]
            return here.nearest(below.attribute, below.cut)

        for _ in range(_TURNS if subset.training.attributes[split.attribute].numeric else 0):
            found = revision.moved(build(subset, choose), revision.log_loss, self._copies, 0).split
            if found is None or found == split:
                break
            split = found
        return split
