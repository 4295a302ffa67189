"""The polynomial whose degree has the shortest two-part message."""

from dataclasses import dataclass, replace

import numpy as np

from bayesgui.datasets.dataset import Dataset
from bayesgui.errors import InputError
from bayesgui.learners.polynomial import MOST_BASIS_VALUES, Polynomial, x_and_y
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.maths.mdl.degrees import Comparison, compare_degrees
from bayesgui.notices import Notice


@dataclass(frozen=True)
class Options:
    resolution: float | None = None  # of y; None is the step that it was recorded to
    degree: int | None = None  # None is the winner


@dataclass(frozen=True, eq=False)
class Fit:
    model: Polynomial
    notices: tuple[Notice, ...]


def fit(dataset: Dataset, options: Options) -> Fit:
    """Fit the curve of the degree that wins on these rows, or of the one that is given."""
    return chosen(dataset, compare(dataset, options.resolution), options.degree)


def compare(dataset: Dataset, resolution: float | None) -> Comparison:
    """Find the shortest message of every degree that the rows allow."""
    x, y = x_and_y(dataset)
    if resolution and np.abs(y).max() > 1e15 * resolution:
        raise InputError("That resolution is finer than y is stored to; choose a coarser one.")
    return compare_degrees(x, y, resolution, min(MOST_DEGREE, MOST_BASIS_VALUES // len(x) - 1))


def chosen(dataset: Dataset, found: Comparison, degree: int | None) -> Fit:
    """Take the least-squares curve of a degree, or of the winner, before it is rounded."""
    top, notices = len(found.messages) - 1, []
    degree = found.best if degree is None else min(degree, top)
    basis = replace(found.basis, steps=found.basis.steps[:degree, : degree + 1])
    if found.rounded:
        text = f"y is rounded to the resolution, {found.delta:.6g}, to be sent."
        notices.append(Notice(text, "data"))
    if top < MOST_DEGREE:
        notices.append(Notice(f"These rows allow degree {top} at most.", "fit"))
    return Fit(Polynomial(dataset.schema, basis, found.weights[: degree + 1]), tuple(notices))
