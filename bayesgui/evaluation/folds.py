"""The folds of a dataset, and the groups of rows that they must not part."""

from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Ints
from bayesgui.data.table import Column
from bayesgui.datasets.dataset import Dataset
from bayesgui.errors import InputError
from bayesgui.evaluation.spec import Testing
from bayesgui.maths.evaluation import folds as maths
from bayesgui.notices import Notice


@dataclass(frozen=True, eq=False)
class Folds:
    of_rows: Ints  # the fold of each of the dataset's rows
    count: int
    method: str
    unit: str  # what a fold is: a "fold", a "row" or an "id"
    seed: int | None  # None where chance has no part
    notices: tuple[Notice, ...]
    group: str = ""  # the name of the column whose equal values stay together

    def confined(self, codes: Ints, count: int) -> Bools:
        """Say which of `count` values occur among the (rows,) codes, but in one fold only."""
        some = np.full(count, -1)
        some[codes] = self.of_rows
        some[codes[self.of_rows != some.take(codes)]] = -1
        return some >= 0


def deal(dataset: Dataset, testing: Testing) -> Folds:
    """Deal the rows out, by class if they have classes, and by group if there are groups."""
    rows, group = len(dataset.rows), group_of(dataset, testing)
    if rows < 2:
        raise InputError("Cross-validation needs two rows at least: one to learn, one to test.")
    ids, notices = _grouping(dataset, group, testing.group is not None) if group else (None, [])
    units = rows if ids is None else int(ids.max()) + 1
    count = units if testing.method == "leave-one-out" else min(testing.folds, units)
    if count == rows:
        return Folds(np.arange(rows), rows, "Leave-one-out", "row", None, tuple(notices))
    labels = np.zeros(rows, np.uint8) if dataset.needs.label == "number" else dataset.labels
    rng = np.random.default_rng(testing.seed if count < units else 0)
    if ids is None:
        dealt = maths.stratified(labels, count, rng)
    else:
        dealt = maths.grouped(labels, ids, count, rng)
    by = group.name if group and ids is not None else ""
    if count == units:
        unit = "id" if testing.group is None else "group"
        return Folds(dealt, count, f"Leave one {unit} out", unit, None, tuple(notices), by)
    method = f"{count}-fold cross-validation"
    return Folds(dealt, count, method, "fold", testing.seed, tuple(notices), by)


def group_of(dataset: Dataset, testing: Testing) -> Column | None:
    """Return the column that was chosen or, unless none was wanted, an id that repeats."""
    if testing.group == "":
        return None
    return dataset.table.by_key.get(testing.group or "") or dataset.group


def _grouping(dataset: Dataset, group: Column, chosen: bool) -> tuple[Ints | None, list[Notice]]:
    """Number the groups from 0, if there are several to hold out. A missing value is its own."""
    name, missing = words.quoted(group.name), group.missing[dataset.rows]
    if group.key == dataset.label.key:
        raise InputError(f"{name} is what the model predicts, so it cannot group the folds.")
    distinct, known = np.unique(dataset.values(group)[~missing], return_inverse=True)
    ids: Ints = len(distinct) + missing.cumsum() - 1
    ids[~missing] = known
    if not ids.any():
        if chosen:
            raise InputError(f"Every row has the same {name}, so no group can be held out.")
        text = f"Every row has the same {name}, so the test says nothing of a new one."
        return None, [Notice(text, "data")]
    if ids.max() == len(ids) - 1:
        return None, []
    text = (
        f"Rows that share {name} are held out together, in {ids.max() + 1:,} groups, so that "
        "none is predicted from another of its group."
    )
    if group.key in dataset.keys:
        text += " It is also an input, whose held-out values are therefore all new."
    return ids, [Notice(text, "data")]
