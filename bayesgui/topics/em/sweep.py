"""How many components: the best fit for each k and family, compared by BIC."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.em.families import FAMILIES, FamilyName
from bayesgui.maths.em.search import RESTARTS, BestRun, Model, models_up_to, preference
from bayesgui.topics.em import fit
from bayesgui.topics.em.spec import Candidate, EmSpec, Sweep, go_to, restarted, unlocked

_BATCH_SECONDS = 0.2
_SPAN_MEDIANS = 5


@dataclass(frozen=True)
class Comparison:
    scored: tuple[Candidate, ...]
    pending: int

    @property
    def best(self) -> Candidate | None:
        """Return the sound fit of lowest BIC; of equals, the first."""
        return min(self.scored, key=lambda c: preference(c.collapsed, c.bic or 0), default=None)

    @property
    def span(self) -> tuple[float, float]:
        """Return the range of BIC worth seeing: the sound fits, short of any far worse."""
        bics = sorted(c.bic for c in self.scored if c.bic is not None and not c.collapsed)
        reach = bics[0] + _SPAN_MEDIANS * (bics[len(bics) // 2] - bics[0])
        return bics[0], max(bic for bic in bics if bic <= reach)


def comparison(spec: EmSpec, dataset: Dataset) -> Comparison:
    found = _current(spec, dataset)
    scored = tuple(c for c in found.candidates if c.bic is not None)
    return Comparison(scored, len(_pending(spec, found, tuple(FAMILIES))))


def advance(
    spec: EmSpec,
    table: Table,
    families: Sequence[FamilyName] = tuple(FAMILIES),
    restarts: int = RESTARTS,
    seconds: float = _BATCH_SECONDS,
) -> EmSpec:
    """Score the next few models: one, and more until `seconds` have passed.

    Once all are scored, the winner is loaded.
    """
    dataset, deadline = fit.dataset_for(spec, table), time.monotonic() + seconds
    found = _current(spec, dataset)
    pending = _pending(spec, found, families)
    sound = [c.bic for c in found.candidates if c.bic is not None and not c.collapsed]
    done, lowest = spec.most_k * len(families) - len(pending), min(sound, default=math.inf)
    runs = fit.search(spec, dataset, restarts).compare(pending, done, lowest)
    for model, run in zip(pending, runs, strict=True):
        found = replace(found, candidates=(*found.candidates, _stored(model, run)))
        if time.monotonic() > deadline:
            break
    spec = replace(spec, sweep=found)
    best = comparison(spec, dataset).best
    return loaded(spec, best) if best and not _pending(spec, found, families) else spec


def choose(
    spec: EmSpec,
    table: Table,
    families: Sequence[FamilyName] = tuple(FAMILIES),
    restarts: int = RESTARTS,
) -> EmSpec:
    """Run the whole sweep at once, and load its winner."""
    spec = advance(spec, table, families, restarts, math.inf)
    if comparison(spec, fit.dataset_for(spec, table)).best:
        return spec
    return loaded(spec, Candidate(1, families[0]))  # solving the simplest model says why


def loaded(spec: EmSpec, chosen: Candidate) -> EmSpec:
    """Return the spec of that fit, as far as the sweep ran it."""
    model = replace(unlocked(spec), k=chosen.k, covariance=chosen.covariance)
    return go_to(restarted(model, start=chosen.start, seed=chosen.seed), chosen.step)


def _current(spec: EmSpec, dataset: Dataset) -> Sweep:
    fresh = Sweep(
        dataset.keys, spec.incomplete, spec.noise, spec.tolerance, spec.most_iterations, spec.most_k
    )
    return spec.sweep if spec.sweep and replace(spec.sweep, candidates=()) == fresh else fresh


def _pending(spec: EmSpec, found: Sweep, families: Sequence[FamilyName]) -> list[Model]:
    done = {(candidate.k, candidate.covariance) for candidate in found.candidates}
    return [model for model in models_up_to(spec.most_k or 9, families) if model not in done]


def _stored(model: Model, run: BestRun | None) -> Candidate:
    if run is None:
        return Candidate(*model)
    step, finished = 2 * run.end.iteration + 1, run.end.reason is not None
    return Candidate(*model, run.bic, run.collapsed, run.draw.method, run.draw.seed, step, finished)
