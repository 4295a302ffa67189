"""The decision tree with the shortest description, as an estimator."""

from collections.abc import Iterable, Mapping
from typing import Any

from bayesgui.api.estimator import within
from bayesgui.api.supervised import Classifier
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs
from bayesgui.learners import tree
from bayesgui.learners.tree import DecisionTree
from bayesgui.notices import Notice


class MdlTree(Classifier[DecisionTree]):
    """Fit the decision tree that, with a list of its errors, takes the fewest bits to send.

    There is no depth or penalty to tune. Inputs are numbers, or categories of up to 100 values,
    and missing is a value of its own. Small problems are searched exactly, and larger ones by
    growing two levels ahead, moving thresholds and pruning.

    `predict_proba` gives the class frequencies of a row's leaf, with each count raised by one
    (Laplace's rule). Where a value is missing or unseen and the node has no branch for missing, or
    where no fitted row took the branch, it gives that node's. Of classes that tie, `predict` gives
    the first by the alphabetical order of their text.

    Parameters
    ----------
    copies : int from 1 to 1,000, default 1
        How many times each row is counted. More evidence pays for a larger tree.
    costs : dict or None, default None
        What a mistake costs, by its true label or by a (true, predicted) pair; the rest cost 1.
        `predict` then gives the class of least expected cost. `predict_proba` does not change.

    Attributes
    ----------
    tree_ : str or dict
        A class as text, or ``{input: {answer: subtree}}``. A number's answers are ``"<= t"`` and
        ``"> t"``, and any input may have the answer ``"missing"``.
    total_bits_, model_bits_, data_bits_ : float
        The length of the whole message, of the tree, and of the list of its errors.
    n_leaves_ : int
        The number of leaves.
    n_errors_ : int
        The fitted rows that the tree gets wrong, copies included.
    exact_ : bool or None
        Whether every tree was searched. It is None for a loaded tree that was built by hand.
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted, in the order of `predict_proba`'s columns.
    inputs_, n_features_in_, feature_names_in_, notices_, model_
        As for every estimator.

    Examples
    --------
    >>> from bayesgui import MdlTree
    >>> model = MdlTree().fit([[x % 20] for x in range(40)], [x % 20 > 11 for x in range(40)])
    >>> model.tree_
    {'column 1': {'<= 11': 'False', '> 11': 'True'}}
    >>> round(model.total_bits_, 2), model.predict([[3], [15]]).tolist()
    (14.61, [False, True])
    """

    def __init__(self, copies: int = 1, costs: Mapping[Any, float] | None = None) -> None:
        self.copies, self.costs = copies, costs

    @property
    def tree_(self) -> str | dict[str, Any]:
        return self._model().nested()

    @property
    def total_bits_(self) -> float:
        return self._model().length.total_bits

    @property
    def model_bits_(self) -> float:
        return self._model().length.model_bits

    @property
    def data_bits_(self) -> float:
        return self._model().length.data_bits

    @property
    def n_leaves_(self) -> int:
        return self._model().root.leaves

    @property
    def n_errors_(self) -> int:
        return self._model().length.errors

    @property
    def exact_(self) -> bool | None:
        return self._model().exact

    def _needs(self) -> Needs:
        return tree.NEEDS

    def _fit(self, dataset: Dataset) -> tuple[DecisionTree, Iterable[Notice]]:
        copies = within("copies", self.copies, 1, tree.MOST_COPIES, whole=True)
        found = tree.fit(dataset, tree.Options(copies))
        return found.model, found.notices

    def _classes(self, model: DecisionTree) -> tuple[str, ...]:
        return model.classes


def loaded(model: DecisionTree, notices: Iterable[Notice]) -> MdlTree:
    """Return a document's tree as a fitted estimator."""
    return MdlTree.of(model, notices, copies=model.copies)
