"""The naive Bayes estimator."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

import numpy as np
import pandas as pd

from bayesgui.api import frames
from bayesgui.api.estimator import one_of, warn, within
from bayesgui.api.supervised import Classifier
from bayesgui.arrays import Floats, Ints
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.evaluation.learner import Learner
from bayesgui.learners import information
from bayesgui.learners import naive_bayes as learner
from bayesgui.learners.naive_bayes import NaiveBayesModel, SmoothingName, TextModel
from bayesgui.maths.blocks import ONE_BLAS_THREAD
from bayesgui.maths.naive_bayes.categorical import CategoryCounts
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.maths.naive_bayes.text import WordCounts
from bayesgui.maths.naive_bayes.vocabulary import STOP_WORDS
from bayesgui.notices import Notice


class NaiveBayes(Classifier[NaiveBayesModel]):
    """Classify by naive Bayes over any mix of numbers, categories and text.

    A column of numbers gets a Gaussian for each class, unless it has only two values, which makes
    it a category. To read other numbers as categories, give them pandas' "category" type. Strings
    are categories or text, as the reader would judge them. A value that is missing, or was never
    seen, gives no factor.

    Parameters
    ----------
    smoothing : {"laplace", "none", "weka", "m"}, default "laplace"
        What is added to the counts of categories and words. "laplace" adds one, as scikit-learn's
        `alpha=1` does; "weka" adds one to each class in the prior too; "m" is the m-estimate.
    m : float, default 3.0
        The imaginary rows that the m-estimate shares among a column's values.
    text : {"multinomial", "bernoulli"}, default "multinomial"
        Whether a text is a sequence of drawn words, or each word is present or absent.
    priors : "data", "uniform" or dict, default "data"
        A dict gives every class a weight, by its label. The weights are normalised.
    stop_words : "english", a list of words or None, default None
        Words that are left out of every text.
    least_count : int, default 1
        A word is known only if this many texts use it, as with scikit-learn's `min_df`.
    costs : dict or None, default None
        What a mistake costs, by its true label or by a (true, predicted) pair; the rest cost 1.
        `predict` then gives the class of least expected cost. `predict_proba` does not change.

    Attributes
    ----------
    classes_ : (classes,) the labels, sorted. Every array below follows this order.
    class_count_ : (classes,) the rows learnt from.
    class_prior_ : (classes,) the priors.
    numeric_inputs_ : the names of the columns that have Gaussians.
    theta_, var_ : (classes, numeric inputs) their means and variances.
    categories_ : by the name of each other column, the values or words that were seen.
    category_count_ : by that name, (classes, values) counts before smoothing.
    feature_log_prob_ : by that name, (classes, values) smoothed log likelihoods.
    model_, inputs_, n_features_in_, feature_names_in_, notices_ : as in every estimator.

    Examples
    --------
    >>> import pandas as pd
    >>> from bayesgui import NaiveBayes
    >>> days = pd.DataFrame({"sky": ["sun", "sun", "rain", "rain"], "wind": [3, 9, 8, 14]})
    >>> model = NaiveBayes().fit(days, ["play", "play", "stay", "stay"])
    >>> model.predict(pd.DataFrame({"sky": ["sun"], "wind": [5]})).tolist()
    ['play']
    >>> model.theta_.tolist()
    [[6.0], [11.0]]
    """

    def __init__(
        self,
        smoothing: SmoothingName = "laplace",
        m: float = 3.0,
        text: TextModel = "multinomial",
        priors: str | Mapping[Any, float] = "data",
        stop_words: str | Iterable[str] | None = None,
        least_count: int = 1,
        costs: Mapping[Any, float] | None = None,
    ) -> None:
        self.smoothing, self.m, self.text, self.priors = smoothing, m, text, priors
        self.stop_words, self.least_count, self.costs = stop_words, least_count, costs

    @property
    def class_count_(self) -> Floats:
        return self._model().sizes.take(self._order)

    @property
    def class_prior_(self) -> Floats:
        return self._model().priors.take(self._order)

    @property
    def numeric_inputs_(self) -> list[str]:
        return list(self._gaussians())

    @property
    def theta_(self) -> Floats:
        return self._stacked([factor.means for factor in self._gaussians().values()])

    @property
    def var_(self) -> Floats:
        return self._stacked([factor.sigmas**2 for factor in self._gaussians().values()])

    @property
    def categories_(self) -> dict[str, list[str]]:
        return {name: values for name, _, _, values in self._counted()}

    @property
    def category_count_(self) -> dict[str, Floats]:
        return {name: f.counts[self._order][:, seen] for name, f, seen, _ in self._counted()}

    @property
    def feature_log_prob_(self) -> dict[str, Floats]:
        return {
            name: f.log_probabilities(seen)[self._order] for name, f, seen, _ in self._counted()
        }

    def rank(self, X: Any, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """Rank the columns and words by what each says about the class, as `--rank` does.

        The arguments are those of `fit`, and the estimator is left as it is. The frame has each
        one's "column", "word" and "bits", and the class that a word "favours".
        """
        with ONE_BLAS_THREAD:
            dataset = self._prepared(frames.table_of(X), X, y, sample_weight)[0]
            fit = learner.fit(dataset, self._options(dataset))
            ranking = information.rank(fit)
        warn((*dataset.notices, *fit.notices))
        return pd.DataFrame(ranking.plain())

    def _needs(self) -> Needs:
        return learner.NEEDS

    def _fit(self, dataset: Dataset) -> tuple[NaiveBayesModel, Iterable[Notice]]:
        fit = learner.fit(dataset, self._options(dataset))
        return fit.model, fit.notices

    def _learner(self, dataset: Dataset) -> Learner:
        return Learner(learner.fit, self._options(dataset))

    def _options(self, dataset: Dataset) -> learner.Options:
        return learner.Options(
            one_of("smoothing", self.smoothing, get_args(SmoothingName)),
            within("m", self.m, learner.LEAST_M, learner.MOST_M),
            one_of("text", self.text, get_args(TextModel)),
            self._checked_priors(dataset),
            self._checked_stop_words(),
            within("least_count", self.least_count, 1, learner.MOST_LEAST_COUNT, whole=True),
        )

    def _checked_stop_words(self) -> frozenset[str]:
        given = self.stop_words
        if isinstance(given, Iterable) and not isinstance(given, str):
            return frozenset(str(word).lower() for word in given)
        return STOP_WORDS if one_of("stop_words", given, (None, "english")) else frozenset()

    def _checked_priors(self, dataset: Dataset) -> learner.Priors:
        if isinstance(self.priors, Mapping):
            weights = tuple(
                (frames.text_of(label), within("A prior", weight, 0, learner.MOST_WEIGHT))
                for label, weight in self.priors.items()
            )
            learner.check_weights("priors", weights, dataset.classes)
            return weights
        if not isinstance(self.priors, str) or self.priors not in ("data", "uniform"):
            raise InputError(
                f"priors must be 'data', 'uniform' or a dict by class, not {self.priors!r}."
            )
        return "data" if self.priors == "data" else "uniform"

    def _gaussians(self) -> dict[str, Gaussians]:
        pairs = zip(self._model().factors, self.inputs_, strict=True)
        return {name: factor for factor, name in pairs if isinstance(factor, Gaussians)}

    def _stacked(self, columns: list[Floats]) -> Floats:
        return np.reshape(columns, (len(columns), len(self._order))).T.take(self._order, axis=0)

    def _counted(self) -> Iterator[tuple[str, CategoryCounts | WordCounts, Ints, list[str]]]:
        """Yield each counted column's name and factor, with the codes and values that it saw."""
        model = self._model()
        inputs = zip(model.schema.inputs, model.factors, model.vocabularies, strict=True)
        for field, factor, vocabulary in inputs:
            if not isinstance(factor, Gaussians):
                seen, values = np.flatnonzero(factor.counts.any(0)), [*(vocabulary or field.levels)]
                yield field.name, factor, seen, [values[code] for code in seen]


def loaded(model: NaiveBayesModel, notices: Iterable[Notice]) -> NaiveBayes:
    """Return the estimator of a document's model."""
    options = model.options
    typed = dict(zip(model.classes, model.priors.tolist(), strict=True))
    priors = options.priors if isinstance(options.priors, str) else typed
    return NaiveBayes.of(
        model,
        notices,
        smoothing=options.smoothing,
        m=options.m,
        text=options.text,
        priors=priors,
        stop_words="english" if options.stop_words else None,
        least_count=options.least_count,
    )
