"""The version space's vote on a new instance."""

import math
from dataclasses import dataclass

from bayesgui import words
from bayesgui.learners.concept import Concept, Elimination, count
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.posterior import Mistakes, information_gain, observed
from bayesgui.maths.version_space.spaces import UNKNOWN


@dataclass(frozen=True)
class Vote:
    instance: tuple[int, ...]
    yes: int | None  # members of the version space; None with noise, or where it is not counted
    probability: float | None  # that the concept says yes
    summary: str
    detail: str


def new_instance(run: Elimination, query: tuple[str, ...]) -> tuple[int, ...]:
    """Return the codes of the spec's query or, if it is no instance, of the first example."""
    examples = run.examples
    first = examples.instance(0) if len(examples) else (0,) * len(examples.space.shape)
    return run.attributes.coded(query) or tuple(0 if code == UNKNOWN else code for code in first)


def vote_on(instance: tuple[int, ...], model: Concept, mistakes: Mistakes | None) -> Vote:
    """Count the members that say yes or, with noise, weigh every hypothesis by its posterior."""
    if mistakes:
        p = float(mistakes.posterior.predictive.reshape(mistakes.space.shape)[instance])
        reads = words.percent(observed(p, mistakes.noise))
        bits = words.number(information_gain(p, mistakes.noise), 2)
        detail = f"{_verdict(p)} · reads yes {reads} · worth {bits} bits"
        return Vote(instance, None, p, f"P(yes) {words.number(p)}", detail)
    size = model.size
    if size == 0:
        return Vote(instance, None, None, "undefined", "No hypothesis is left to vote")
    if size is None or (yes := boundaries.yes_votes(model.informative, instance)) is None:
        return Vote(instance, None, None, "not counted", "Too many hypotheses are left")
    bits = words.number(information_gain(yes / size, 0), 3)
    detail = f"{_verdict(yes / size)} · its label is worth {bits} bits"
    return Vote(instance, yes, yes / size, f"{count(yes)} yes, {count(size - yes)} no", detail)


def _verdict(p: float) -> str:
    if math.isclose(p, 0.5, rel_tol=1e-12):
        return "A tie"
    return f"{'Yes' if p > 0.5 else 'No'}, {words.percent(max(p, 1 - p))}"
