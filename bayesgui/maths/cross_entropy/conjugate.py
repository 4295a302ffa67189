"""Newton's step for a softmax fit under a prior, by conjugate gradients.

With hundreds of weights, forming and solving the Hessian costs far more than the few dozen
products with it that are needed here.
"""

import numpy as np

from bayesgui.arrays import Floats

_ACCURACY = 1e-3  # of the step; Newton's next step makes good the rest
_MOST_PRODUCTS = 500


def conjugate_step(
    matrix: Floats, probabilities: Floats, precision: Floats, negative_gradient: Floats
) -> Floats:
    """Return the flat step of the later classes' weights, against the first class's.

    `matrix` is (terms, rows), `probabilities` (classes, rows) and `precision` (terms,). The first
    class is given weights of its own meanwhile, which makes the classes all but independent: each
    one's own curvature is then a good preconditioner.
    """
    later = negative_gradient.reshape(-1, len(matrix))
    residual = np.vstack([-later.sum(axis=0), later])
    blocks = np.array([(matrix * (p * (1 - p))) @ matrix.T for p in probabilities])
    blocks += np.diag(precision)
    scale = np.sqrt(blocks.diagonal(axis1=1, axis2=2))
    scale[scale == 0] = 1
    units = scale[:, None] * scale[:, :, None]
    inverses = np.linalg.inv(blocks / units + 1e-10 * np.eye(len(matrix))) / units

    def times_hessian(direction: Floats) -> Floats:
        moves = direction @ matrix
        moves -= (probabilities * moves).sum(axis=0)
        product: Floats = (probabilities * moves) @ matrix.T + precision * direction
        return product

    def precondition(values: Floats) -> Floats:
        product: Floats = (inverses @ values[:, :, None])[:, :, 0]
        return product

    step, direction = np.zeros_like(residual), precondition(residual)
    first_norm = norm = np.vdot(residual, direction)  # squared, in the preconditioner's metric
    for _ in range(_MOST_PRODUCTS):
        product = times_hessian(direction)
        if norm <= _ACCURACY**2 * first_norm or (curvature := np.vdot(direction, product)) <= 0:
            break
        step += norm / curvature * direction
        residual -= norm / curvature * product
        preconditioned = precondition(residual)
        last_norm, norm = norm, np.vdot(residual, preconditioned)
        direction = preconditioned + norm / last_norm * direction
    against_first: Floats = step[1:] - step[0]
    return against_first.ravel()
