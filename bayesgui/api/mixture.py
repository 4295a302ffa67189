"""The mixture as an estimator."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from bayesgui.api.estimator import Estimator, one_of, within
from bayesgui.arrays import Floats, Ints
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import mixture
from bayesgui.learners.mixture import MixtureModel, Options
from bayesgui.learners.model import Probabilities
from bayesgui.maths.em.families import SPELLINGS
from bayesgui.maths.em.search import MOST_COMPONENTS
from bayesgui.notices import Notice


class Mixture(Estimator[MixtureModel]):
    """A mixture over measurements, categories and text, fitted by EM as `bayesgui em` fits it.

    Measurements are Gaussian, and each other column is an independent factor within a component, as
    in naive Bayes. A number with two values is a category. Missing cells are hidden variables, in
    fitting and in predicting. Fits are compared by the probability of the cells as recorded, so
    that a spike on a repeated value gains nothing.

    Parameters
    ----------
    n_components : int or "auto", default 2
        From 1 to 64. With "auto", the number whose fit has the lowest BIC.
    covariance_type : str or None, default None
        "full", "tied", "diag", "spherical", or any of mclust's 14 names, such as "VEV". None is
        "full", or with "auto" whichever of the 14 has the lowest BIC.
    noise : bool, default False
        Add a uniform component for the rows that fit no other.
    random_state : int or None, default 0
        The seed of the starts. None is 0, so a fit always repeats.
    n_init : int, default 10
        The first starts for each number of components: Ward's trees, then k-means++ seeds.
    max_iter : int, default 1000
        The most iterations of a run.
    tol : float, default 1e-8
        A run stops when its log-likelihood gains less than this per row. 0 runs to `max_iter`.
    mixed : bool, default False
        Fit categories and text beside the measurements. Otherwise they are fitted only if there
        are no measurements.
    max_components : int or None, default None
        How far "auto" goes. None is 9, and further while the largest number wins.

    Attributes
    ----------
    n_components_ : int
    covariance_type_ : str, or None with no measurements
    weights_ : (components,) array
    noise_weight_ : float
        What the `weights_` leave to the noise.
    means_ : (components, inputs) array
    covariances_ : (components, inputs, inputs) array
        Whole matrices for every `covariance_type`, unlike scikit-learn's.
    profiles_ : dict
        By column of categories or text, and then by value or word, a probability per component.
    log_likelihood_ : float
        The total over the fitted rows, in nats.
    bic_ : float
        -2 log L + p ln n, so lower is better.
    converged_ : bool
    n_iter_ : int
        The iterations of the winning run.
    inputs_, n_features_in_, feature_names_in_, notices_, model_
        As for every estimator. The measurements among `inputs_` are the columns of `means_`.

    Examples
    --------
    >>> import bayesgui
    >>> model = bayesgui.Mixture(2).fit([[1.0], [2.0], [3.0], [11.0], [12.0], [13.0]])
    >>> sorted(model.means_.round(3).ravel().tolist())
    [2.0, 12.0]
    >>> model.predict_proba([[7.0]]).round(2).tolist()
    [[0.5, 0.5]]
    """

    _estimator_type = "density_estimator"

    def __init__(
        self,
        n_components: int | str = 2,
        *,
        covariance_type: str | None = None,
        noise: bool = False,
        mixed: bool = False,
        random_state: int | None = Options.seed,
        n_init: int = Options.restarts,
        max_iter: int = Options.most_iterations,
        tol: float = Options.tolerance,
        max_components: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.noise = noise
        self.mixed = mixed
        self.random_state = random_state
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.max_components = max_components

    def predict(self, X: Any) -> Ints:
        """Return each row's likeliest component, from 0; -1 for noise, or a row with no value."""
        chosen = self._memberships(X).chosen.astype(np.intp)
        return np.where(chosen < self.n_components_, chosen, -1)

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Ints:
        """Fit the mixture to X, and return each row's likeliest component."""
        return self.fit(X, y, sample_weight).predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """Return the (rows, components) responsibilities; NaN for a row with no value.

        Noise has one more column, the last.
        """
        return np.ascontiguousarray(self._memberships(X).probabilities.T)

    def score_samples(self, X: Any) -> Floats:
        """Return the log density of each row's observed cells; NaN for a row with none."""
        return self._memberships(X).extra[mixture.LOG_DENSITY]

    def score(self, X: Any, y: Any = None) -> float:
        """Return the mean log density of the rows that have one. `y` is not used."""
        logs = self.score_samples(X)
        if np.isnan(logs).all():
            raise InputError("No row can be scored: none has a value in a fitted column.")
        return float(np.nanmean(logs))

    @property
    def n_components_(self) -> int:
        return len(self.weights_)

    @property
    def covariance_type_(self) -> str | None:
        return self._model().mixture.family.name if self.means_.size else None

    @property
    def weights_(self) -> Floats:
        return self._model().mixture.weights

    @property
    def noise_weight_(self) -> float:
        return self._model().mixture.noise

    @property
    def means_(self) -> Floats:
        return self._model().mixture.means

    @property
    def covariances_(self) -> Floats:
        return self._model().mixture.covariances()

    @property
    def profiles_(self) -> dict[str, dict[str, Floats]]:
        return self._model().profiles()

    @property
    def log_likelihood_(self) -> float:
        return self._model().log_likelihood

    @property
    def bic_(self) -> float:
        return self._model().bic

    @property
    def converged_(self) -> bool:
        return self._model().converged

    @property
    def n_iter_(self) -> int:
        return self._model().iterations

    def _needs(self) -> Needs:
        mixed = one_of("mixed", self.mixed, [False, True])
        return replace(mixture.NEEDS, preferred=None) if mixed else mixture.NEEDS

    def _fit(self, dataset: Dataset) -> tuple[MixtureModel, Iterable[Notice]]:
        k, most = self.n_components, MOST_COMPONENTS
        if isinstance(k, str) and k != "auto":
            raise InputError(f"n_components must be a number or 'auto', not {k!r}.")
        seed = 0 if self.random_state is None else self.random_state
        spelling = one_of("covariance_type", self.covariance_type, [*SPELLINGS, None])
        limit = self.max_components
        options = Options(
            k=None if isinstance(k, str) else within("n_components", k, 1, most, whole=True),
            covariance=SPELLINGS[spelling] if spelling else None,
            noise=one_of("noise", self.noise, [False, True]),
            most_k=None if limit is None else within("max_components", limit, 1, most, whole=True),
            restarts=within("n_init", self.n_init, 1, mixture.MOST_RESTARTS, whole=True),
            seed=within("random_state", seed, 0, 2**32 - 1, whole=True),
            tolerance=within("tol", self.tol, 0, 1),
            most_iterations=within("max_iter", self.max_iter, 1, mixture.MOST_ITERATIONS, True),
        )
        return mixture.fit(dataset, options)

    def _memberships(self, X: Any) -> Probabilities:
        found = self._apply(X)
        assert isinstance(found, Probabilities)
        return found


def loaded(model: MixtureModel, notices: Iterable[Notice]) -> Mixture:
    """Return a document's fitted model as an estimator."""
    k, family = len(model.mixture.weights), model.mixture.family
    name = family.name if model.scales.columns else None
    mixed = bool(model.vocabularies and model.scales.columns)
    return Mixture.of(
        model, notices, n_components=k, covariance_type=name, noise=family.noise, mixed=mixed
    )
