"""Standard errors from the loss's curvature, and which coefficients a separation leaves finite.

Under partial separation the weights run off along directions that make some labels certain and
leave the rest, the overlap, as they are. The limit is the fit to the overlap, so a coefficient is
finite just when the overlap determines it.
"""

import numpy as np

from bayesgui.arrays import Bools, Floats

RULED_OUT = 1e-7  # a wrong label with less probability at the limit is on its way to none
_NULL = 1e-13  # an eigenvalue of the overlap's scaled Gram matrix that is only rounding
_INVOLVED = 1e-6


def uncentring(centre: Floats, classes: int = 1) -> Floats:
    """Return the matrix that turns each class's centred weights into its coefficients."""
    one = np.eye(len(centre) + 1)
    one[0, 1:] = -centre
    return one if classes == 1 else np.kron(np.eye(classes), one).astype(float)


def standard_errors(
    hessian: Floats, combinations: Floats, overlap: Floats | None = None
) -> tuple[Floats, Bools]:
    """Return the (m,) standard errors of (m, n) combinations of the weights, and which are finite.

    `hessian` is the (n, n) curvature at the fit. At a limit, `overlap` is the (n, n) Gram matrix
    of the margins that stay finite. A combination that is not finite has NaN for its error.
    """
    scale = np.sqrt((hessian if overlap is None else overlap).diagonal())
    scale = np.where(scale > 0, scale, 1)
    hessian, combinations = hessian / scale / scale[:, None], combinations / scale
    finite = np.ones(len(combinations), bool)
    if overlap is not None:
        values, vectors = np.linalg.eigh(overlap / scale / scale[:, None])
        free = values < _NULL * len(values)
        null, held = vectors[:, free], vectors[:, ~free]
        reach = np.linalg.norm(null, axis=1)
        null[reach < _INVOLVED] = reach[reach < _INVOLVED] = 0
        drift = np.hypot.reduce(combinations @ null, axis=1, initial=0)
        finite = drift <= _INVOLVED * (np.abs(combinations) @ reach)
        hessian, combinations = held.T @ hessian @ held, combinations @ held
    try:
        whitened = np.linalg.solve(np.linalg.cholesky(hessian), combinations.T)
    except np.linalg.LinAlgError:
        return np.full(len(finite), np.nan), finite
    return np.where(finite, np.hypot.reduce(whitened, axis=0, initial=0), np.nan), finite
