"""Comparing the three rules under a posterior taken from the Version space tab."""

import dataclasses
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.bayes_optimal.concepts import Comparison, Curves, Ties, compare, learning_curves
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, ratios
from bayesgui.maths.version_space.history import MOST_LISTED
from bayesgui.maths.version_space.spaces import Space
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result, Spec
from bayesgui.topics import version_space
from bayesgui.topics.bayes_optimal import rules
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec
from bayesgui.topics.version_space.conjunctions import ConjunctionResult
from bayesgui.topics.version_space.learned import Learned
from bayesgui.topics.version_space.rectangles import RectangleResult
from bayesgui.topics.version_space.spec import VersionSpaceSpec

WIDEST_MAP = 50  # instances along a side


@dataclass(frozen=True, eq=False, kw_only=True)
class SpaceResult(Result[BayesOptimalSpec]):
    source: Learned
    comparison: Comparison
    ratios: Floats
    curves: Curves


def taken(spec: BayesOptimalSpec, source: Spec) -> BayesOptimalSpec:
    """With a copy of the Version space tab's choices, which later changes there leave alone."""
    assert isinstance(source, VersionSpaceSpec)
    kept = replace(source, table="", step=0, preset="", picked=None, query=())
    table = source.table if source.mode == "conjunctions" else ""
    return replace(spec, mode="space", source=kept, table=table, step=source.step, preset="")


def solve(spec: BayesOptimalSpec, table: Table) -> SpaceResult:
    source = version_space.TOPIC.solve(replace(spec.source, step=spec.step), table)
    belief = source.belief
    if belief is None:
        raise InputError(
            f"Comparing the rules needs every hypothesis listed, and the limit is {MOST_LISTED:,}. "
            "Choose fewer attributes on the Version space tab, and take its posterior again."
        )
    if not belief.total:
        return _at_last_posterior(spec, table, source)
    comparison, prior = compare(belief, spec.ties), source.prior()
    noise = 0.0 if spec.source.mode == "numbers" else spec.source.noise
    weights = None if prior is None else tuple(prior.tolist())
    return SpaceResult(
        spec=spec,
        working=_working(source, comparison),
        notices=tuple(_notices(source, comparison)),
        timeline=source.timeline,
        source=source,
        comparison=comparison,
        ratios=ratios(comparison.errors),
        curves=_curves(belief.space, weights, noise, spec.ties, spec.examples, spec.seed),
    )


def _at_last_posterior(spec: BayesOptimalSpec, table: Table, source: Learned) -> SpaceResult:
    assert isinstance(source, ConjunctionResult | RectangleResult)
    last = source.sizes.steps[-1] - 1
    result = solve(replace(spec, step=last), table)
    text = (
        "The next example empties the version space and leaves the posterior undefined, so the "
        "comparison stops here. Allow some label noise to go on."
    )
    return dataclasses.replace(
        result,
        spec=spec,
        notices=(Notice(text, warning=True), *result.notices),
        timeline=result.timeline and dataclasses.replace(result.timeline, finished=True),
    )


@remembered(2)
def _curves(
    space: Space,
    prior: tuple[float, ...] | None,
    noise: float,
    ties: Ties,
    examples: int,
    seed: int,
) -> Curves:
    weights = np.full(space.count, 1 / space.count) if prior is None else np.array(prior)
    return learning_curves(space, weights, noise, ties, examples, np.random.default_rng(seed))


def _working(source: Learned, comparison: Comparison) -> Working:
    errors, instances = comparison.errors, comparison.wrong.shape[1]
    found = (f"{name} {words.number(e)}" for name, e in zip(rules.NAMES, errors, strict=True))
    return Working(
        f"After {words.counted(source.step, 'example')}",
        f"Draw the target from the posterior and one of the {instances:,} instances at random; p "
        f"is its vote for yes. The errors are: {words.listed(found)}.",
        (
            r"e_{\mathrm{Gibbs}} = \mathrm{mean} \; 2p(1 - p)"
            + f" = {latex.number(errors[GIBBS])}",
            r"\le 2 \; \mathrm{mean} \; \min(p, 1 - p)"
            + rf" = 2 \times {latex.number(errors[BAYES])}",
        ),
    )


def _notices(source: Learned, comparison: Comparison) -> list[Notice]:
    found, tied = [], comparison.tied
    if len(tied) > 1:
        low, high = words.number(tied.min()), words.number(tied.max())
        spread = f"each with error {low}" if low == high else f"with errors from {low} to {high}"
        found.append(Notice(f"{len(tied):,} hypotheses tie for MAP, {spread}."))
    if max(source.layout().shape) > WIDEST_MAP:
        found.append(Notice("The maps show only a corner of the instances; the errors use all."))
    return found + list(source.problem.notices if isinstance(source, ConjunctionResult) else ())
