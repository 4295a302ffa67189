"""How many components: the best fit for each k and family, compared by BIC."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bayesgui import progress
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.em.mixture import FAMILIES, FamilyName, Mixture
from bayesgui.maths.em.restarts import race
from bayesgui.maths.em.run import Trace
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
        """The lowest BIC among sound fits; of equals, the first."""
        return min(self.scored, key=lambda c: (c.collapsed, round(c.bic or 0, 4)), default=None)

    @property
    def span(self) -> tuple[float, float]:
        """The range of BIC worth seeing: the sound fits, short of any that are far worse."""
        bics = sorted(c.bic for c in self.scored if c.bic is not None and not c.collapsed)
        reach = bics[0] + _SPAN_MEDIANS * (bics[len(bics) // 2] - bics[0])
        return bics[0], max(bic for bic in bics if bic <= reach)


def comparison(spec: EmSpec, fitted: fit.Fitted) -> Comparison:
    found = _current(spec, fitted)
    scored = tuple(c for c in found.candidates if c.bic is not None and c.k <= spec.most_k)
    return Comparison(scored, len(_pending(spec, found, tuple(FAMILIES))))


def advance(
    spec: EmSpec,
    table: Table,
    families: Sequence[FamilyName] = tuple(FAMILIES),
    restarts: int = fit.RESTARTS,
    seconds: float = _BATCH_SECONDS,
) -> EmSpec:
    """Score the next few models: one, and more until `seconds` have passed.

    Once all are scored, the winner is loaded.
    """
    fitted, deadline = fit.prepare(spec, table), time.monotonic() + seconds
    found, total = _current(spec, fitted), spec.most_k * len(families)
    pending = _pending(spec, found, families)
    for done, (k, family) in enumerate(pending, total - len(pending)):
        progress.report(f"Fitting k = {k}, {family} ({done + 1} of {total})", done / total)
        model = replace(unlocked(spec), k=k, covariance=family)
        sound = [c.bic for c in found.candidates if c.bic is not None and not c.collapsed]
        scored = _scored(model, fitted, restarts, min(sound, default=math.inf))
        found = replace(found, candidates=(*found.candidates, scored))
        if time.monotonic() > deadline:
            break
    spec = replace(spec, sweep=found)
    best = comparison(spec, fitted).best
    return loaded(spec, best) if best and not _pending(spec, found, families) else spec


def choose(
    spec: EmSpec,
    table: Table,
    families: Sequence[FamilyName] = tuple(FAMILIES),
    restarts: int = fit.RESTARTS,
) -> EmSpec:
    """The whole sweep at once, with its winner loaded."""
    spec = advance(spec, table, families, restarts, math.inf)
    if comparison(spec, fit.prepare(spec, table)).best:
        return spec
    return loaded(spec, Candidate(1, families[0]))  # solving the simplest model says why


def loaded(spec: EmSpec, chosen: Candidate) -> EmSpec:
    """That fit, as far as the sweep ran it."""
    model = replace(unlocked(spec), k=chosen.k, covariance=chosen.covariance)
    return go_to(restarted(model, start=chosen.start, seed=chosen.seed), chosen.step)


def _current(spec: EmSpec, fitted: fit.Fitted) -> Sweep:
    fresh = Sweep(fitted.keys, spec.incomplete, spec.tolerance, spec.most_iterations)
    return spec.sweep if spec.sweep and replace(spec.sweep, candidates=()) == fresh else fresh


def _pending(
    spec: EmSpec, found: Sweep, families: Sequence[FamilyName]
) -> list[tuple[int, FamilyName]]:
    done = {(candidate.k, candidate.covariance) for candidate in found.candidates}
    return [(k, f) for k in range(1, spec.most_k + 1) for f in families if (k, f) not in done]


def _scored(spec: EmSpec, fitted: fit.Fitted, restarts: int, rival: float) -> Candidate:
    def finish(entrant: EmSpec) -> Trace[Mixture]:
        return race(fitted.data, fit.start_of(entrant, fitted), spec.stopping, rival)

    try:
        winner, end = fit.search(spec, fitted, restarts, finish, lambda _: None)
    except InputError:  # too few distinct rows, or too many covariance entries
        return Candidate(spec.k, spec.covariance)
    rows = len(fitted.rows)
    return Candidate(
        spec.k,
        spec.covariance,
        end.mixture.bic(end.log_likelihood, rows),
        bool(end.mixture.collapsed(rows).any()),
        winner.start,
        winner.seed,
        winner.step,
        end.reason is not None,
    )
