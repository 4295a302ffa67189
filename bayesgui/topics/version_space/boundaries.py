"""S and G at each step of a run, or the examples that leave neither."""

from dataclasses import dataclass

from bayesgui.caches import remembered
from bayesgui.learners.concept import Elimination
from bayesgui.maths.version_space.boundaries import Boundary, conflict, general, lattice, specific
from bayesgui.maths.version_space.spaces import Conjunction

_MOST_IN_LATTICE = 64
_MOST_SHOWN = 40  # members of a boundary


@dataclass(frozen=True, eq=False)
class Boundaries:
    """S and G at one step, whatever the noise."""

    specific: Boundary  # with no member where the version space is empty
    general: Boundary | None = None  # None where it is too large to find
    lattice: tuple[list[list[Conjunction]], list[tuple[int, int]]] | None = None
    conflict: tuple[int, ...] = ()  # examples that cannot all be right; the negatives are last


@remembered(4)
def boundaries_at(run: Elimination, step: int) -> Boundaries:
    """Find S and G, and every member between them if those are few."""
    size, which = run.sizes.at(step), run.sizes.informative(step)
    if size == 0:
        positives, negatives = conflict(run.examples.take(slice(which[-1] + 1)))
        return Boundaries(Boundary(0, []), Boundary(0, []), conflict=(*positives, *negatives))
    informative = run.examples.take(which)
    small = size is not None and size <= _MOST_IN_LATTICE and informative.generalisations
    return Boundaries(
        specific(informative, _MOST_SHOWN),
        general(informative, _MOST_SHOWN),
        lattice(informative, _MOST_IN_LATTICE) if small else None,
    )
