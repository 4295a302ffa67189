"""Solving for conjunctions over a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.errors import InputError
from bayesgui.learners import concept
from bayesgui.learners.attributes import Attributes
from bayesgui.learners.concept import NEEDS, Concept, Options, count
from bayesgui.learners.model import FittedModel
from bayesgui.maths.version_space import boundaries
from bayesgui.maths.version_space.elimination import TrainingSet
from bayesgui.maths.version_space.posterior import Posterior
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.maths.version_space.subsets import MOST_ATTRIBUTES
from bayesgui.protocol.report import Fact, Listing, Report, tabulated
from bayesgui.protocol.topic import Mode
from bayesgui.topics.version_space import find_s, results
from bayesgui.topics.version_space.boundaries import Boundaries, boundaries_at
from bayesgui.topics.version_space.conjunction_working import (
    FIND_S_OVERLOOKS,
    FIND_S_PLAN,
    examples_named,
    fate_working,
    find_s_working,
    in_rows,
    sides,
    space_notices,
    step_working,
    why_empty,
)
from bayesgui.topics.version_space.hypothesis_grid import HypothesisGrid, hypothesis_grid
from bayesgui.topics.version_space.query import Vote, new_instance, vote_on
from bayesgui.topics.version_space.results import EMPTY, EliminationResult
from bayesgui.topics.version_space.spec import VersionSpaceSpec

QUESTION = "Which hypotheses are still standing?"
MOST_EXPORTED = 100_000  # members of S or G, and MAP hypotheses

_MAP_SHOWN = 20
_VALUES_SHOWN = 30


@dataclass(frozen=True, eq=False, kw_only=True)
class ConjunctionResult(EliminationResult):
    dataset: Dataset
    concept: Concept  # the `model`, even where it cannot vote
    examples: TrainingSet  # all of them, seen or not
    boundaries: Boundaries
    grid: HypothesisGrid | None
    tiles: Colours | None
    vote: Vote
    picked: Conjunction | None
    otherwise: int | None  # the size if the attributes that show one value could take another

    @property
    def attributes(self) -> Attributes:
        return self.concept.attributes

    def fitted(self) -> FittedModel:
        if self.model is None:
            raise InputError(self.concept.why_no_vote)
        return self.model

    def layout(self) -> Ints:
        shape = self.examples.space.shape
        return np.arange(math.prod(shape)).reshape(math.prod(shape[: len(shape) // 2]), -1)

    def instance_name(self, instance: int) -> str:
        codes = np.unravel_index(instance, self.examples.space.shape)
        return self.attributes.spelled(tuple(map(int, codes)), specific=True)

    def hypothesis_name(self, index: int) -> str:
        return self.attributes.written(self.examples.space.hypothesis(index))

    def seen(self) -> dict[int, bool]:
        shape, examples = self.examples.space.shape, self.examples.take(slice(self.step))
        whole = examples.take(examples.blanks == 0)  # one with a blank is no single instance
        latest = np.full(math.prod(shape), -1)
        latest[np.ravel_multi_index(tuple(whole.codes), shape)] = whole.labels
        return {int(instance): bool(latest[instance]) for instance in np.flatnonzero(latest >= 0)}

    def whole_specific(self) -> list[Conjunction] | None:
        """Return all of S, or None where it is too large to list."""
        found = self.boundaries.specific
        if len(found.members) < found.count <= MOST_EXPORTED:
            found = boundaries.specific(self.concept.informative, MOST_EXPORTED)
        return found.members if found.count <= MOST_EXPORTED else None

    def whole_general(self) -> list[Conjunction] | None:
        """Return all of G, or None where it is too large to find or to list."""
        found = self.boundaries.general
        if found and len(found.members) < found.count <= MOST_EXPORTED:
            found = boundaries.general(self.concept.informative, MOST_EXPORTED)
        return found.members if found and found.count <= MOST_EXPORTED else None

    def map_hypotheses(self, most: int) -> list[Conjunction]:
        """Return the first of the hypotheses with the fewest mistakes; none without noise."""
        if self.mistakes is None:
            return []
        best = np.flatnonzero(self.mistakes.each == self.mistakes.fewest)[:most]
        return list(map(self.examples.space.hypothesis, best.tolist()))

    def find_s(self) -> list[find_s.Stage]:
        return find_s.stages(self.attributes, self.examples, self.step)

    def find_s_mistake(self) -> str:
        """Name the first example that Find-S gets wrong without noticing, if there is one."""
        seen = self.examples.take(slice(self.step))
        first, _ = boundaries.first_mistake(seen, find_s.held(self.find_s()))
        return "" if first is None else f"negative example {in_rows(self.dataset, first)}"

    def describe(self) -> Report:
        found, written = self.boundaries, self.attributes.written
        first = [written(member, specific=True) for member in found.specific.members]
        specific = results.stated(first, found.specific.count)
        general = list(map(written, found.general.members)) if found.general else []
        members = found.general.count if found.general else None
        givens = self._givens("a value or “?” for each attribute, and the empty concept ∅")
        answers = self._answers(specific, general, members)
        if self.spec.find_s:
            answers.append(Fact("Find-S", written(find_s.held(self.find_s()), specific=True)))
            if mistake := self.find_s_mistake():
                answers.append(Fact("Find-S wrongly covers", mistake))
        if self.otherwise is not None:
            name = "Left if each attribute can take another value"
            answers.append(Fact(name, self.otherwise, count(self.otherwise)))
        if found.conflict and not self.noise:
            why = why_empty(self.dataset, self.examples, found.conflict)
            answers.append(Fact("Why it is empty", why))
        if self.attributes.coded(self.spec.query):
            givens.append(Fact("New instance", written(self.vote.instance, specific=True)))
            answers += [Fact("Vote on it", self.vote.summary), Fact("Verdict", self.vote.detail)]
        return Report(
            QUESTION,
            givens,
            answers,
            [
                Listing("attributes", self._values, "problem"),
                Listing("examples that change the size", self._changes),
                Listing(
                    "boundaries",
                    self._both_boundaries,
                    None if found.lattice or found.conflict else "answer",
                    exported=True,
                ),
                Listing("members, from S to G", self._members),
                *self._tables(specific, general, members),
                Listing("MAP hypotheses", self._best),
                Listing("steps of Find-S", self._find_s, "answer" if self.spec.find_s else None),
            ],
        )

    def _values(self) -> Table:
        inputs = self.attributes.inputs
        values = [words.listed(map(words.clipped, a.values), _VALUES_SHOWN) for a in inputs]
        return tabulated("Attributes", ("attribute", [a.name for a in inputs]), ("values", values))

    def _find_s(self) -> Table:
        stages = self.find_s()
        return tabulated(
            "Find-S",
            ("example", [in_rows(self.dataset, stage.example) for stage in stages]),
            ("h", [self.attributes.written(stage.hypothesis, True) for stage in stages]),
            ("change", [stage.change for stage in stages]),
        )

    def _changes(self) -> Table:
        steps = np.array([step for step in self.sizes.steps[1:] if step <= self.step], np.intp)
        return tabulated(
            "Sizes",
            ("row", self.dataset.rows[steps - 1] + 1),
            ("label", list(map(results.sign, self.examples.labels[steps - 1]))),
            ("hypotheses left", list(map(count, self.sizes.sizes[1 : len(steps) + 1]))),
        )

    def _both_boundaries(self) -> Table:
        general, specific = self.whole_general(), self.whole_specific()
        in_full, blank = self.attributes.in_full, [""] * len(self.attributes.inputs)
        rows = [["S", *in_full(member, specific=True)] for member in specific or []]
        if not specific:
            rows.append(["S is too large to list" if specific is None else EMPTY, *blank])
        rows += [["G", *in_full(member)] for member in general or []]
        if general is None:
            rows.append(["G is too large to list", *blank])
        return self._by_attribute("S and G", "boundary", rows)

    def _members(self) -> Table:
        in_full = self.attributes.in_full
        members = (member for level in lattice_levels(self) for member in level)
        rows = [[name, *in_full(h, specific=name.startswith("S"))] for h, name in members]
        return self._by_attribute("Members", "boundary", rows)

    def _best(self) -> Table:
        best = enumerate(map(self.attributes.in_full, self.map_hypotheses(_MAP_SHOWN)), 1)
        total = int(self.mistakes.tally[0][0]) if self.mistakes else 0
        return self._by_attribute("MAP", f"of {total:,}", [[str(n), *each] for n, each in best])

    def _by_attribute(self, name: str, first: str, rows: Sequence[Sequence[str]]) -> Table:
        titles = first, *(attribute.name for attribute in self.attributes.inputs)
        return tabulated(name, *((title, [r[i] for r in rows]) for i, title in enumerate(titles)))


# Neither the step nor the noise is in the key, so changing them goes over no row again.
_eliminate = remembered(4)(concept.eliminate)


def solve(spec: VersionSpaceSpec, table: Table) -> ConjunctionResult:
    dataset = dataset_of(table, spec.data, NEEDS)
    run, step = _eliminate(dataset, spec.other_values), min(spec.step, len(dataset.rows))
    model, mistakes = run.after(step, Options(spec.noise, spec.other_values))
    found, grid = boundaries_at(run, step), hypothesis_grid(run.examples.space)
    posterior = tiles = None
    if model.weights is not None and run.removals is not None:
        posterior = mistakes.posterior if mistakes else Posterior(run.examples.space, model.weights)
        if grid:
            tiles = (
                grid.weighted(model.weights) if mistakes else grid.eliminated(run.removals, step)
            )
    picked = None if spec.picked is None else run.attributes.coded(spec.picked)
    if picked is not None:
        working = fate_working(run, step, mistakes, picked)
    elif spec.find_s and not mistakes:  # with noise, the page has no place for Find-S
        working = find_s_working(run, step)
    else:
        working = step_working(run, step, mistakes)
    otherwise = None
    # Noise rules out no hypothesis, so there is no size to compare.
    if not spec.noise and run.attributes.constant and len(run.attributes.inputs) <= MOST_ATTRIBUTES:
        otherwise = _eliminate(dataset, True).sizes.at(step)
    notices = (
        *dataset.notices,
        *concept.one_value_notices(run.attributes, otherwise),
        *run.notices,
    )
    if not spec.noise:
        notices = (*space_notices(run, model.size, found), *notices)
    return ConjunctionResult(
        spec=spec,
        working=working,
        notices=notices,
        timeline=results.timeline(step, len(dataset.rows)),
        dataset=dataset,
        model=None if model.why_no_vote else model,
        step=step,
        posterior=posterior,
        sizes=run.sizes,
        mistakes=mistakes,
        concept=model,
        examples=run.examples,
        boundaries=found,
        grid=grid,
        tiles=tiles,
        vote=vote_on(new_instance(run, spec.query), model, mistakes),
        picked=picked,
        otherwise=otherwise,
    )


MODE = Mode("conjunctions", "Conjunctions", solve, NEEDS)


def lattice_levels(result: ConjunctionResult) -> list[list[tuple[Conjunction, str]]]:
    """Return a small version space level by level, each member with "S", "G", "S = G" or "".

    S asks for an attribute's only value and G does not, so a member of both is then given twice.
    """
    levels, links = result.boundaries.lattice or ([], [])
    members = [member for level in levels for member in level]
    inner, apart = {members[upper] for upper, _ in links}, bool(result.attributes.constant)

    def name(member: Conjunction) -> str:
        if member in levels[0]:
            return "S" if member in inner or apart else "S = G"
        return "" if member in inner else "G"

    named = [[(member, name(member)) for member in level] for level in levels]
    twice = [(h, "G") for level in levels[:1] for h in level if apart and h not in inner]
    return [*named, twice] if twice else named


def find_s_remark(result: ConjunctionResult) -> str:
    """Say what Find-S does with the latest example if that is nothing, and what it overlooks."""
    step = result.step
    if mistake := result.find_s_mistake():
        return f"It covers {mistake}, {FIND_S_OVERLOOKS}."
    if not step:
        return FIND_S_PLAN
    if find_s.latest_change(result.find_s(), step):
        return ""
    positive = bool(result.examples.labels[step - 1])
    does = "h already covers it" if positive else "Find-S ignores it"
    return f"Example {in_rows(result.dataset, step - 1)} is {results.sign(positive)}, and {does}."


def fate(result: ConjunctionResult, hypothesis: Conjunction) -> str:
    """Say in a few words what has become of a hypothesis."""
    first, wrong = boundaries.first_mistake(result.examples.take(slice(result.step)), hypothesis)
    if first is None:
        return "fits every example so far"
    if result.mistakes:
        return f"makes {words.counted(wrong, 'mistake')}"
    return f"removed by example {in_rows(result.dataset, first)}"


def conflict_lines(result: ConjunctionResult) -> list[str]:
    """Say why the version space is empty, as an argument in three steps."""
    dataset, examples, spelled = result.dataset, result.examples, result.attributes.spelled
    positives, negatives = sides(examples, result.boundaries.conflict)
    least = spelled(boundaries.least_general(examples.take(np.array(positives))), specific=True)
    first = f"Positive {examples_named(dataset, positives)}: h must be as general"
    covered = f"negative {examples_named(dataset, negatives)}"
    if len(negatives) > 1:
        first += f" as “{least}” with a value for each blank."
        second = f"Whatever the values, that also covers one of {covered}."
    else:
        first += f" as “{least}”."
        instance = spelled(examples.instance(negatives[0]), specific=True)
        second = f"That also covers {covered}, “{instance}”."
    return [first, second, "So no hypothesis fits, and there is no S and no G."]
