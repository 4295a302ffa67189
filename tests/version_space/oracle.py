"""Conjunctions by brute force, sharing no code with the product."""

from itertools import product

import numpy as np

from bayesgui.data.table import Table, coded
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.spaces import Conjunctions


def hypotheses(shape):
    return [*product(*(range(-1, width) for width in shape)), ()]


def instances(shape):
    return list(product(*map(range, shape)))


def covers(hypothesis, instance):
    return bool(hypothesis) and all(h in (-1, x) for h, x in zip(hypothesis, instance, strict=True))


def fillings(shape, instance):
    """Every instance that one with blanks, coded -1, may be."""
    return list(
        product(*([x] if x != -1 else range(w) for x, w in zip(instance, shape, strict=True)))
    )


def fits(shape, hypothesis, instance, label):
    return any(covers(hypothesis, x) == label for x in fillings(shape, instance))


def consistent(shape, rows):
    return [h for h in hypotheses(shape) if all(fits(shape, h, *row) for row in rows)]


def boundaries(shape, members):
    reach = {h: {x for x in instances(shape) if covers(h, x)} for h in members}
    return (
        {h for h in members if not any(reach[other] < reach[h] for other in members)},
        {h for h in members if not any(reach[other] > reach[h] for other in members)},
    )


def as_examples(shape, rows):
    codes = np.array([x for x, _ in rows], np.int16).reshape(-1, len(shape)).T
    return TrainingSet(Conjunctions(shape), codes, np.array([label for _, label in rows], bool))


def as_table(codes, labels, width):
    """`codes` has a row for each example."""
    columns = [coded(f"a{i}", each, map(str, range(width))) for i, each in enumerate(codes.T)]
    return Table("made", (*columns, coded("label", labels, ("no", "yes"), "label")))
