"""What the user can do to the hypotheses of a vote."""

import re
from typing import Literal

from msgspec.structs import replace

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.topics.bayes_optimal.spec import MOST_WEIGHT, BayesOptimalSpec, Prediction, Voter
from bayesgui.topics.bayes_optimal.vote import costs_of, spelled_pairs

Whose = Literal["posterior", "nature"]


def with_weight(spec: BayesOptimalSpec, index: int, whose: Whose, text: str) -> BayesOptimalSpec:
    return _with(spec, index, replace(spec.voters[index], **{whose: _weight(text)}))


def with_probability(
    spec: BayesOptimalSpec, index: int, whose: Whose, share: float
) -> BayesOptimalSpec:
    """Set one weight out of a total of 1. The others keep their proportions in the rest."""
    share = round(min(max(share, 0.0), 0.99), 2)
    weights = [getattr(voter, whose) for voter in spec.voters]
    weights[index] = 0.0
    if not any(weights):
        weights = [float(place != index) for place in range(len(weights))]
    total = sum(weights)
    weights = [weight / total * (1 - share) for weight in weights] if total else weights
    weights[index] = share if total else 1.0
    pairs = zip(spec.voters, weights, strict=True)
    return replace(spec, voters=tuple(replace(voter, **{whose: w}) for voter, w in pairs))


def with_prediction(
    spec: BayesOptimalSpec, index: int, instance: int, text: str
) -> BayesOptimalSpec:
    """Set a prediction typed as a label, or as labels with probabilities: "+: 0.7, -: 0.3"."""
    said = _pairs(text) if ":" in text else ((_label(text), 1.0),)
    total = sum(share for _, share in said)
    if abs(total - 1) > 0.002:
        raise InputError(f"A prediction's probabilities add up to {words.number(total)}, not to 1.")
    says = list(spec.voters[index].says)
    says[instance] = said
    return _with(spec, index, replace(spec.voters[index], says=tuple(says)))


def with_hypotheses(spec: BayesOptimalSpec, count: int) -> BayesOptimalSpec:
    """Set the number of hypotheses. New ones are copies of the last."""
    return replace(spec, voters=(spec.voters + spec.voters[-1:] * count)[:count])


def with_instances(spec: BayesOptimalSpec, count: int) -> BayesOptimalSpec:
    voters = (replace(v, says=(v.says + v.says[-1:] * count)[:count]) for v in spec.voters)
    return replace(spec, voters=tuple(voters))


def without(spec: BayesOptimalSpec, index: int) -> BayesOptimalSpec:
    if len(spec.voters) == 1:
        raise InputError("A vote needs at least one hypothesis.")
    return replace(spec, voters=spec.voters[:index] + spec.voters[index + 1 :])


def with_lock(spec: BayesOptimalSpec, unlocked: bool) -> BayesOptimalSpec:
    """Give nature weights of its own, or not. They start out as the learner's."""
    voters = tuple(replace(voter, nature=voter.posterior) for voter in spec.voters)
    return replace(spec, unlocked=unlocked, voters=voters)


def typed_costs(spec: BayesOptimalSpec) -> str:
    return spelled_pairs(tuple(costs_of(spec).items()))


def with_costs(spec: BayesOptimalSpec, text: str) -> BayesOptimalSpec:
    costs, known = _pairs(text) if text.strip() else (), costs_of(spec)
    for label, _ in costs:
        if label not in known:
            raise InputError(f"No hypothesis predicts {words.quoted(label)}.")
    return replace(spec, costs=costs)


def _with(spec: BayesOptimalSpec, index: int, voter: Voter) -> BayesOptimalSpec:
    return replace(spec, voters=(*spec.voters[:index], voter, *spec.voters[index + 1 :]))


def _pairs(text: str) -> Prediction:
    parts = [part.rpartition(":") for part in re.split(r"[,;]", text)]
    if not all(colon for _, colon, _ in parts):
        raise InputError(f"{words.quoted(text)} is not labels with numbers, like +: 0.7, -: 0.3.")
    return tuple((_label(label), _weight(value)) for label, _, value in parts)


def _label(text: str) -> str:
    label = " ".join(text.split())
    if not label or "," in label or ";" in label:
        raise InputError("A label needs a name, without commas or semicolons.")
    return words.MINUS if label == "-" else label


def _weight(text: str) -> float:
    weight = words.parse_number(text)
    if not 0 <= weight <= MOST_WEIGHT:
        raise InputError(f"{words.quoted(text)} is not a number from 0 to {MOST_WEIGHT:,.0f}.")
    return weight
