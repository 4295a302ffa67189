"""Solving for conjunctions over a table."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.belief import (
    Belief,
    Mistakes,
    bits_from_asking,
    count_mistakes,
    observed,
)
from bayesgui.maths.version_space.boundaries import General
from bayesgui.maths.version_space.history import MOST_LISTED, Examples, Sizes
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.maths.version_space.subsets import MOST_GROUPS
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.version_space import learned
from bayesgui.topics.version_space.learned import Learned, count
from bayesgui.topics.version_space.problem import Problem, problem_of
from bayesgui.topics.version_space.spec import VersionSpaceSpec
from bayesgui.topics.version_space.wall import Wall, wall

MOST_IN_LATTICE = 64
MOST_GENERAL = 100_000  # members of G that are exported

_GENERAL_SHOWN = 40


@dataclass(frozen=True, eq=False)
class Standing:
    """The version space at one step, whatever the noise."""

    size: int | None
    telling: Examples  # fewer examples with the same version space
    specific: Conjunction | None = None  # None where it is empty
    general: General | None = None  # None where it is empty, or too large to find
    lattice: tuple[list[list[Conjunction]], list[tuple[int, int]]] | None = None
    conflict: tuple[int, ...] = ()  # examples that cannot all be right; the negative is last


@dataclass(frozen=True)
class Vote:
    instance: tuple[int, ...]
    yes: int | None  # members of the version space; None with noise, or where it is not counted
    share: float | None  # the probability that the concept says yes
    summary: str
    detail: str


@dataclass(frozen=True, eq=False, kw_only=True)
class ConjunctionResult(Learned):
    problem: Problem
    standing: Standing
    mistakes: Mistakes | None  # with noise
    wall: Wall | None
    tiles: Colours | None
    vote: Vote
    picked: Conjunction | None

    @property
    def sizes(self) -> Sizes:
        return self.problem.sizes

    def layout(self) -> Ints:
        shape = self.problem.space.shape
        return np.arange(math.prod(shape)).reshape(math.prod(shape[: len(shape) // 2]), -1)

    def instance_name(self, instance: int) -> str:
        codes = np.unravel_index(instance, self.problem.space.shape)
        return self.problem.spelled(tuple(map(int, codes)))

    def seen(self) -> dict[int, bool]:
        examples, part = self.problem.examples, slice(self.step)
        latest = np.full(math.prod(examples.space.shape), -1)
        latest[examples.instances[part]] = examples.labels[part]
        return {int(instance): bool(latest[instance]) for instance in np.flatnonzero(latest >= 0)}


def solve(spec: VersionSpaceSpec, table: Table) -> ConjunctionResult:
    problem = problem_of(spec, table)
    step = min(spec.step, len(problem.examples))
    standing, removals, tiled = _standing(problem, step), problem.removals, wall(problem.space)
    mistakes = _mistakes(problem, step, spec.noise) if spec.noise else None
    belief = tiles = None
    if removals is not None:
        belief = (
            mistakes.belief if mistakes else Belief(problem.space, (removals >= step).astype(float))
        )
        if tiled:
            tiles = tiled.weighted(belief.weights) if mistakes else tiled.eliminated(removals, step)
    picked = None if spec.picked is None else problem.coded(spec.picked)
    if picked is None:
        working = _working(problem, step, standing, mistakes)
    else:
        working = _fate(problem, step, standing, mistakes, picked)
    return ConjunctionResult(
        spec=spec,
        working=working,
        notices=(*_notices(problem, standing, spec.noise), *problem.notices),
        timeline=learned.timeline(step, len(problem.examples)),
        step=step,
        belief=belief,
        problem=problem,
        standing=standing,
        mistakes=mistakes,
        wall=tiled,
        tiles=tiles,
        vote=_vote(problem, standing, mistakes, spec.query),
        picked=picked,
    )


def fate(result: ConjunctionResult, hypothesis: Conjunction) -> str:
    """What has become of a hypothesis, in a few words."""
    problem = result.problem
    first, wrong = boundaries.first_mistake(problem.examples.take(slice(result.step)), hypothesis)
    if first is None:
        return "fits every example so far"
    if result.mistakes:
        return f"makes {words.counted(wrong, 'mistake')}"
    return f"removed by example {problem.row_name(first)}"


def conflict_lines(result: ConjunctionResult) -> list[str]:
    """Why the version space is empty, as an argument in three steps."""
    problem, (*positives, negative) = result.problem, result.standing.conflict
    least = boundaries.specific(problem.examples.take(np.array(positives)))
    rows = f"example{'s' * (len(positives) > 1)} {words.listed(map(problem.row_name, positives))}"
    return [
        f"To cover positive {rows}, h must be at least as general as “{problem.spelled(least)}”.",
        f"That also covers negative example {problem.row_name(negative)}, "
        f"“{problem.spelled(problem.examples.instance(negative))}”.",
        "So no hypothesis fits, and there is no S and no G.",
    ]


def whole_general(result: ConjunctionResult) -> list[Conjunction] | None:
    """None where G is too large to find or to list."""
    standing = result.standing
    if standing.size == 0:
        return []
    found = boundaries.general(standing.telling, MOST_GENERAL)
    return found.members if found and found.count <= MOST_GENERAL else None


@remembered(4)
def _standing(problem: Problem, step: int) -> Standing:
    size, which = problem.sizes.at(step), problem.sizes.telling(step)
    telling = problem.examples.take(which)
    if size == 0:
        positives, negative = boundaries.conflict(problem.examples.take(slice(which[-1] + 1)))
        return Standing(size, telling, conflict=(*positives, negative))
    small = size is not None and size <= MOST_IN_LATTICE and telling.widenings
    return Standing(
        size,
        telling,
        boundaries.specific(telling),
        boundaries.general(telling, _GENERAL_SHOWN),
        boundaries.lattice(telling) if small else None,
    )


def _mistakes(problem: Problem, step: int, noise: float) -> Mistakes:
    if problem.removals is None:
        raise InputError(
            f"Label noise needs all {count(problem.space.count)} hypotheses listed, and the limit "
            f"is {MOST_LISTED:,}. Choose fewer attributes, or set the noise to 0."
        )
    examples = problem.examples
    return count_mistakes(problem.space, examples.instances[:step], examples.labels[:step], noise)


def _vote(
    problem: Problem, standing: Standing, mistakes: Mistakes | None, query: tuple[str, ...]
) -> Vote:
    usual = problem.examples.instance(0) if len(problem.rows) else (0,) * len(problem.attributes)
    instance, size = problem.coded(query) or usual, standing.size
    if mistakes:
        share = float(mistakes.belief.shares.reshape(problem.space.shape)[instance])
        reads = words.percent(observed(share, mistakes.noise))
        bits = words.number(bits_from_asking(share, mistakes.noise), 2)
        detail = f"{_verdict(share)} · reads yes {reads} · worth {bits} bits"
        return Vote(instance, None, share, f"P(yes) {words.number(share)}", detail)
    if size == 0:
        return Vote(instance, None, None, "undefined", "No hypothesis is left to vote")
    yes = None if size is None else boundaries.yes_votes(standing.telling, instance)
    if yes is None or size is None:
        return Vote(instance, None, None, "not counted", "Too many hypotheses are left")
    bits = words.number(bits_from_asking(yes / size, 0), 3)
    detail = f"{_verdict(yes / size)} · its label is worth {bits} bits"
    return Vote(instance, yes, yes / size, f"{count(yes)} yes, {count(size - yes)} no", detail)


def _verdict(share: float) -> str:
    if math.isclose(share, 0.5, rel_tol=1e-12):
        return "A tie"
    return f"{'Yes' if share > 0.5 else 'No'}, {words.percent(max(share, 1 - share))}"


def _working(problem: Problem, step: int, standing: Standing, mistakes: Mistakes | None) -> Working:
    total = problem.space.count
    if step == 0:
        return learned.before_examples(total, "distinct conjunctions")
    positive = bool(problem.examples.labels[step - 1])
    title = f"Example {problem.row_name(step - 1)} is {learned.sign(positive)}"
    if mistakes:
        return learned.softened(title, mistakes)
    why = _why_empty(problem, standing.conflict) if standing.conflict else ""
    return learned.eliminated(title, problem.sizes.at(step - 1), standing.size, total, why)


def _why_empty(problem: Problem, conflict: tuple[int, ...]) -> str:
    *positives, negative = map(problem.row_name, conflict)
    if len(positives) == 1:
        return (
            f"Examples {positives[0]} and {negative} have the same values and opposite labels, so "
            "no hypothesis fits both and the posterior is undefined."
        )
    return (
        f"Any conjunction that covers positive examples {words.listed(positives)} also covers "
        f"negative example {negative}. A label is wrong, or the concept is no conjunction."
    )


def _fate(
    problem: Problem, step: int, standing: Standing, mistakes: Mistakes | None, picked: Conjunction
) -> Working:
    first, wrong = boundaries.first_mistake(problem.examples.take(slice(step)), picked)
    title, text = f"h = {problem.spelled(picked)}", "It fits every example so far."
    if first is not None:
        positive = bool(problem.examples.labels[first])
        verb = "was its first mistake" if mistakes else "removed it"
        text = (
            f"Example {problem.row_name(first)} {verb}: that example is {learned.sign(positive)}, "
            f"and h calls it {learned.sign(not positive)}."
        )
    rule = r"P(h \mid D) = \frac{P(D \mid h)}{\textstyle\sum_{h'} P(D \mid h')}"
    if mistakes:
        log = (wrong - mistakes.fewest) * (math.log(mistakes.noise) - math.log1p(-mistakes.noise))
        text += f" It makes {words.counted(wrong, 'mistake')} in all."
        value = latex.from_log(log - math.log(mistakes.belief.total))
    elif standing.size is None:
        value = "0" if wrong else r"\frac{1}{|VS|}"
    else:
        value = latex.over(int(not wrong), latex.typeset(count(standing.size)))
        value += r" = \text{undefined}" * (standing.size == 0)
    return Working(title, text, (rule, f"= {value}"))


def _notices(problem: Problem, standing: Standing, noise: float) -> list[Notice]:
    if noise:
        return []
    if standing.conflict:
        rows = words.listed(map(problem.row_name, sorted(standing.conflict)))
        way = "allow some label noise" if problem.removals is not None else "step back"
        return [Notice(f"Examples {rows} conflict. Flip or disable one, or {way}.", warning=True)]
    if standing.size is not None and standing.general is not None:
        return [] if problem.notices else [learned.HANDOUT]
    unknown = {"G": standing.general, "the size": standing.size}
    lost = " or ".join(name for name, found in unknown.items() if found is None)
    text = f"These negatives are too many to find {lost} until there is a positive example."
    if standing.specific:
        text = (
            f"The negatives tell more than {MOST_GROUPS} of S's constraints apart, too many to "
            f"find {lost}. S is still exact; further positives will shorten it."
        )
    return [Notice(text, warning=True)]
