"""A tree and its errors as an actual string of bits, each field rounded up to whole bits."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesgui.arrays import Ints
from bayesgui.maths.mdl.subsets import Split, Subset
from bayesgui.maths.mdl.trees import Node, Path

Kind = Literal["shape", "attribute", "threshold", "leaf", "count", "which", "corrections"]


@dataclass(frozen=True)
class Field:
    kind: Kind
    bits: str
    value: int
    choices: int
    path: Path | None  # the node that it describes


@dataclass(frozen=True, eq=False)
class Decoded:
    fields: tuple[Field, ...]
    tree: Node
    predicted: Ints  # (rows,): the tree's classes
    wrong: tuple[int, ...]
    labels: Ints


def encode(tree: Node) -> str:
    """Return the message of a tree, which must be built on rows that are not merged."""
    training, fields = tree.subset.training, []
    for _, node in tree.walk():
        subset, split = node.subset, node.split
        fields.append((int(split is not None), 2 if subset.available else 1))
        if split:
            cuts = subset.cuts(split.attribute).tolist()
            fields.append((subset.available.index(split.attribute), len(subset.available)))
            fields.append((cuts.index(split.cut), len(cuts)))
        else:
            fields.append((node.label, training.classes))
    predicted, others = _predicted(tree), training.classes - 1
    wrong = np.flatnonzero(predicted != training.labels).tolist()
    corrections = 0
    for prediction, label in zip(
        predicted[wrong].tolist(), training.labels[wrong].tolist(), strict=True
    ):
        corrections = corrections * others + label - (label > prediction)
    rank = sum(math.comb(row, place) for place, row in enumerate(wrong, 1))
    fields += [
        (len(wrong), len(predicted) + 1),
        (rank, math.comb(len(predicted), len(wrong))),
        (corrections, others ** len(wrong)),
    ]
    return "".join(f"{value:0{_width(of)}b}" for value, of in fields if of > 1)


def decode(bits: str, root: Subset) -> Decoded:
    """Recover the tree and the labels from the bits and the attributes under `root`."""
    fields: list[Field] = []
    position = 0

    def read(kind: Kind, choices: int, path: Path | None = None) -> int:
        nonlocal position
        start, position = position, position + _width(choices)
        value = int(bits[start:position] or "0", 2)
        if position > start:
            fields.append(Field(kind, bits[start:position], value, choices, path))
        return value

    def node(subset: Subset, path: Path) -> Node:
        if not read("shape", 2 if subset.available else 1, path):
            return Node(subset, read("leaf", subset.training.classes, path))
        attribute = subset.available[read("attribute", len(subset.available), path)]
        cuts = subset.cuts(attribute)
        split = Split(attribute, int(cuts[read("threshold", len(cuts), path)]))
        branches = enumerate(subset.branches(split))
        return Node(subset, -1, split, tuple(node(each, (*path, i)) for i, each in branches))

    tree, rows, others = node(root, ()), len(root.rows), root.training.classes - 1
    count = read("count", rows + 1)
    rank = read("which", math.comb(rows, count))
    corrections = read("corrections", others**count)
    predicted = _predicted(tree)
    labels, row, wrong = predicted.copy(), rows, []
    for place in range(count, 0, -1):
        while math.comb(row, place) > rank:
            row -= 1
        rank -= math.comb(row, place)
        corrections, other = divmod(corrections, others)
        labels[row] = other + (other >= predicted[row])
        wrong.append(row)
    return Decoded(tuple(fields), tree, predicted, tuple(wrong[::-1]), labels)


def _predicted(tree: Node) -> Ints:
    predicted = np.empty(len(tree.subset.rows), np.intp)
    for _, node in tree.walk():
        if not node.split:
            predicted[node.subset.rows] = node.label
    return predicted


def _width(choices: int) -> int:
    return (choices - 1).bit_length()
