"""The first part of a search: rounds of scouts, each starting from what the last ones found."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from bayesgui.arrays import Floats
from bayesgui.maths.em.families import FAMILIES, Family, FamilyName
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.partitions import Partitions, merges, splits
from bayesgui.maths.em.rows import responsibilities
from bayesgui.maths.em.scouts import Scout, Scouts, Start

Model = tuple[int, Family]  # a number of components, and their family

# The families that try the first partitions, in turn.
_PIONEERS: tuple[FamilyName, ...] = ("full", "tied", "diag", "VEV")
_DONORS = 2  # fits of each k from which every family starts
_LEADERS = 3  # fits whose components are split and merged
_MERGES = 3
_MOST_ROUNDS = 10  # since the last new k
_SAME = 0.02  # fits whose sorted weights differ by less, in all, are taken for one


@dataclass(frozen=True, eq=False)
class Survey:
    scouts: Scouts
    partitions: Partitions
    families: Sequence[Family]  # those that may win
    restarts: int
    models: tuple[Model, ...] = ()  # that may be run, as stepping stones if not to win
    found: tuple[Scout, ...] = ()  # best first
    over: bool = False
    _fresh: tuple[int, ...] = ()  # the ks that no round has tried
    _shared: frozenset[Scout] = field(default_factory=frozenset)
    _varied: frozenset[Scout] = field(default_factory=frozenset)
    _rounds: int = 0

    def including(self, models: Sequence[Model]) -> "Survey":
        ks = tuple(dict.fromkeys(k for k, _ in models))
        return replace(self, models=(*self.models, *models), _fresh=ks, _rounds=0)

    def stepping_stones(self) -> list[Family]:
        """Return the families that a search runs besides its own, which units affect no more."""
        first = self.families[0]
        tilted = any(family.tilted for family in self.families)
        unitless = all(family.unitless for family in self.families)
        others = [replace(FAMILIES[name], noise=first.noise) for name in _PIONEERS]
        others = [family for family in others if family.unitless or not unitless]
        return [f for f in others if f not in self.families and (tilted or not f.tilted)]

    def next_round(self) -> "Survey | None":
        """Return the survey a round on, or None if there is nothing left worth trying."""
        donors = [scout for scout in self._donors() if scout not in self._shared]
        leaders = [s for s in _distinct(self.contenders, _LEADERS) if s not in self._varied]
        starts = [*self._first_starts(), *self._shares(donors)]
        leaders = leaders if self._rounds > 1 or not starts else []
        starts += self._variations(leaders)
        if not starts or self._rounds >= _MOST_ROUNDS:
            return None
        best = self.leader.score if self.leader and self.leader.eligible else -math.inf
        return replace(
            self,
            found=self._with(self.scouts.run(starts, best, self._rivals)),
            _fresh=(),
            _shared=self._shared.union(donors),
            _varied=self._varied.union(leaders),
            _rounds=self._rounds + 1,
        )

    def completed(self) -> "Survey":
        """Return the survey with each model's best run taken further, however far behind it is."""
        behind = [scout for scout in self.bests.values() if scout.eligible and not scout.converged]
        starts = [Start(scout.family, scout.responsibilities) for scout in behind]
        return replace(self, found=self._with(self.scouts.run(starts, -math.inf, set())), over=True)

    def merged(self, mixture: Mixture) -> list[Scout]:
        """Return brief runs from a mixture with two components joined, if that model may be run."""
        k, family, expansion = len(mixture.weights), mixture.family, self.found[0].expansion
        if family not in self._by_k.get(k - 1, ()):
            return []
        held = responsibilities(expansion.sample, mixture)[:k]
        joined = merges(expansion.places, expansion.weights, held, _MERGES)
        return self.scouts.run([Start(family, fewer) for fewer in joined], math.inf, set())

    @cached_property
    def bests(self) -> dict[Model, Scout]:
        return {(scout.k, scout.family): scout for scout in reversed(self.contenders)}

    @cached_property
    def contenders(self) -> list[Scout]:
        """Return the scouts of the models that may win, best first."""
        return [scout for scout in self.found if scout.family in self._rivals]

    @property
    def top(self) -> int:
        """Return the largest k that may be run."""
        return max(k for k, _ in self.models)

    @property
    def leader(self) -> Scout | None:
        return next(iter(self.contenders), None)

    def best_of(self, model: Model, most: int) -> list[Scout]:
        return _distinct([s for s in self.found if (s.k, s.family) == model], most)

    @cached_property
    def _rivals(self) -> set[Family]:
        return set(self.families)

    @cached_property
    def _by_k(self) -> dict[int, list[Family]]:
        found: dict[int, list[Family]] = {}
        for k, family in self.models:
            found.setdefault(k, []).append(family)
        return found

    def _with(self, ended: list[Scout]) -> tuple[Scout, ...]:
        return tuple(sorted([*self.found, *ended], key=lambda s: (not s.eligible, -s.score)))

    def _first_starts(self) -> Iterator[Start]:
        for k in reversed(self._fresh):
            families = self._by_k[k]
            if k == 1:
                whole = np.ones((1, self.scouts.sample.data.rows))
                yield from (Start(family, whole) for family in families)
                continue
            pioneers = [f for name in _PIONEERS for f in families if f.name == name] or families
            for index, partition in enumerate(islice(self.partitions.of(k), self.restarts)):
                # One k has no neighbours to learn from, and can afford every pioneer.
                turn = (index + k) % len(pioneers)
                chosen = pioneers if len(self._fresh) == 1 else pioneers[turn : turn + 1]
                yield from (Start(family, partition) for family in chosen)

    def _donors(self) -> Iterator[Scout]:
        """Yield the best fits of each k, unless one much like it has been shared."""
        for k in self._by_k.keys() - {1}:
            shared = [scout for scout in self._shared if scout.k == k]
            best = _distinct([scout for scout in self.found if scout.k == k], _DONORS)
            yield from (s for s in best if not any(_alike(s, other) for other in shared))

    def _shares(self, donors: list[Scout]) -> Iterator[Start]:
        for donor in donors:
            for family in self._by_k[donor.k]:
                if family in self._rivals and family != donor.family:
                    yield Start(family, donor.responsibilities)

    def _variations(self, leaders: list[Scout]) -> Iterator[Start]:
        """Yield each leader with a component split, with two merged, and with both."""
        for leader in leaders:
            points, weights = leader.expansion.places, leader.expansion.weights
            joined = merges(points, weights, leader.responsibilities, _MERGES)
            varied: list[Floats] = [*joined, *splits(points, weights, leader.responsibilities)]
            for fewer in joined:
                varied += splits(points, weights, fewer)
            for held in varied:
                families = self._by_k.get(len(held), ())
                if leader.family in families:
                    yield Start(leader.family, held)
                elif leader.k == 1:  # where it stands for several families
                    yield from (Start(f, held) for f in families if f in self._rivals)


def _distinct(scouts: list[Scout], most: int) -> list[Scout]:
    """Return the first few scouts that part the rows in different ways."""
    kept: list[Scout] = []
    for scout in scouts:
        if len(kept) == most:
            break
        if not any(_alike(scout, other) for other in kept):
            kept.append(scout)
    return kept


def _alike(one: Scout, other: Scout) -> bool:
    return one.k == other.k and sum(map(abs, map(float.__sub__, one.sizes, other.sizes))) < _SAME
