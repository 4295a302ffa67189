"""From a spec and a table to a run. Each stage remembers its last answer, so a step costs one."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset, dataset_of
from bayesgui.datasets.selection import Needs
from bayesgui.errors import InputError
from bayesgui.learners import mixture
from bayesgui.maths.em.families import Family
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Run, Trace
from bayesgui.maths.em.search import RESTARTS, Search
from bayesgui.maths.em.starts import FURTHEST, WIDEST, Draw, Starts
from bayesgui.maths.em.steps import Gaussians
from bayesgui.protocol.topic import END
from bayesgui.topics.em import stepping
from bayesgui.topics.em.spec import EmSpec, Means, Placement, as_means, go_to, restarted


def needs(spec: EmSpec) -> Needs:
    return mixture.NEEDS if spec.incomplete else mixture.NEEDS_COMPLETE_ROWS


def dataset_for(spec: EmSpec, table: Table) -> Dataset:
    return dataset_of(table, spec.data, needs(spec))


@remembered()
def starts_for(dataset: Dataset) -> Starts:
    """Return the dataset's observations, with the starts lately drawn from them."""
    return Starts(mixture.observations(dataset))


def placement(spec: EmSpec, dataset: Dataset) -> Placement:
    """Return the spec's start, spelled out."""
    _check(spec, starts_for(dataset))
    given, columns = spec.placement, len(dataset.inputs)
    if (
        given
        and given.columns == dataset.keys
        and _fits(given.means, spec.k, columns)
        and (given.sigmas is None or len(given.sigmas) == columns)
    ):
        return given
    draw = Draw(spec.k, "random" if spec.start == "hand" else spec.start, spec.seed)
    means, sigmas = starts_for(dataset).draw(draw)
    return Placement(dataset.keys, as_means(means), tuple(sigmas.tolist()))


def moves(spec: EmSpec, dataset: Dataset) -> dict[int, Floats]:
    """Return the spec's moves by iteration, unless the fitted columns have changed under them."""
    if not spec.placement or spec.placement.columns != dataset.keys:
        return {}
    return {
        move.iteration: within_reach(move.means, starts_for(dataset).data)
        for move in spec.moves
        if _fits(move.means, spec.k, len(dataset.inputs))
    }


def trace(spec: EmSpec, dataset: Dataset) -> Trace[Mixture]:
    """Return the spec's run at its step."""
    run = _run(starts_for(dataset), placement(spec, dataset), spec.family, spec.known_sigma)
    return stepping.trace(spec, run, moves(spec, dataset))


@remembered()
def _run(starts: Starts, start: Placement, family: Family, sigma: float | None) -> Run[Mixture]:
    means = within_reach(start.means, starts.data)
    return Run(Gaussians(starts.data), starts.mixture(means, start.sigmas, family, sigma))


def search(spec: EmSpec, dataset: Dataset, restarts: int) -> Search:
    return Search(starts_for(dataset), spec.stopping, restarts, spec.seed)


def best_fit(spec: EmSpec, table: Table, restarts: int = RESTARTS) -> EmSpec:
    """Return the spec with the best of several starts, at the end of its run."""
    dataset = dataset_for(spec, table)
    _check(spec, starts_for(dataset))

    def drawn(draw: Draw, step: int) -> EmSpec:
        return go_to(restarted(spec, start=draw.method, seed=draw.seed), step)

    # The winner is finished as a remembered run, so that showing it does not run it again.
    best = search(spec, dataset, restarts).best_run(
        spec.k, spec.family, spec.known_sigma, lambda draw, _: trace(drawn(draw, END), dataset)
    )
    return drawn(best.draw, 2 * best.end.iteration + 1)


def within_reach(means: Means, data: Observations) -> Floats:
    """Return the means as a (k, d) array, unless one is too far from the rows to compute with."""
    found = np.array(means)
    if np.any(np.abs(found - data.centre) > FURTHEST * data.spread):
        raise InputError("A centre is too far from the rows to compute with. Choose a new start.")
    return found


def _check(spec: EmSpec, starts: Starts) -> None:
    mixture.check_model(starts, spec.k, spec.family)
    sigma, spread = spec.known_sigma, starts.data.spread
    least, most = spread.max() / FURTHEST, spread.min() * WIDEST
    if sigma is not None and not least <= sigma <= most:
        size = "small" if sigma < least else "large"
        raise InputError(f"A sigma of {words.number(sigma)} is too {size} for these columns.")


def _fits(means: Means, k: int, columns: int) -> bool:
    return len(means) == k and all(len(mean) == columns for mean in means)
