"""A tree and its errors as an actual string of bits, each field rounded up to whole bits."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesgui.arrays import Ints
from bayesgui.maths.mdl.cases import Reach, Split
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
    guesses: Ints  # the tree's class for each row
    wrong: tuple[int, ...]
    labels: Ints


def encode(tree: Node) -> str:
    """`tree` must be built on cases that are not merged."""
    cases, fields = tree.reach.cases, []
    for _, node in tree.walk():
        reach, split = node.reach, node.split
        fields.append((int(split is not None), 2 if reach.available else 1))
        if split:
            cuts = reach.cuts(split.attribute).tolist()
            fields.append((reach.available.index(split.attribute), len(reach.available)))
            fields.append((cuts.index(split.cut), len(cuts)))
        else:
            fields.append((node.label, cases.classes))
    guesses, others = _guesses(tree), cases.classes - 1
    wrong = np.flatnonzero(guesses != cases.labels).tolist()
    corrections = 0
    for guess, label in zip(guesses[wrong].tolist(), cases.labels[wrong].tolist(), strict=True):
        corrections = corrections * others + label - (label > guess)
    rank = sum(math.comb(row, place) for place, row in enumerate(wrong, 1))
    fields += [
        (len(wrong), len(guesses) + 1),
        (rank, math.comb(len(guesses), len(wrong))),
        (corrections, others ** len(wrong)),
    ]
    return "".join(f"{value:0{_width(of)}b}" for value, of in fields if of > 1)


def decode(bits: str, root: Reach) -> Decoded:
    """Reads the attributes under `root`, and never its labels."""
    fields: list[Field] = []
    position = 0

    def read(kind: Kind, choices: int, path: Path | None = None) -> int:
        nonlocal position
        start, position = position, position + _width(choices)
        value = int(bits[start:position] or "0", 2)
        if position > start:
            fields.append(Field(kind, bits[start:position], value, choices, path))
        return value

    def node(reach: Reach, path: Path) -> Node:
        if not read("shape", 2 if reach.available else 1, path):
            return Node(reach, read("leaf", reach.cases.classes, path))
        attribute = reach.available[read("attribute", len(reach.available), path)]
        cuts = reach.cuts(attribute)
        split = Split(attribute, int(cuts[read("threshold", len(cuts), path)]))
        branches = enumerate(reach.branches(split))
        return Node(reach, -1, split, tuple(node(each, (*path, i)) for i, each in branches))

    tree, rows, others = node(root, ()), len(root.rows), root.cases.classes - 1
    count = read("count", rows + 1)
    rank = read("which", math.comb(rows, count))
    corrections = read("corrections", others**count)
    guesses = _guesses(tree)
    labels, row, wrong = guesses.copy(), rows, []
    for place in range(count, 0, -1):
        while math.comb(row, place) > rank:
            row -= 1
        rank -= math.comb(row, place)
        corrections, other = divmod(corrections, others)
        labels[row] = other + (other >= guesses[row])
        wrong.append(row)
    return Decoded(tuple(fields), tree, guesses, tuple(wrong[::-1]), labels)


def _guesses(tree: Node) -> Ints:
    guesses = np.empty(len(tree.reach.rows), np.intp)
    for _, node in tree.walk():
        if not node.split:
            guesses[node.reach.rows] = node.label
    return guesses


def _width(choices: int) -> int:
    return (choices - 1).bit_length()
