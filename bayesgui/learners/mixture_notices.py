"""What is doubtful about a fitted mixture, as notices."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Ints
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.outliers import gross_outliers
from bayesgui.maths.em.run import Stopping, Trace
from bayesgui.maths.em.search import MOST_COMPONENTS, SCOUTED_ROWS, USUAL_MOST_K
from bayesgui.notices import Notice

_NEW_START = "Try New start, under Start and stop."


def unidentified(data: Observations, mixture: Mixture) -> Iterator[Notice]:
    """Say so if the categories cannot tell this model's parameters apart."""
    k = len(mixture.weights)
    if data.outcomes and k > 1 and not mixture.names and not data.identifies(k, mixture.family):
        cells = int(data.outcomes.vocabulary.cells)
        text = (
            f"The model has {mixture.free_parameters:,} parameters, but a table of {cells:,} "
            f"patterns can identify only {cells - 1:,}, so other profiles fit just as well."
        )
        yield Notice(text, "fit", warning=True, advice="Use fewer components or more columns.")


def holes(data: Observations) -> Iterator[Notice]:
    """Say how many incomplete rows are in the fit, if any are."""
    if data.patterns is not None:
        rows = words.counted(data.rows - len(data.patterns.complete_rows), "incomplete row")
        cells = words.counted(data.missing_cells, "missing cell")
        yield Notice(f"{rows} kept, with {cells} as hidden variables.", "data")


def outliers(dataset: Dataset, data: Observations) -> tuple[Notice, Ints] | None:
    """Name the gross outliers, if there are any, and return their rows in the table."""
    found = gross_outliers(data)
    if not found:
        return None
    columns = [column for column in dataset.inputs if column.kind == "number"]
    cells = dict.fromkeys((int(dataset.rows[place]), columns[index]) for place, index in found)
    named = (
        f"row {row + 1:,} ({words.quoted(column.name)} is {column.cell(row)})"
        for row, column in cells
    )
    text = (
        f"Far from all the other rows, and bending the fit: {words.listed(named, 3, len(cells))}."
    )
    return Notice(text, "fit", warning=True), np.unique([row for row, _ in cells])


def of_search(
    dataset: Dataset, data: Observations, k: int, tried: int, most_k: int | None
) -> Iterator[Notice]:
    """Say what is doubtful about the `k` that BIC chose, of those up to `tried`."""
    if data.heaped:
        names = [words.quoted(each.name) for each in dataset.inputs if each.kind == "number"]
        steps = (f"{data.resolution[each]:.4g} apart in {names[each]}" for each in data.heaped)
        text = (
            f"Values lie in heaps, {words.listed(steps, 3)}. The search takes that for rounding, "
            "and not for groups."
        )
        yield Notice(text, "fit")
    if data.outcomes and all(data.outcomes.vocabulary.texts) and not data.columns:
        text = (
            "BIC charges each component for every word, so on text it keeps few. Choose the "
            "number yourself to see finer subjects."
        )
        yield Notice(text, "fit")
    if k > 1 and k == (most_k or MOST_COMPONENTS):
        text = f"The largest k allowed, {k}, has won, so more components may fit better."
        yield Notice(text, "fit", warning=True)
    elif k == tried > USUAL_MOST_K and data.rows > SCOUTED_ROWS:
        text = (
            f"The largest k tried, {k}, has won. On so many rows BIC buys ever more components to "
            "follow groups that are not quite Gaussian, so count the groups by ICL."
        )
        yield Notice(text, "fit", warning=True)


def degeneracies(
    run: Trace[Mixture], rows: int, finished: bool, searched: bool
) -> Iterator[Notice]:
    """Name the components that rest on the floor, have too few rows, or are identical."""
    mixture, floored = run.mixture, run.mixture.shapes.floored
    if floored.any():
        sequel = "Try another start, fewer components, or leaving out a column."
        if mixture.names:
            sequel = "Show more labels, or leave out a column."
        elif searched:
            sequel = "The search has scored them as repeated values, which may be no true groups."
        text = (
            f"The variance floor is reached, or nearly, by {_components(mixture, floored)}: the "
            "rows there share a value or lie in a flat plane, so the likelihood flatters the fit. "
            f"{sequel}"
        )
        mostly = bool(2 * floored.sum() > len(floored))
        yield Notice(text, "fit", warning=mostly or not searched)
    if run.iteration and (starved := mixture.collapsed(rows) & ~floored).any():
        needed = mixture.family.rows_needed(mixture.means.shape[1])
        which = _components(mixture, starved)
        text = (
            f"Too few rows belong to {which}: a shape of its own takes {needed:,}."
            if needed > 1
            else f"Almost no rows belong to {which}."
        )
        advice = "Drag the centre to some points." if mixture.means.size else _NEW_START
        yield Notice(text, "fit", warning=True, advice=advice)
    if not mixture.names and (twins := mixture.twins(0.01 if finished else 1e-9)).any():
        notice = identical(_components(mixture, twins).capitalize())
        yield notice if mixture.means.size else replace(notice, advice=_NEW_START)


def identical(which: str) -> Notice:
    text = f"{which} are identical, so they share every row alike and EM cannot part them."
    return Notice(text, "fit", warning=True, advice="Move one of them.")


def why_stopped(stopping: Stopping, run: Trace[Any]) -> Notice:
    if run.reason == "converged":
        text = (
            f"Converged at iteration {run.iteration:,}: the log-likelihood gained less than "
            f"{words.number(stopping.tolerance, 1)} per row."
        )
        return Notice(text, "convergence")
    scores = run.log_likelihoods
    text = (
        f"Stopped at the limit of {words.counted(stopping.most_iterations, 'iteration')}; the last "
        f"gained {words.number(scores[-1] - scores[-2])}. Raise the limit to go on."
    )
    return Notice(text, "convergence", warning=stopping.tolerance > 0)


def _components(mixture: Mixture, which: Bools) -> str:
    if mixture.names:
        return words.listed(map(words.quoted, compress(mixture.names, which)))
    indices = (np.flatnonzero(which) + 1).tolist()
    return f"{'components' if len(indices) > 1 else 'component'} {words.listed(indices)}"
