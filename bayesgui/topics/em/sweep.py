"""How many groups, of what shape: a search of every k and family, compared by BIC."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets import telling
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners import mixture
from bayesgui.maths.em.families import FamilyName
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.rows import assignments
from bayesgui.maths.em.search import RESTARTS, Search, Standing
from bayesgui.topics.em import fit
from bayesgui.topics.em.spec import Candidate, EmSpec, Sweep, unlocked


@dataclass(frozen=True)
class Comparison:
    """The models that a search has scored so far."""

    scored: tuple[Candidate, ...]
    finished: bool  # the search is over

    @property
    def best(self) -> Candidate | None:
        """Return the fit of lowest BIC that can win; of equals, the first."""
        return min(self.scored, key=lambda c: (c.collapsed, round(c.bic, 4)), default=None)


def comparison(spec: EmSpec, dataset: Dataset) -> Comparison:
    found = _current(replace(spec, sweep=None) if spec.labelled else spec, dataset)
    return Comparison(found.candidates, found.rounds is None)


def advance(spec: EmSpec, table: Table) -> EmSpec:
    """Take the search a round further. The last loads the winner; any more change nothing."""
    dataset = fit.dataset_for(spec, table)
    found = _current(spec, dataset)
    standings = None
    if found.rounds is not None:
        standings = _search(dataset, _options(spec, found)).after(found.rounds + 1)
    if found.rounds is None or standings is None:
        return choose(spec, table)
    candidates = tuple(map(_stored, standings))
    return replace(spec, sweep=replace(found, rounds=found.rounds + 1, candidates=candidates))


def choose(
    spec: EmSpec, table: Table, covariance: FamilyName | None = None, restarts: int = RESTARTS
) -> EmSpec:
    """Run the whole search, of one family or of all, and load its winner."""
    dataset = fit.dataset_for(spec, table)
    found = _current(spec, dataset)
    winner, standings = _search(dataset, _options(spec, found, covariance, restarts)).best()
    candidates = _judged(map(_stored, standings), winner.bic)
    spec = replace(unlocked(spec), sweep=replace(found, rounds=None, candidates=candidates))
    return fit.loaded(facing(spec, dataset, winner.mixture), dataset, winner)


def load(spec: EmSpec, table: Table, k: int, covariance: FamilyName) -> EmSpec:
    """Finish one model of the search and load it. Its scores become those of that fit."""
    dataset = fit.dataset_for(spec, table)
    found = _current(spec, dataset)
    family = replace(unlocked(spec), covariance=covariance).family
    finalist, standing = _search(dataset, _options(spec, found)).finish((k, family))
    candidates = tuple(
        replace(_stored(standing), collapsed=c.collapsed or not standing.eligible)
        if (c.k, c.covariance) == (k, covariance)
        else c
        for c in found.candidates
    )
    spec = replace(unlocked(spec), sweep=replace(found, candidates=candidates))
    return fit.loaded(spec, dataset, finalist)


def facing(spec: EmSpec, dataset: Dataset, found: Mixture) -> EmSpec:
    """Turn to the two columns that part the components best, unless the axes have been chosen."""
    if spec.across or spec.up or spec.principal:
        return spec
    places = np.arange(len(dataset.rows))[telling.glance(len(dataset.rows))]
    labels = assignments(fit.starts_for(dataset).data.take(places), found)
    columns = mixture.measured(dataset.inputs)
    across, up = telling.telling_pair(columns, dataset.rows[places], labels)
    return replace(spec, across=across, up=up)


@remembered()
def _search(dataset: Dataset, options: mixture.Options) -> Search:
    return mixture.search(fit.starts_for(dataset), options.scope)


def _options(
    spec: EmSpec, found: Sweep, covariance: FamilyName | None = None, restarts: int = RESTARTS
) -> mixture.Options:
    stopping = spec.tolerance, spec.most_iterations
    return mixture.Options(
        None, covariance, spec.noise, spec.most_k, restarts, found.seed, *stopping
    )


def _current(spec: EmSpec, dataset: Dataset) -> Sweep:
    """Return the spec's search if it still holds, whatever seed is now set; or else a new one."""
    rule = spec.incomplete, spec.noise, spec.tolerance, spec.most_iterations, spec.most_k
    fresh, kept = Sweep(dataset.keys, *rule, spec.seed), spec.sweep
    return (
        kept if kept and replace(kept, seed=spec.seed, rounds=0, candidates=()) == fresh else fresh
    )


def _stored(standing: Standing) -> Candidate:
    k, family, bic, icl, eligible, finished = standing
    return Candidate(k, family.name, bic, icl, not eligible, finished)


def _judged(candidates: Iterable[Candidate], lowest: float) -> tuple[Candidate, ...]:
    """Mark the fits whose density beats the winner's `lowest` BIC: spikes have flattered them."""
    return tuple(replace(c, collapsed=c.collapsed or c.bic < lowest) for c in candidates)
