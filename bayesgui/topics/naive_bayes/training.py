"""From a spec and a table to a classifier. Each stage remembers its last answer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.naive_bayes import model as maths
from bayesgui.maths.naive_bayes.categorical import Frequencies
from bayesgui.maths.naive_bayes.features import Smoothing
from bayesgui.maths.naive_bayes.gaussian import Normal
from bayesgui.maths.naive_bayes.model import Factor, Model, Prior
from bayesgui.notices import Notice
from bayesgui.protocol.topic import Result
from bayesgui.topics import inputs
from bayesgui.topics.naive_bayes.data import Data, prepare
from bayesgui.topics.naive_bayes.spec import NaiveSpec


@dataclass(frozen=True, eq=False)
class Trained:
    data: Data
    smoothing: Smoothing
    bernoulli: bool
    prior: Prior
    model: Model
    notices: tuple[Notice, ...]

    @property
    def priors(self) -> Floats:
        return np.exp(self.model.log_priors)

    @cached_property
    def probabilities(self) -> Floats:
        """For every row of the table."""
        return maths.probabilities(self.model, self.data.features)

    @cached_property
    def chosen(self) -> Ints:
        return maths.likeliest(self.probabilities)

    @cached_property
    def correct(self) -> int:
        """Among the rows learnt from."""
        return int(np.count_nonzero(self.chosen == self.data.split.labels))


@dataclass(frozen=True, eq=False, kw_only=True)
class NaiveResult(Result[NaiveSpec]):
    trained: Trained


def train(spec: NaiveSpec, table: Table) -> Trained:
    data = prepare(table, spec.label, spec.columns)
    added = float(spec.smoothing in ("laplace", "weka"))
    smoothing = Smoothing(added, spec.m if spec.smoothing == "m" else 0.0)
    return _trained(data, smoothing, spec.text == "bernoulli", _prior(spec, data))


def smoothing_name(spec: NaiveSpec) -> str:
    names = {"none": "no smoothing", "laplace": "Laplace smoothing", "weka": "Weka's smoothing"}
    return names.get(spec.smoothing, f"the m-estimate (m = {words.exact(spec.m)})")


def with_prior(spec: NaiveSpec, trained: Trained, index: int, share: float) -> NaiveSpec:
    """Give a class this prior. The others share the rest in the proportions they had."""
    if not 0 <= share <= 1:
        raise InputError("A prior must be from 0 to 1.")
    others = np.delete(trained.priors, index)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    shares = (float(f"{p:.12g}") for p in np.insert(others * (1 - share), index, share))
    weights = tuple(zip(trained.data.classes, shares, strict=True))
    return replace(spec, priors="typed", weights=weights)


def parameters(trained: Trained) -> tuple[int, int] | None:
    """For categories alone: how many free numbers the model has, and a full joint table would."""
    sizes = [f.values for f in trained.model.factors if isinstance(f, Frequencies)]
    if len(sizes) < len(trained.model.factors):
        return None
    joint = classes = len(trained.data.classes)
    for size in sizes:
        joint *= size
    return classes - 1 + classes * (sum(sizes) - len(sizes)), joint - 1


def _prior(spec: NaiveSpec, data: Data) -> Prior:
    if spec.priors == "data":
        return Prior(added=float(spec.smoothing == "weka"))
    if spec.priors == "uniform":
        return Prior(weights=(1.0,) * len(data.classes))
    typed, usual = dict(spec.weights), (data.split.sizes[0] / len(data.rows)).tolist()
    weights = tuple(typed.get(name, share) for name, share in zip(data.classes, usual, strict=True))
    if not any(weights):
        raise InputError("Every class has a prior of zero. Take the priors from the data instead.")
    return Prior(weights=weights)


@remembered()
def _factors(data: Data, smoothing: Smoothing, bernoulli: bool) -> tuple[Factor, ...]:
    with np.errstate(over="ignore", invalid="ignore"):
        factors = maths.fit(data.features, data.split, smoothing, bernoulli)[0]
    for column, factor in zip(data.columns, factors, strict=True):
        if isinstance(factor, Normal) and not np.abs([factor.means, factor.sigmas]).max() < 1e90:
            inputs.varies(column, data.rows)  # refuses the column if it is too extreme
    return factors


@remembered()
def _trained(data: Data, smoothing: Smoothing, bernoulli: bool, prior: Prior) -> Trained:
    model = Model(prior.logs(data.split.sizes.T)[:, 0], _factors(data, smoothing, bernoulli))
    return Trained(
        data, smoothing, bernoulli, prior, model, (*_notices(data, model), *data.notices)
    )


def _notices(data: Data, model: Model) -> list[Notice]:
    pairs = zip(data.columns, model.factors, strict=True)
    normals = {column: factor for column, factor in pairs if isinstance(factor, Normal)}
    found = []
    for flags, sentence in (
        (
            {column: normal.floored for column, normal in normals.items()},
            "Within {classes} there is no spread in {columns}, so the variance floor stands in "
            "and any other value counts heavily against the class.",
        ),
        (
            {column: normal.moments.size == 0 for column, normal in normals.items()},
            "{classes} has no values for {columns}, so it borrows the whole column's Gaussian.",
        ),
    ):
        if columns := [column for column, flag in flags.items() if flag.any()]:
            which = np.flatnonzero(np.any([flags[column] for column in columns], axis=0))
            classes = words.listed(map(data.named, which.tolist()), 3).replace("” and “", "” or “")
            text = sentence.format(classes=classes, columns=inputs.names(columns, "or"))
            found.append(Notice(text, warning=True))
    return found
