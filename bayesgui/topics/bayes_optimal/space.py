"""Comparing the three rules under a posterior taken from the Version space tab."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.caches import remembered
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel
from bayesgui.maths.bayes_optimal.concepts import Comparison, Curves, Ties, compare, learning_curves
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, ratios
from bayesgui.maths.version_space.elimination import MOST_LISTED
from bayesgui.maths.version_space.spaces import Space
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result
from bayesgui.topics import version_space
from bayesgui.topics.bayes_optimal import rules
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec
from bayesgui.topics.version_space.results import SIZE, ConceptResult
from bayesgui.topics.version_space.spec import VersionSpaceSpec

QUESTION = "Where does each rule go wrong?"
WIDEST_MAP = 50  # instances along a side
TIES = {"specific": "Most specific", "general": "Most general", "random": "Any at random"}


@dataclass(frozen=True, eq=False, kw_only=True)
class SpaceResult(Result[BayesOptimalSpec]):
    source: ConceptResult  # at the spec's step, where the version space may be empty
    compared: ConceptResult  # that, or else the last step at which it is not
    comparison: Comparison
    curves: Curves

    def fitted(self) -> FittedModel:
        return self.source.fitted()

    def describe(self) -> Report:
        source, errors = self.compared.report, self.comparison.errors
        givens = [*source.givens, Fact("MAP ties", TIES[self.spec.ties].lower())]
        chosen = self.comparison.chosen
        names = map(self.compared.hypothesis_name, chosen[:5].tolist())
        answers = [
            Fact("Examples used", self.compared.step),
            source[SIZE],
            Fact("Hypotheses that tie for MAP", len(self.comparison.tied)),
            Fact("MAP answers with", words.listed(names, total=len(chosen))),
            *rules.answers(errors),
        ]
        expected = "expected error", errors
        return Report(
            QUESTION,
            givens,
            answers,
            [
                *(listing for listing in source.tables if listing.part == "problem"),
                Listing(
                    "instances by their vote, and how often each rule errs", self._wrong, "step"
                ),
                Listing("errors", lambda: rules.by_rule("Errors", expected), None, exported=True),
                Listing("answers", self._answers, None, exported=True),
                Listing("learning curves", self._curves, None, exported=True),
                rules.scores(("error", errors), ("ratio", list(map(rules.ratio, ratios(errors))))),
            ],
        )

    def _wrong(self) -> Table:
        votes = self.comparison.answers[GIBBS]
        _, firsts, groups, counts = np.unique_all(votes.round(12))
        means = (np.bincount(groups, wrong) / counts for wrong in self.comparison.wrong)
        each = zip(rules.NAMES, means, strict=True)
        return tabulated("Votes", ("p", votes[firsts]), ("instances", counts), *each)

    def _answers(self) -> Table:
        answers = self.comparison.answers
        names = map(self.compared.instance_name, range(answers.shape[1]))
        instances = categories("instance", names, kind="text")
        return Table("Answers", (instances, *map(numbers, rules.NAMES, answers)))

    def _curves(self) -> Table:
        errors = self.curves.errors
        counts = numbers("examples", np.arange(errors.shape[1]))
        return Table("Learning curves", (counts, *map(numbers, rules.NAMES, errors)))


def taken(spec: BayesOptimalSpec, source: VersionSpaceSpec) -> BayesOptimalSpec:
    """Copy the Version space tab's choices, so that later changes there leave these alone."""
    kept = replace(source, table="", data=Selection(), step=0, preset="", picked=None, query=())
    table, data = (
        (source.table, source.data) if version_space.TOPIC.needs(source) else ("", Selection())
    )
    return replace(
        spec, mode="space", source=kept, table=table, data=data, step=source.step, preset=""
    )


def solve(spec: BayesOptimalSpec, table: Table) -> SpaceResult:
    source = compared = _source(spec, table, spec.step)
    timeline, notices = source.timeline, []
    if source.posterior and not source.posterior.total:
        compared = _source(spec, table, source.last_defined())
        timeline = compared.timeline and dataclasses.replace(compared.timeline, finished=True)
        text = (
            "The next example empties the version space and leaves the posterior undefined, so "
            "the comparison stops here."
        )
        notices = [Notice(text, "fit", warning=True, advice="Allow some label noise to go on.")]
    posterior, prior = compared.posterior, compared.prior()
    if posterior is None:
        raise InputError(
            f"Comparing the rules needs every hypothesis listed, and the limit is {MOST_LISTED:,}. "
            "Choose fewer columns."
        )
    comparison = compare(posterior, spec.ties)
    weights = None if prior is None else tuple(prior.tolist())
    return SpaceResult(
        spec=spec,
        working=_working(compared, comparison),
        notices=(*notices, *_notices(compared, comparison), *_about_data(spec, compared)),
        timeline=timeline,
        dataset=source.dataset,
        model=source.model,
        source=source,
        compared=compared,
        comparison=comparison,
        curves=_curves(posterior.space, weights, source.noise, spec.ties, spec.examples, spec.seed),
    )


MODE: Mode[BayesOptimalSpec, SpaceResult] = Mode(
    "space", "The Version space tab's", solve, lambda spec: version_space.TOPIC.needs(spec.source)
)


def _source(spec: BayesOptimalSpec, table: Table, step: int) -> ConceptResult:
    source = replace(spec.source, data=spec.data, step=step)
    result: ConceptResult = version_space.TOPIC.mode_of(source).solve(source, table)
    return result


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


def _working(source: ConceptResult, comparison: Comparison) -> Working:
    errors, instances = comparison.errors, comparison.wrong.shape[1]
    return Working(
        f"After {words.counted(source.step, 'example')}",
        f"Draw the target from the posterior and one of the {instances:,} instances at random; p "
        f"is its vote for yes. The errors are: {rules.listed(errors)}.",
        (
            r"e_{\mathrm{Gibbs}} = \mathrm{mean} \; 2p(1 - p)"
            + f" = {latex.number(errors[GIBBS])}",
            r"\le 2 \; \mathrm{mean} \; \min(p, 1 - p)"
            + rf" = 2 \times {latex.number(errors[BAYES])}",
        ),
    )


def _notices(source: ConceptResult, comparison: Comparison) -> list[Notice]:
    found, tied = [], comparison.tied
    if len(tied) > 1:
        low, high = words.number(tied.min()), words.number(tied.max())
        spread = f"each with error {low}" if low == high else f"with errors from {low} to {high}"
        found.append(Notice(f"{len(tied):,} hypotheses tie for MAP, {spread}.", "fit"))
    if max(source.layout().shape) > WIDEST_MAP:
        text = "The maps show only a corner of the instances; the errors use all."
        found.append(Notice(text, "teaching"))
    return found


def _about_data(spec: BayesOptimalSpec, source: ConceptResult) -> Iterator[Notice]:
    """Pass on the version space's notices. Their remedies' choices are in the spec's `source`."""
    for notice in source.notices:
        if notice.kind != "data":
            continue
        if (remedy := notice.remedy) and "data" not in remedy.changes:
            changes = {"source": replace(spec.source, **remedy.changes)}
            notice = dataclasses.replace(
                notice, remedy=dataclasses.replace(remedy, changes=changes)
            )
        yield notice
