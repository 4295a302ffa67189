"""The triangular factor R of a tall matrix, and the columns that it shows to be redundant."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import map_shares, scratch

# For each column that is a linear function of earlier ones, the places of those.
Dependence = dict[int, tuple[int, ...]]

ROUNDING = 4 * float(np.finfo(float).eps)
_WELL_CONDITIONED = 1e-5  # the least eigenvalue at which the Gram matrix keeps eleven digits
_WORKING_COPIES = 3  # keeps a block within the cache
_INVOLVED = 1e-6  # of a dependent column's length, for another to count among its sources


def scattered(rows: int, most: int) -> Ints:
    """Return up to `most` rows in order, spaced so that no repeating pattern is missed."""
    if rows <= most:
        return np.arange(rows)
    places = np.arange(most)
    return ((places + places**2 * 0.6180339887 % 1) * (rows / most)).astype(np.intp)


def middles(columns: Sequence[Floats]) -> Floats:
    """Return a value near the median of each (rows,) column, which no outlier can drag away."""
    some = scattered(len(columns[0]), 1001)
    every = len(some) == len(columns[0])
    sample = np.array(columns if every else [values[some] for values in columns])
    sample.sort()
    return sample[:, len(some) // 2].copy()


def centre_into(out: Floats, columns: Sequence[Floats], centre: Floats, block: slice) -> None:
    """Fill (columns, block) `out` with that block of the columns, less their `centre`."""
    for place, values in enumerate(columns):
        out[place] = values[block]
    out -= centre[:, None]


def triangular_factor(columns: Sequence[Floats], centre: Floats) -> Floats:
    """Return the square R of the QR decomposition of these (rows,) columns less their `centre`.

    Cholesky's factor of the Gram matrix takes one quick pass, but squares the condition number.
    Where that would cost digits, Householder's reflections go through the rows again.
    """
    size, rows = len(columns), len(columns[0])

    def centred(blocks: Iterable[slice]) -> Iterator[Floats]:
        for block in blocks:
            part = scratch("centred", size, block.stop - block.start)
            centre_into(part, columns, centre, block)
            yield part

    def products(blocks: Iterable[slice]) -> Floats:
        return sum((part @ part.T for part in centred(blocks)), np.zeros((size, size)))

    def reflected(blocks: Iterable[slice]) -> Floats:
        return square_factor(np.vstack([np.linalg.qr(part.T, "r") for part in centred(blocks)]))

    gram = reduce(np.add, map_shares(products, rows, _WORKING_COPIES * size))
    if well_conditioned(gram):
        return np.asarray(np.linalg.cholesky(gram).T, float)
    return square_factor(np.vstack(map_shares(reflected, rows, _WORKING_COPIES * size)))


def well_conditioned(gram: Floats) -> bool:
    """Say whether the columns that have this (n, n) Gram matrix are far from dependent."""
    lowered = gram.copy()
    lowered.flat[:: len(gram) + 1] *= 1 - _WELL_CONDITIONED
    try:
        np.linalg.cholesky(lowered)
    except np.linalg.LinAlgError:
        return False
    return True


def square_factor(matrix: Floats) -> Floats:
    """Return the (n, n) R of an (any, n) matrix."""
    factor = np.zeros((matrix.shape[1],) * 2)
    factor[: len(matrix)] = np.linalg.qr(matrix, "r")
    return factor


def dependence(factor: Floats, sizes: Floats, tolerance: float) -> Dependence:
    """Find the columns of an (n, n) factor that earlier ones determine.

    What those leave of such a column is under `tolerance` of its length, or is no more than the
    rounding of the values as they were stored. `sizes` are the (n,) lengths before any centring.
    """
    lengths, left = np.linalg.norm(factor, axis=0), np.abs(factor.diagonal())
    if (left > tolerance * lengths).all():
        recipes = np.linalg.inv(factor) * left
        if (left > ROUNDING * (sizes @ np.abs(recipes))).all():
            return {}
    # Gram and Schmidt's process, which keeps the recipe of what is left of each column.
    rests, recipes, found = factor.T.copy(), np.eye(len(factor)), {}
    for place, (rest, recipe) in enumerate(zip(rests, recipes, strict=True)):
        length = np.linalg.norm(rest)
        if length <= max(tolerance * lengths[place], ROUNDING * (sizes @ np.abs(recipe))):
            involved = np.abs(recipe) * lengths > max(_INVOLVED * lengths[place], 10 * length)
            found[place] = tuple(np.flatnonzero(involved[:place]).tolist())
            continue
        overlaps = rests[place + 1 :] @ (rest / length) / length
        rests[place + 1 :] -= np.outer(overlaps, rest)
        recipes[place + 1 :] -= np.outer(overlaps, recipe)
    return found


def among_inputs(found: Dependence) -> Dependence:
    """Renumber the columns that follow a column of ones from 0, and leave that one out."""
    return {place - 1: tuple(i - 1 for i in sources if i) for place, sources in found.items()}
