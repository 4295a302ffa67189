"""The two-part code for a decision tree and the labels that it gets wrong.

The receiver knows the number of rows, the domains and every row's attributes. Nodes go in
preorder. Each costs 1 bit to say leaf or split, unless nothing is left to ask. A split names one
of the available attributes and, for a number, one of its thresholds; a leaf names its class. Then
come how many rows are wrong, which, and their right classes.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass

from bayesgui import progress
from bayesgui.maths.mdl.subsets import Split, Subset

MOST_DEPTH = 40  # of a tree that is searched for

Path = tuple[int, ...]  # the branches taken from the root


@dataclass(frozen=True, eq=False)
class Node:
    subset: Subset
    label: int
    split: Split | None = None
    children: tuple["Node", ...] = ()

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Node"]]:
        """Yield each node with its path, in preorder."""
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk((*path, index))

    @property
    def errors(self) -> int:
        """Count the rows here that are not of the node's class."""
        return int(self.subset.counts.sum() - self.subset.counts[self.label])


@dataclass(frozen=True)
class CodeLength:
    """A message has these errors, and these bits in each of its parts."""

    errors: int
    shape: float
    attributes: float
    thresholds: float
    leaves: float
    count: float
    which: float
    corrections: float

    @property
    def model_bits(self) -> float:
        return self.shape + self.attributes + self.thresholds + self.leaves

    @property
    def data_bits(self) -> float:
        return self.count + self.which + self.corrections

    @property
    def total_bits(self) -> float:
        return self.model_bits + self.data_bits

    @property
    def items(self) -> tuple[float, ...]:
        return astuple(self)[1:]


def build(
    subset: Subset,
    choose: Callable[[Path, Subset], Split | None],
    path: Path = (),
    inherited: int = 0,
) -> Node:
    """Build the tree whose splits `choose` gives.

    Each node takes its commonest class, the first in a tie, or its parent's if it has no row.
    """
    progress.check()
    label = int(subset.counts.argmax()) if len(subset.rows) else inherited
    split = choose(path, subset)
    branches = enumerate(subset.branches(split) if split else ())
    children = (build(branch, choose, (*path, index), label) for index, branch in branches)
    return Node(subset, label, split, tuple(children))


def node_bits(subset: Subset, split: Split | None) -> tuple[float, float, float, float]:
    """Return one node's bits for its shape, attribute, threshold and class."""
    if split is None:
        return float(bool(subset.available)), 0, 0, math.log2(subset.training.classes)
    return 1, math.log2(len(subset.available)), math.log2(len(subset.cuts(split.attribute))), 0


def split_bits(subset: Subset, split: Split) -> float:
    """Return roughly what a split and its leaves cost more than one leaf, without sorting."""
    attribute = subset.training.attributes[split.attribute]
    branches, cuts = attribute.size, 1
    if attribute.numeric:
        branches, cuts = 2, min(attribute.size, len(subset.rows)) - 1
    leaf = 1 + math.log2(subset.training.classes)
    return 1 + math.log2(len(subset.available) * cuts) + (branches - 1) * leaf


def error_bits(rows: int, errors: int, classes: int) -> tuple[float, float, float]:
    """Return the bits that say how many rows are wrong, which, and their right classes."""
    fewer = min(errors, rows - errors)
    if fewer < 200:
        which = math.log2(math.comb(rows, fewer))
    else:
        logs = (math.lgamma(count + 1) for count in (errors, rows - errors))
        which = (math.lgamma(rows + 1) - sum(logs)) / math.log(2)
    return math.log2(rows + 1), which, errors * math.log2(max(classes - 1, 1))


def code_length(tree: Node, copies: int = 1) -> CodeLength:
    nodes = [node for _, node in tree.walk()]
    errors = copies * sum(node.errors for node in nodes if not node.split)
    model = zip(*(node_bits(node.subset, node.split) for node in nodes), strict=True)
    rows, classes = copies * int(tree.subset.counts.sum()), tree.subset.training.classes
    items = [*map(math.fsum, model), *error_bits(rows, errors, classes)]
    return CodeLength(errors, *items)


def raw_bits(rows: int, classes: int) -> float:
    return rows * math.log2(classes)


def false_kraft_sums(rows: int) -> tuple[float, float, float]:
    """Sum 2^-bits over all sets of wrong rows, for three charges that leave out their number.

    They are log2 C(n, k); log2 n for each error; and n times the entropy of k/n.
    """
    rates = ((k, k / rows) for k in range(rows + 1))
    entropy = sum(math.comb(rows, k) * p**k * (1 - p) ** (rows - k) for k, p in rates)
    return rows + 1.0, (1 + 1 / rows) ** rows, entropy
