"""What a mixture says about each row: its responsibilities, its density, its missing cells.

Where the family has noise, that is one more component, after the others.
"""

from collections.abc import Callable, Iterable

import numpy as np

from bayesgui.arrays import Floats, Ints
from bayesgui.maths.blocks import map_shares
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.patterns import Tile
from bayesgui.maths.em.scoring import SCALE, Scorer, normalise

Rows = slice | Ints


def visit_rows(
    data: Observations,
    mixture: Mixture,
    visit: Callable[[Rows, Floats, Floats], None],
    completed: bool = False,
) -> None:
    """Show `visit` each block of rows, with its (k, rows) responsibilities and log densities.

    It is called from any thread, and the arrays last only for the call.

    With `completed`, a row's missing cells add the log density expected of them, which puts rows
    with different holes on one scale, whatever the columns' units.
    """
    scorer, patterns = Scorer(data, mixture), data.patterns
    matrix = patterns.complete if patterns else data.matrix

    def complete(blocks: Iterable[slice]) -> None:
        for block in blocks:
            places = patterns.complete_rows[block] if patterns else block
            responsibilities, evidence = normalise(scorer.complete(matrix[:, block], places)[0])
            evidence += scorer.offset
            visit(places, responsibilities, evidence)

    def incomplete(tile: Tile) -> None:
        logs, offsets, _, hidden = scorer.incomplete(tile)
        responsibilities, evidence = normalise(logs)
        if completed:
            entropies = scorer.hidden_volumes(tile, hidden)
            entropies[: len(mixture.weights)] += hidden.cells / 2
            evidence -= np.einsum("kpn,kp->pn", tile.split(responsibilities), entropies).ravel()
        visit(tile.rows[tile.real], responsibilities[:, tile.real], (evidence + offsets)[tile.real])

    if matrix.shape[1]:
        map_shares(complete, matrix.shape[1], scorer.width)
    if patterns:
        patterns.map(incomplete, scorer.width)


def responsibilities(data: Observations, mixture: Mixture) -> Floats:
    """Return the responsibilities of every row, as (k, rows)."""
    found = np.empty((len(mixture.all_weights), data.rows))
    visit_rows(data, mixture, lambda rows, block, _: found.__setitem__((..., rows), block))
    return found


def assignments(data: Observations, mixture: Mixture) -> Ints:
    found = np.empty(data.rows, np.intp)
    visit_rows(data, mixture, lambda rows, block, _: found.__setitem__(rows, block.argmax(0)))
    return found


def log_densities(data: Observations, mixture: Mixture, completed: bool = False) -> Floats:
    found = np.empty(data.rows)
    visit_rows(data, mixture, lambda rows, _, logs: found.__setitem__(rows, logs), completed)
    return found


def log_joints(data: Observations, mixture: Mixture, row: int) -> Floats:
    """Return the (k,) values of log(weight × density) for one row."""
    data = data.take(slice(row, row + 1))
    scorer, patterns = Scorer(data, mixture), data.patterns
    if patterns is None:
        return scorer.complete(data.matrix, slice(1))[0][:, 0] + scorer.offset
    logs, offsets, _, _ = scorer.incomplete(patterns.tiles[0])
    return logs[:, 0] + offsets


def expected(
    data: Observations, mixture: Mixture, basis: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return each centred row's mean and standard deviation, given its observed cells.

    Both are (d, rows), or (axes, rows) for `basis @ row`.
    """
    scorer, shapes = Scorer(data, mixture), mixture.shapes
    means, offsets = data.matrix[:-1].copy(), mixture.means - data.centre
    if basis is not None:
        means, offsets = basis @ means, offsets @ basis.T
    sigmas = np.zeros_like(means)

    def fill(tile: Tile) -> None:
        logs, _, whitened, hidden = scorer.incomplete(tile)
        responsibilities = normalise(logs)[0]
        shifts, variances = shapes.restored(whitened / SCALE, hidden, basis)
        places = offsets[:, :, None] + shifts
        if mixture.family.noise:
            cells = np.repeat(tile.gaps.T, tile.length, axis=1)
            middle = tile.matrix[:-1] + cells * (data.lowest + data.span / 2)[:, None]
            doubt = (tile.gaps * data.span**2 / 12).T
            places = np.concatenate([places, [middle if basis is None else basis @ middle]])
            variances = np.concatenate([variances, [doubt if basis is None else basis**2 @ doubt]])
        mean = np.einsum("kn,kan->an", responsibilities, places)
        squares = tile.split((places - mean) ** 2) + variances[..., None]
        sigma = np.sqrt(np.einsum("kn,kan->an", responsibilities, squares.reshape(places.shape)))
        unknown = tile.gaps.T if basis is None else (basis != 0) @ tile.gaps.T
        axes, members = np.nonzero(np.repeat(unknown, tile.length, axis=1))
        means[axes, tile.rows[members]] = mean[axes, members]
        sigmas[axes, tile.rows[members]] = sigma[axes, members]

    if data.patterns:
        data.patterns.map(fill, scorer.width)
    return means, sigmas
