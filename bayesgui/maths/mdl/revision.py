"""Trees near to a given one: its thresholds moved, and its questions asked in another order."""

from collections.abc import Callable, Iterator

import numpy as np

from bayesgui import progress
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.mdl.subsets import Split, Subset
from bayesgui.maths.mdl.trees import MOST_DEPTH, Node, code_length, error_bits

Loss = Callable[[Node], Floats]  # the (classes,) bits that a row costs if it ends at a node


def log_loss(node: Node) -> Floats:
    """Charge a row by its class's frequency, which guides a tree that is still to be grown."""
    counts = node.subset.counts + 0.5
    bits: Floats = np.log2(counts.sum() / counts)
    return bits


def zero_one_loss(tree: Node, copies: int) -> Loss:
    """Charge a wrong row what this tree's last error adds to its message."""
    rows, classes = copies * int(tree.subset.counts.sum()), tree.subset.training.classes
    errors = max(code_length(tree, copies).errors, 1)
    more, fewer = (sum(error_bits(rows, count, classes)) for count in (errors, errors - 1))
    prices = max(more - fewer, 1e-3) * (1 - np.eye(classes))
    return lambda node: prices[node.label]


def grafted(subset: Subset, model: Node, depth: int) -> Node:
    """Ask a tree's questions of other rows, but for those that all the rows answer alike.

    The subset is `depth` questions down.
    """
    progress.check()
    label = int(subset.counts.argmax()) if len(subset.rows) else model.label
    if model.split is None or not subset.errors or depth >= MOST_DEPTH:
        return Node(subset, label)
    answer = subset.sole_answer(model.split)
    if answer is not None:
        return grafted(subset, _child(model, answer), depth)
    split = subset.nearest(model.split.attribute, model.split.cut)
    branches = enumerate(subset.branches(split))
    children = (grafted(branch, _child(model, index), depth + 1) for index, branch in branches)
    return Node(subset, label, split, tuple(children))


def tuned(node: Node, loss: Loss, copies: int, depth: int = 0) -> Node:
    """From the top down, move each threshold to where it best serves the subtrees below it."""
    if node.split is None:
        return node
    return _tuned_below(moved(node, loss, copies, depth), loss, copies, depth)


def _tuned_below(node: Node, loss: Loss, copies: int, depth: int) -> Node:
    children = tuple(tuned(child, loss, copies, depth + 1) for child in node.children)
    return Node(node.subset, node.label, node.split, children)


def moved(node: Node, loss: Loss, copies: int, depth: int) -> Node:
    """Return the tree with its first threshold at its best, or the same tree if it is there."""
    subset, split, training = node.subset, node.split, node.subset.training
    if split is None or not training.attributes[split.attribute].numeric:
        return node
    (low, high), cuts = node.children[:2], subset.cuts(split.attribute)
    rows = np.concatenate([low.subset.rows, high.subset.rows])
    extra = _losses(low, rows, loss) - _losses(high, rows, loss)  # of taking the first branch
    if training.weights is not None:
        extra *= training.weights[rows]
    matter = np.flatnonzero(extra)
    codes = training.codes[split.attribute].take(rows[matter])
    size, at = training.attributes[split.attribute].size, cuts
    if size > 8 * len(cuts):  # tally by place among the few cuts here, not by code
        codes, size, at = np.searchsorted(cuts, codes), len(cuts), np.arange(len(cuts))
    bits = copies * np.bincount(codes, extra[matter], size).cumsum()[at]
    ties = np.flatnonzero(bits <= bits.min() + 1e-6)
    if split.cut in cuts[ties]:
        return node
    best = Split(split.attribute, int(cuts[ties[len(ties) // 2]]))
    return grafted(subset, Node(subset, node.label, best, node.children), depth)


def rearranged(node: Node, depth: int) -> Iterator[Node]:
    """Yield trees that ask a question from the next level down first.

    Each has the whole of the old tree on every branch, less what is no longer needed there, so it
    classifies alike. Pruning can then drop a first question that was of no use.
    """
    for split in dict.fromkeys(child.split for child in node.children if child.split):
        attribute = node.subset.training.attributes[split.attribute]
        below = (node,) * (3 if attribute.numeric else attribute.size)
        yield grafted(node.subset, Node(node.subset, node.label, split, below), depth)


def merged(node: Node, loss: Loss, copies: int, depth: int) -> Iterator[Node]:
    """Yield the tree whose threshold is the nearest one of the same number that is asked below.

    A threshold that is slightly out gets patched by a later question. Nothing is then wrong, so
    `moved` sees no reason to move it.
    """
    if node.split is None:
        return
    attribute, cut = node.split.attribute, node.split.cut
    later = [
        n.split for path, n in node.walk() if path and n.split and n.split.attribute == attribute
    ]
    if later:
        nearest = min(later, key=lambda split: abs(split.cut - cut))
        tree = grafted(node.subset, Node(node.subset, node.label, nearest, node.children), depth)
        yield _tuned_below(tree, loss, copies, depth)


def raised(node: Node, loss: Loss, copies: int, depth: int) -> Iterator[Node]:
    """Yield the fullest branch's subtree in the node's place, if it may be the shorter."""
    fullest = max(node.children, key=lambda child: child.subset.counts.sum())
    if fullest.split is None:
        return
    weights, extra = node.subset.training.weights, 0.0
    for child in node.children:
        if child is not fullest:
            rows = child.subset.rows
            lost = _losses(fullest, rows, loss) - _losses(child, rows, loss)
            extra += copies * float(lost.sum() if weights is None else lost @ weights[rows])
    if extra < 2 * (code_length(node).model_bits - code_length(fullest).model_bits):
        yield grafted(node.subset, fullest, depth)


def _child(node: Node, answer: int) -> Node:
    """Return the subtree for an answer, or a leaf for a missing value that no row here had."""
    return node.children[answer] if answer < len(node.children) else Node(node.subset, node.label)


def _losses(tree: Node, rows: Ints, loss: Loss) -> Floats:
    """Return what any (rows,) of the training set would cost if they were sent down a tree."""
    training, found = tree.subset.training, np.empty(len(rows))

    def descend(node: Node, places: Ints, here: Ints) -> None:
        if node.split is None:
            found[places] = loss(node).take(training.labels.take(here))
            return
        progress.check()
        for answer, mask in enumerate(training.answers(node.split, here)):
            if len(taken := np.flatnonzero(mask)):
                descend(_child(node, answer), places.take(taken), here.take(taken))

    descend(tree, np.arange(len(rows)), rows)
    return found
