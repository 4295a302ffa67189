"""The models that a search compared, as they are read: in order, in tables and as lines."""

import statistics
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.maths.em.families import FAMILIES, PLAIN, FamilyName
from bayesgui.maths.em.observations import Observations
from bayesgui.protocol.report import Listing, tabulated
from bayesgui.topics.em.spec import Candidate
from bayesgui.topics.em.sweep import Comparison

# How far a plot reaches above the best BIC, in distances from that to the median BIC:
_REACH_OF_ALL, _REACH_OF_LEADERS = 5, 4


class Line(Struct, frozen=True):
    """A family's sound models, by k. Where families coincide, they share the one model."""

    family: FamilyName
    models: tuple[Candidate, ...]


def lines(found: Comparison, columns: int) -> list[Line]:
    """Return each family's line, the best first."""
    sound = _ranked(found)
    by_model = {(c.k, c.covariance): c for c in sound}
    ks = sorted({c.k for c in sound})

    def line(name: FamilyName) -> Line:
        same = ((k, FAMILIES[name].simplest(k, columns).name) for k in ks)
        models = (by_model.get((k, name)) or by_model.get((k, other)) for k, other in same)
        return Line(name, tuple(filter(None, models)))

    return [line(name) for name in dict.fromkeys(c.covariance for c in sound)]


def span(found: Comparison, leaders: Sequence[Line]) -> tuple[float, float]:
    """Return a range of BIC narrow enough to tell the leading families' models apart."""
    bics = sorted(c.bic for c in found.scored if not c.collapsed)
    low, median = bics[0], bics[len(bics) // 2]
    high = max(bic for bic in bics if bic <= low + _REACH_OF_ALL * (median - low))
    middle = statistics.median(model.bic for line in leaders for model in line.models)
    return low, min(high, low + _REACH_OF_LEADERS * (middle - low)) if middle > low else high


def titled(name: FamilyName) -> str:
    """Return such as "VEV", or "tied (EEE)" for a family with a plain name."""
    return f"{name} ({PLAIN[name]})" if name in PLAIN else name


def listings(found: Comparison, name: str, noise: bool, data: Observations) -> Iterator[Listing]:
    """Yield the leaders for reading, and the whole grid for export."""

    def parameters(c: Candidate) -> int:
        return data.parameters(
            c.k, replace(FAMILIES[c.covariance], noise=noise).within(data.columns)
        )

    def leaders(title: str, models: Sequence[Candidate]) -> Listing:
        def make() -> Table:
            return tabulated(
                title,
                ("k", [c.k for c in models]),
                *([("family", [titled(c.covariance) for c in models])] if data.columns else []),
                ("parameters", [parameters(c) for c in models]),
                ("BIC", [c.bic for c in models]),
                ("behind by", [c.bic - ranked[0].bic for c in models]),
                ("ICL", [c.icl for c in models]),
                ("finished", [_yes(c.finished) for c in models]),
            )

        scores = dict.fromkeys(("BIC", "behind by", "ICL"), lambda bic: words.fixed(bic, 2))
        return Listing(title, make, formats=scores)

    def grid() -> Table:
        order = list(FAMILIES)
        models = sorted(found.scored, key=lambda c: (c.k, order.index(c.covariance)))
        families = (
            ("covariance", [c.covariance for c in models]),
            ("model", [FAMILIES[c.covariance].model for c in models]),
        )
        return tabulated(
            f"{name} comparison",
            ("k", [c.k for c in models]),
            *(families if data.columns else ()),
            ("parameters", [parameters(c) for c in models]),
            ("BIC", [c.bic for c in models]),
            ("ICL", [c.icl for c in models]),
            ("finished", [_yes(c.finished) for c in models]),
            ("collapsed", [_yes(c.collapsed) for c in models]),
            ("chosen", [_yes(found.finished and c == found.best) for c in models]),
        )

    ranked = _ranked(found)
    by_k, by_family = _firsts(ranked, lambda c: c.k), _firsts(ranked, lambda c: c.covariance)
    if len(by_k) > 1:
        yield leaders("best model for each k", sorted(by_k, key=lambda c: c.k))
    if len(by_family) > 1:
        yield leaders("best model of each family", by_family)
    if found.scored:
        yield Listing("comparison", grid, None, exported=True)


def _ranked(found: Comparison) -> list[Candidate]:
    """Return the models that could win, the winner first."""
    best = found.best
    return sorted((c for c in found.scored if not c.collapsed), key=lambda c: (c != best, c.bic))


def _firsts(models: Sequence[Candidate], kind: Callable[[Candidate], Hashable]) -> list[Candidate]:
    firsts: dict[Hashable, Candidate] = {}
    for model in models:
        firsts.setdefault(kind(model), model)
    return list(firsts.values())


def _yes(true: bool) -> str:
    return "yes" if true else "no"
