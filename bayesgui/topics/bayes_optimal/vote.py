"""Solving a vote among a few hypotheses."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui import words
from bayesgui.arrays import Floats, sorted_set
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.learners.model import FittedModel
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, MAP, Ensemble
from bayesgui.protocol.report import Fact, Listing, Part, Report, Working, tabulated
from bayesgui.protocol.topic import Mode, Result, Timeline
from bayesgui.topics.bayes_optimal import rules
from bayesgui.topics.bayes_optimal.spec import MOST_LABELS, BayesOptimalSpec, Prediction
from bayesgui.topics.bayes_optimal.vote_working import (
    VOTE_RULE,
    errors_working,
    expected_working,
    named,
    vote_notices,
    vote_working,
    written_sum,
)

QUESTION = "Which label is most probable?"
TRIALS = (0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)  # at each step

_PLOTTED = sorted_set(np.append(np.geomspace(1, TRIALS[-1], 120).astype(int), TRIALS[1:]))


@dataclass(frozen=True, eq=False, kw_only=True)
class VoteResult(Result[BayesOptimalSpec]):
    labels: tuple[str, ...]
    ensemble: Ensemble
    trials: int
    counts: Floats  # the numbers of trials at which the simulation is drawn
    running: Floats  # (rules, counts)
    simulated: Floats | None  # (rules,)

    @property
    def measure(self) -> str:
        return self.ensemble.measure

    def fitted(self) -> FittedModel:
        raise InputError("A table of hypotheses reads no columns, so it has no model to apply.")

    def answer(self, rule: int) -> str:
        """Return a rule's label at each instance, briefly."""
        answers = self.ensemble.answers[rule]
        each = [self._answer(rule, chances) for chances in answers]
        undecided = np.count_nonzero(answers, axis=1) > 1
        return each[0] if undecided.all() else ", ".join(each)

    def _answer(self, rule: int, chances: Floats) -> str:
        given = np.flatnonzero(chances)
        if len(given) == 1:
            return words.clipped(self.labels[given[0]], 8 // len(self.ensemble.votes) + 1)
        return "drawn" if rule == GIBBS else "tie"

    def describe(self) -> Report:
        spec, ensemble = self.spec, self.ensemble
        drawn = "takes its hypothesis's likeliest label" if spec.likeliest else "draws its label"
        givens = [
            Fact("Hypotheses", len(spec.voters)),
            Fact("Instances", len(ensemble.votes)),
            Fact("Cost of missing each label", spelled_pairs(tuple(costs_of(spec).items()))),
            Fact(
                "The target is drawn by", "nature's weights" if spec.unlocked else "the posterior"
            ),
            Fact("Gibbs", drawn),
            Fact("Seed of the simulation", spec.seed, str(spec.seed), incidental=True),
        ]
        best = words.listed(_names(np.flatnonzero(ensemble.map_weights).tolist()))
        answers = [Fact("MAP hypothesis", best)]
        for rule in (MAP, BAYES):
            said = "; ".join(named(self.labels, chances) for chances in ensemble.answers[rule])
            answers.append(Fact(f"{rules.NAMES[rule]} says", said))
        scores: list[tuple[str, Sequence[str] | Floats]] = [
            ("says", [self.answer(rule) for rule in (MAP, BAYES, GIBBS)]),
            (self.measure, ensemble.errors),
        ]
        errors = [("expected error", ensemble.errors)]
        if self.simulated is not None:
            errors.append((f"mean of {self.trials} trials", self.simulated))
            scores += [("found", self.simulated)] if len(ensemble.votes) == 1 else []
        # Its heading says error, so with costs the answers above stand in for it.
        part: Part | None = "answer" if self.measure == "error" else None
        weights = dict.fromkeys(("posterior", "nature"), words.number)
        return Report(
            "Which label is costliest to miss?" if ensemble.unequal else QUESTION,
            givens,
            [*answers, *rules.answers(ensemble.errors, self.measure)],
            [
                Listing("hypotheses", self._hypotheses, "problem", formats=weights),
                Listing("errors", lambda: rules.by_rule("Errors", *errors), part, exported=True),
                Listing("answers", self._answers, None, exported=True),
                rules.scores(*scores),
            ],
            self._derivation,
        )

    def _hypotheses(self) -> Table:
        voters, instances = self.spec.voters, len(self.ensemble.votes)
        titles = [f"at instance {i + 1}" for i in range(instances)]
        return tabulated(
            "Hypotheses",
            ("hypothesis", _names(range(len(voters)))),
            ("posterior", [voter.posterior for voter in voters]),
            *([("nature", [voter.nature for voter in voters])] if self.spec.unlocked else []),
            *(
                (title, [spelled(voter.says[i]) for voter in voters])
                for i, title in enumerate(titles if instances > 1 else ["predicts"])
            ),
        )

    def _answers(self) -> Table:
        chances = zip(rules.NAMES, self.ensemble.answers, strict=True)
        return self._by_label("Answers", ("vote", self.ensemble.votes), *chances)

    def _votes(self) -> Table:
        ensemble, terms = self.ensemble, self.ensemble.joint.transpose(0, 2, 1)
        sums = np.array([[written_sum(each) for each in instance] for instance in terms])
        costs = [("times the cost", ensemble.miss_costs)] if ensemble.unequal else []
        return self._by_label("Votes", ("sum", sums), ("vote", ensemble.votes), *costs)

    def _misses(self) -> Table:
        each = zip(rules.NAMES, np.maximum(1 - self.ensemble.answers, 0), strict=True)
        return self._by_label("Misses", ("P(v)", self.ensemble.truth), *each)

    def _by_label(self, name: str, *columns: tuple[str, NDArray[Any]]) -> Table:
        """Make a row for each label at each instance, from (instances, labels) arrays."""
        instances, labels = self.ensemble.votes.shape
        return tabulated(
            name,
            ("instance", np.repeat(np.arange(instances) + 1, labels)),
            ("label", self.labels * instances),
            *((title, cells.ravel().tolist()) for title, cells in columns),
        )

    def _normalising(self) -> list[Working | Listing]:
        """Divide the posteriors by their total, if they were given only in proportion."""
        given = np.array([voter.posterior for voter in self.spec.voters])
        if math.isclose(given.sum(), 1):
            return []
        names = _names(range(len(given)))
        columns = ("hypothesis", names), ("as given", given), ("posterior", given / given.sum())
        text = f"They add up to {words.number(given.sum())} as given, so each is divided by that."
        listing = Listing("the posteriors", lambda: tabulated("Posteriors", *columns))
        return [Working("The posteriors", text), listing]

    def _derivation(self) -> list[Working | Listing]:
        votes = Working(
            "Every label's vote",
            "Each hypothesis gives its posterior to the labels that it predicts.",
            (VOTE_RULE,),
        )
        errors = Working(
            f"Each rule's expected {self.measure}",
            "P(v) is the chance that v is the true label, and c is the cost of missing it. The sum "
            "is averaged over the n instances.",
            (r"e = \frac{1}{n} \sum c_v \, P(v) \, P(\text{miss } v)",),
        )
        return [
            *self._normalising(),
            votes,
            Listing("the votes", self._votes),
            errors,
            Listing("the chance that each rule misses each label", self._misses),
            *(expected_working(self.ensemble, rule) for rule in (MAP, BAYES, GIBBS)),
        ]


def _names(hypotheses: Iterable[int]) -> list[str]:
    return [f"h{index + 1}" for index in hypotheses]


def spelled(said: Prediction) -> str:
    return said[0][0] if len(said) == 1 else spelled_pairs(said)


def spelled_pairs(pairs: Prediction) -> str:
    return ", ".join(f"{label}: {value:.6g}" for label, value in pairs)


def labels_of(spec: BayesOptimalSpec) -> tuple[str, ...]:
    named = (label for voter in spec.voters for said in voter.says for label, _ in said)
    return tuple(dict.fromkeys(named))


def costs_of(spec: BayesOptimalSpec) -> dict[str, float]:
    given = dict(spec.costs)
    return {label: given.get(label, 1.0) for label in labels_of(spec)}


def solve(spec: BayesOptimalSpec, _: Table) -> VoteResult:
    labels, step = labels_of(spec), min(spec.step, len(TRIALS) - 1)
    ensemble, trials = _ensemble(spec, labels), TRIALS[step]
    running = ensemble.simulate(TRIALS[-1], np.random.default_rng(spec.seed))
    simulated = running[:, trials - 1] if trials else None
    caption = words.counted(trials, "trial") if trials else "No trials yet"
    return VoteResult(
        spec=spec,
        working=vote_working(ensemble, labels)
        if simulated is None
        else errors_working(ensemble, trials, simulated),
        notices=tuple(vote_notices(spec, ensemble, step)),
        timeline=Timeline(step, len(TRIALS) - 1, trials == TRIALS[-1], caption, "Simulate"),
        labels=labels,
        ensemble=ensemble,
        trials=trials,
        counts=_PLOTTED.astype(float),
        running=running[:, _PLOTTED - 1],
        simulated=simulated,
    )


MODE = Mode("vote", "A table of hypotheses", solve)


def _ensemble(spec: BayesOptimalSpec, labels: tuple[str, ...]) -> Ensemble:
    if len(labels) > MOST_LABELS:
        raise InputError(f"There are {len(labels):,} labels, and the limit is {MOST_LABELS}.")
    if len({len(voter.says) for voter in spec.voters}) > 1:
        raise InputError("Every hypothesis needs a prediction for every instance.")
    says = np.zeros((len(spec.voters[0].says), len(spec.voters), len(labels)))
    for index, voter in enumerate(spec.voters):
        for instance, said in enumerate(voter.says):
            for label, share in said:
                says[instance, index, labels.index(label)] += share
    posterior = _normalised(np.array([voter.posterior for voter in spec.voters]), "posterior")
    nature = np.array([voter.nature for voter in spec.voters])
    return Ensemble(
        posterior,
        _normalised(nature, "weight of nature's") if spec.unlocked else posterior,
        _normalised(says, "share of a prediction"),
        np.array(list(costs_of(spec).values())),
        spec.likeliest,
    )


def _normalised(weights: Floats, what: str) -> Floats:
    totals = weights.sum(axis=-1, keepdims=True)
    if not totals.all():
        raise InputError(f"Every {what} is zero; make at least one larger.")
    normalised: Floats = weights / totals
    return normalised
