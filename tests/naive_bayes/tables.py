"""Seeded tables, and a classifier written the slow and obvious way."""

import math
import re
from collections import Counter

import numpy as np

from bayesgui.data.table import Table, categories, numbers
from bayesgui.evaluation.spec import Testing
from bayesgui.maths.floor import sigma_floor

WORDS = [f"w{i}" for i in range(25)]


def mixed(seed, rows=40, classes=3, holes=0.15):
    """Numbers, categories and text that all bear on the label, with rare values and gaps."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) % classes)

    def holed(cells):
        return [None if rng.random() < holes else cell for cell in cells]

    texts = [
        " ".join(WORDS[min(k + int(i), 24)] for i in rng.geometric(0.25, rng.integers(1, 7)))
        for k in y
    ]
    columns = (
        numbers("a", holed(y + rng.normal(size=rows))),
        numbers("b", holed((rng.normal(size=rows) * y).round(1))),  # constant in the first class
        categories(
            "c", holed(f"c{k + i}" for k, i in zip(y, rng.geometric(0.6, rows), strict=True))
        ),
        categories("t", holed(texts), kind="text"),
        categories("y", [f"k{k}" for k in y], "label"),
    )
    return Table("mixed", columns)


def by(leave_one_out, folds=10):
    return Testing("leave-one-out" if leave_one_out else "folds", folds)


def labelled(y, **columns):
    made = [
        categories(name, cells) if isinstance(cells[0], str) else numbers(name, cells)
        for name, cells in columns.items()
    ]
    return Table("table", (*made, categories("y", map(str, y), "label")))


def obvious(table, train, row, spec):
    """A row's probabilities by class name, learnt from the rows `train`."""
    label = table.label
    members = {k: [i for i in train if label.cell(i) == k] for k in label.levels}

    def share(count, total, values):
        added = {"none": 0, "m": spec.m / values}.get(spec.smoothing, 1)
        return (count + added) / (total + added * values) if total + added else 1 / values

    def log(p):
        return math.log(p) if p else -math.inf

    scores = {}
    for k, own in members.items():
        score = log(len(own) + (spec.smoothing == "weka")) if own else -math.inf
        for column in table.columns:
            if column is label or column.missing[row]:
                continue
            everyone, ours = ([i for i in rows if not column.missing[i]] for rows in (train, own))
            if column.kind == "number":
                whole, values = column.values[everyone], column.values[ours or everyone]
                if np.ptp(whole):
                    sigma = max(values.std(), sigma_floor(whole, whole.std()))
                    score -= 0.5 * ((column.values[row] - values.mean()) / sigma) ** 2 + log(sigma)
            elif column.kind == "category":
                seen, cells = {column.cell(i) for i in everyone}, [column.cell(i) for i in ours]
                if column.cell(row) in seen:
                    score += log(share(cells.count(column.cell(row)), len(cells), len(seen)))
            else:
                split = {i: re.findall(r"\w\w+", column.cell(i).lower()) for i in (*everyone, row)}
                vocabulary = {word for i in everyone for word in split[i]}
                if spec.text == "bernoulli":
                    for word in vocabulary:
                        alike = sum((word in split[i]) == (word in split[row]) for i in ours)
                        score += log(share(alike, len(ours), 2))
                else:
                    used = Counter(word for i in ours for word in split[i])
                    for word in filter(vocabulary.__contains__, split[row]):
                        score += log(share(used[word], used.total(), len(vocabulary)))
        scores[k] = score
    with np.errstate(invalid="ignore"):
        probabilities = np.exp(np.array([*scores.values()]) - max(scores.values()))
    return probabilities / probabilities.sum()
