"""A decision tree with the shortest two-part message, or one that is built by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesgui import progress, words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.data import dates
from bayesgui.data.table import MISSING, Column, distinct_names
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import column_notices
from bayesgui.datasets.selection import Needs
from bayesgui.learners.model import FittedModel, Probabilities
from bayesgui.maths.mdl import frontiers, search, trees
from bayesgui.maths.mdl.subsets import Attribute, Split, Subset, TrainingSet
from bayesgui.maths.mdl.trees import CodeLength, Node, Path
from bayesgui.notices import Notice

# Constants are kept because missing is a value here: one value with gaps can be asked about.
NEEDS = Needs(
    "A tree",
    "classes",
    ("category", "number"),
    most_classes=100,
    most_levels=100,
    holes=True,
    constants=("category", "number"),
)
MOST_COPIES = 1000
MISSING_ANSWER = "missing"


class GivenSplit(NamedTuple):
    """The node at `path` asks about the column with this key."""

    path: Path
    column: str
    threshold: float  # of a number: values up to this take the first branch


@dataclass(frozen=True)
class Options:
    copies: int = 1  # of each row
    splits: tuple[GivenSplit, ...] | None = None  # None searches for the best tree


@dataclass(frozen=True)
class TreeNode:
    """A node has a child for each answer, and a last one for missing if rows here needed it."""

    counts: tuple[int, ...]  # of the fitted rows, by class
    input: int | None = None  # its place in the schema; None for a leaf
    threshold: float | None = None  # of a number, whose answers are up to it and above it
    codes: tuple[int, ...] = ()  # of a category: the level that each answer stands for
    children: tuple["TreeNode", ...] = ()

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1

    def answers(self, values: Floats | Ints) -> Iterator[Bools]:
        """Yield, for each answer and then for missing, which of the (rows,) values give it."""
        if self.threshold is None:
            yield from (values == code for code in (*self.codes, MISSING))
        else:
            yield from (values <= self.threshold, values > self.threshold, np.isnan(values))


@dataclass(frozen=True, eq=False)
class DecisionTree(FittedModel):
    """A row is answered by Laplace's rule, at the last node on its way that had fitted rows."""

    classes: tuple[str, ...]  # in alphabetical order, in which the first of a tie is chosen
    root: TreeNode
    length: CodeLength
    copies: int
    exact: bool | None  # whether the search covered every tree; None if it was built by hand

    def predict(self, inputs: Sequence[Column]) -> Probabilities:
        reached = np.zeros(len(inputs[0].values), np.intp)
        counts: list[tuple[int, ...]] = []

        def descend(node: TreeNode, rows: Ints) -> None:
            progress.check()
            reached[rows] = len(counts)
            counts.append(node.counts)
            if node.input is not None:
                answers = node.answers(inputs[node.input].values[rows])
                for child, taken in zip(node.children, answers, strict=False):
                    if any(child.counts) and taken.any():
                        descend(child, rows[taken])

        descend(self.root, np.arange(len(reached)))
        by_node = np.array(counts, float).T + 1
        return Probabilities(self.classes, (by_node / by_node.sum(axis=0)).take(reached, axis=1))

    def nested(self) -> str | dict[str, Any]:
        """Return a class, or {input: {answer: subtree}}, with every name and threshold in full."""

        def plain(node: TreeNode, inherited: str) -> str | dict[str, Any]:
            label = self.classes[int(np.argmax(node.counts))] if any(node.counts) else inherited
            if node.input is None:
                return label
            field = self.schema.inputs[node.input]
            if node.threshold is None:
                answers = [field.levels[code] for code in node.codes]
            else:
                threshold = (dates.exact if field.dated else words.exact)(node.threshold)
                answers = [f"{sign} {threshold}" for sign in ("<=", ">")]
            branches = zip(distinct_names([*answers, MISSING_ANSWER]), node.children, strict=False)
            return {field.name: {answer: plain(child, label) for answer, child in branches}}

        return plain(self.root, "")


@dataclass(frozen=True, eq=False)
class EncodedDataset:
    """A dataset is sorted into whole numbers once, for any number of trees to be built on it."""

    dataset: Dataset
    classes: tuple[str, ...]  # in alphabetical order, which is the code's
    label_codes: tuple[int, ...]  # each class's code in the label
    columns: tuple[Column, ...]  # the attributes: the inputs that have two values
    # What each attribute's codes stand for: its numbers, or the codes of its levels.
    values: tuple[Floats | Ints, ...]
    training: TrainingSet

    @cached_property
    def root(self) -> Subset:
        return self.training.merged().root()

    @cached_property
    def frontier(self) -> frontiers.Frontier | None:
        return frontiers.exact_frontier(self.root)

    def threshold(self, split: Split) -> float | None:
        numeric = self.training.attributes[split.attribute].numeric
        return float(self.values[split.attribute][split.cut]) if numeric else None

    def given(self, path: Path, split: Split) -> GivenSplit:
        return GivenSplit(path, self.columns[split.attribute].key, self.threshold(split) or 0.0)

    def splits_of(self, tree: Node) -> tuple[GivenSplit, ...]:
        return tuple(self.given(path, node.split) for path, node in tree.walk() if node.split)

    def build(self, root: Subset, splits: Sequence[GivenSplit]) -> Node:
        """Build the tree of those `splits` that the rows under `root` can make."""
        by_path = {split.path: split for split in splits}
        places = {column.key: place for place, column in enumerate(self.columns)}

        def choose(path: Path, subset: Subset) -> Split | None:
            given = by_path.get(path)
            if given is None or places.get(given.column) not in subset.available:
                return None
            attribute = places[given.column]
            code = np.searchsorted(self.values[attribute], given.threshold, "right") - 1
            return subset.nearest(attribute, int(code))

        return trees.build(root, choose)


@dataclass(frozen=True, eq=False)
class TreeFit:
    model: DecisionTree
    tree: Node  # the same tree, with the rows at each node
    notices: tuple[Notice, ...]


def fit(dataset: Dataset, options: Options) -> TreeFit:
    """Find the tree with the shortest message, or build the one that the options give."""
    return fit_encoded(encode(dataset), options)


def encode(dataset: Dataset) -> EncodedDataset:
    """Rank each input's values, and number the classes alphabetically."""
    columns: list[Column] = []
    values, attributes = [], []
    codes = np.empty((len(dataset.inputs), len(dataset.rows)), np.int32)
    for place, column in enumerate(dataset.inputs):
        progress.report("Sorting the columns", place / len(dataset.inputs))
        distinct, codes[len(columns)], size = _ranked(column, dataset.values(column))
        if size > 1:
            columns.append(column)
            values.append(distinct)
            attributes.append(Attribute(size, column.kind == "number", size > len(distinct)))
    order = sorted(range(len(dataset.classes)), key=dataset.classes.__getitem__)
    labels = np.argsort(order).astype(np.int32).take(dataset.labels)
    return EncodedDataset(
        dataset,
        tuple(dataset.classes[place] for place in order),
        tuple(dataset.codes[order].tolist()),
        tuple(columns),
        tuple(values),
        TrainingSet(tuple(attributes), codes[: len(columns)], labels, len(order)),
    )


def fit_encoded(encoded: EncodedDataset, options: Options) -> TreeFit:
    """Fit a tree to a dataset that is already encoded."""
    dataset, copies, exact = encoded.dataset, options.copies, None
    varied = set(encoded.columns)
    notices = column_notices({"constant": [c for c in dataset.inputs if c not in varied]})
    if options.splits is None:
        tree = search.best_tree(encoded.root, copies, encoded.frontier)
        exact = encoded.frontier is not None
    else:
        tree = encoded.build(encoded.root, options.splits)
        if lost := len(options.splits) - len(encoded.splits_of(tree)):
            splits = words.counted(lost, "split")
            notices.append(Notice(f"Left out: {splits} that these rows and columns cannot make."))
    root, length = _plain(encoded, tree, copies), trees.code_length(tree, copies)
    model = DecisionTree(dataset.schema, encoded.classes, root, length, copies, exact)
    return TreeFit(model, tree, tuple(notices))


def _plain(encoded: EncodedDataset, node: Node, copies: int) -> TreeNode:
    counts, split = tuple((copies * node.subset.counts).tolist()), node.split
    if split is None:
        return TreeNode(counts)
    threshold = encoded.threshold(split)
    return TreeNode(
        counts,
        encoded.dataset.inputs.index(encoded.columns[split.attribute]),
        threshold,
        tuple(encoded.values[split.attribute].tolist()) if threshold is None else (),
        tuple(_plain(encoded, child, copies) for child in node.children),
    )


def _ranked(column: Column, values: Floats | Ints) -> tuple[Floats | Ints, Ints, int]:
    """Return the values that occur, each row's place among them, and the number of places.

    Missing takes a place of its own, after the others.
    """
    if column.kind == "number":
        distinct, places = np.unique(values, return_inverse=True)
        return distinct[~np.isnan(distinct)], places, len(distinct)
    occurs = np.bincount(values + 1, minlength=len(column.levels) + 1) > 0
    known = occurs[1:]
    places = np.append(known.cumsum() - 1, known.sum())[np.asarray(values, np.intp)]
    return np.flatnonzero(known), places, int(occurs.sum())
