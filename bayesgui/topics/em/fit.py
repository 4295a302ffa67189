"""From a spec and a table to a run. Each stage remembers its last answer, so a step costs one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.em.mixture import Family, Mixture, even_mixture
from bayesgui.maths.em.observations import Observations, observe
from bayesgui.maths.em.restarts import rank_starts
from bayesgui.maths.em.run import Run, Trace
from bayesgui.maths.em.shapes import Ellipsoids
from bayesgui.maths.em.starts import Method, draw_start
from bayesgui.maths.em.steps import Gaussians
from bayesgui.notices import Notice
from bayesgui.protocol.topic import END
from bayesgui.topics import inputs
from bayesgui.topics.em import stepping
from bayesgui.topics.em.spec import EmSpec, Means, Placement, as_means, go_to, restarted

RESTARTS = 10
_MOST_COVARIANCE_ENTRIES = 10_000_000
# In a column's standard deviations, so that squares neither overflow nor cancel:
_FURTHEST = 1e9  # a centre's distance
_WIDEST = 1e50  # a known or spherical width
_WIDEST_START = 100


@dataclass(frozen=True, eq=False)
class Fitted:
    """The part of a table that is fitted."""

    columns: tuple[Column, ...]
    rows: Ints
    data: Observations
    notices: tuple[Notice, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(column.key for column in self.columns)

    @cached_property
    def drawn(self) -> Callable[[int, Method, int], Placement]:
        """The start for a k, method and seed. The four families share the recent ones."""
        return lru_cache(maxsize=2 * RESTARTS)(partial(_drawn, self.data, self.keys))

    def values(self, index: int) -> Floats:
        values: Floats = self.columns[index].values
        return values if len(values) == len(self.rows) else values[self.rows]


def wanted(table: Table, chosen: tuple[str, ...] | None) -> list[Column]:
    """The numeric columns asked for, before any is found to be constant."""
    return inputs.input_columns(table, inputs.still_there(table, chosen), ["number"])[0]


def prepare(spec: EmSpec, table: Table) -> Fitted:
    return _prepared(table, spec.columns, spec.incomplete)


@remembered()
def _prepared(table: Table, chosen: tuple[str, ...] | None, incomplete: bool) -> Fitted:
    columns, unused = inputs.input_columns(table, chosen, ["number"])
    if not columns:
        raise InputError(
            f"EM needs a column of numbers, and {words.quoted(table.name)} has none to use."
            if chosen is None
            else "EM needs a column of numbers; choose at least one."
        )
    rows, notices = _usable_rows(table, columns, incomplete)
    if len(rows) < 2:
        raise InputError(
            "EM needs two or more rows with a value for "
            f"{inputs.names(columns, 'or' if incomplete else 'and')}, "
            f"and this table has {len(rows) or 'none'}."
        )
    used = slice(None) if len(rows) == table.rows else rows
    varying = {column: inputs.varies(column, used) for column in columns}
    if not any(varying.values()):
        raise InputError(
            f"Every row has the same {inputs.names(columns)}, so nothing can be fitted."
        )
    unused["constant"] = [column for column in columns if not varying[column]]
    columns = [column for column in columns if varying[column]]
    if incomplete and unused["constant"]:
        rows, notices = _usable_rows(table, columns, incomplete)
        used = rows
    data = observe([column.values for column in columns], used)
    if data.gaps is not None:
        cells, holed = int(data.gaps.sum()), int(data.gaps.any(axis=0).sum())
        text = (
            f"{words.counted(holed, 'incomplete row')} kept, with "
            f"{words.counted(cells, 'missing cell')} as hidden variables."
        )
        notices.append(Notice(text))
    return Fitted(tuple(columns), rows, data, (*inputs.column_notices(unused), *notices))


def _usable_rows(
    table: Table, columns: list[Column], incomplete: bool
) -> tuple[Ints, list[Notice]]:
    if not incomplete:
        return inputs.complete_rows(table, columns)
    rows, notices = inputs.complete_rows(table, [])
    blank = table.enabled.copy()
    for column in columns:
        blank &= column.missing
    notices += inputs.row_notices(blank, f"no value for {inputs.names(columns, 'or')}")
    return rows[~blank[rows]] if blank.any() else rows, notices


def placement(spec: EmSpec, fitted: Fitted) -> Placement:
    """The spec's start, spelled out."""
    given, columns = spec.placement, len(fitted.columns)
    if (
        given
        and given.columns == fitted.keys
        and _fits(given.means, spec.k, columns)
        and (given.sigmas is None or len(given.sigmas) == columns)
    ):
        return given
    return fitted.drawn(spec.k, "random" if spec.start == "hand" else spec.start, spec.seed)


def _drawn(
    data: Observations, keys: tuple[str, ...], k: int, method: Method, seed: int
) -> Placement:
    _check_components(data, k)
    means, sigmas = draw_start(data, k, method, np.random.default_rng(seed))
    return Placement(keys, as_means(means), tuple(sigmas.tolist()))


@remembered()
def _check_components(data: Observations, k: int) -> None:
    distinct = len(data.distinct(k))
    if distinct < k:
        raise InputError(
            f"There are only {distinct} distinct rows, too few for {k} components; "
            f"choose {distinct} or fewer."
        )


def within_reach(means: Means, data: Observations) -> Floats:
    found = np.array(means)
    if np.any(np.abs(found - data.centre) > _FURTHEST * data.spread):
        raise InputError("A centre is too far from the rows to compute with. Choose a new start.")
    return found


def starting(fitted: Fitted, start: Placement, family: Family, sigma: float | None) -> Mixture:
    data, k, columns = fitted.data, len(start.means), len(fitted.columns)
    _check_components(data, k)
    if family.shapes is Ellipsoids and k * columns**2 > _MOST_COVARIANCE_ENTRIES:
        raise InputError(
            f"{words.counted(k, 'covariance')} of {columns:,} columns would pass the limit of "
            f"{_MOST_COVARIANCE_ENTRIES:,} entries; choose diagonal covariance or fewer columns."
        )
    if family.round and data.spread.max() > _WIDEST * data.spread.min():
        raise InputError(
            "The columns' scales are too unlike to share one variance; choose another covariance."
        )
    sigmas = data.spread if start.sigmas is None else np.array(start.sigmas)
    sigmas = sigmas.clip(data.floor, _WIDEST_START * data.spread)
    if sigma is not None:
        least, most = data.spread.max() / _FURTHEST, data.spread.min() * _WIDEST
        if not least <= sigma <= most:
            size = "small" if sigma < least else "large"
            raise InputError(f"A sigma of {words.number(sigma)} is too {size} for these columns.")
        sigmas = np.full(columns, sigma)
    return even_mixture(family, within_reach(start.means, data), sigmas)


@remembered()
def _run(fitted: Fitted, start: Placement, family: Family, sigma: float | None) -> Run[Mixture]:
    return Run(Gaussians(fitted.data), starting(fitted, start, family, sigma))


def moves(spec: EmSpec, fitted: Fitted) -> dict[int, Floats]:
    """The spec's moves by iteration, unless the fitted columns have changed under them."""
    if not spec.placement or spec.placement.columns != fitted.keys:
        return {}
    return {
        move.iteration: within_reach(move.means, fitted.data)
        for move in spec.moves
        if _fits(move.means, spec.k, len(fitted.columns))
    }


def trace(spec: EmSpec, fitted: Fitted) -> Trace[Mixture]:
    run = _run(fitted, placement(spec, fitted), spec.family, spec.known_sigma)
    return stepping.trace(spec, run, moves(spec, fitted))


def best_fit(spec: EmSpec, table: Table, restarts: int = RESTARTS) -> EmSpec:
    """The best of several starts, at the end of its run. A collapsed fit wins only if all are."""
    fitted = prepare(spec, table)

    def announce(done: int) -> None:
        progress.report(f"Trying start {done + 1} of {restarts}", done / restarts)

    return search(spec, fitted, restarts, lambda s: trace(go_to(s, END), fitted), announce)[0]


def entrants(spec: EmSpec, count: int) -> list[EmSpec]:
    methods: tuple[Method, ...] = ("k-means", "k-means++")
    return [
        restarted(spec, start=methods[index % 2], seed=(spec.seed + index) % 2**32)
        for index in range(count)
    ]


def start_of(spec: EmSpec, fitted: Fitted) -> Mixture:
    return starting(fitted, placement(spec, fitted), spec.family, spec.known_sigma)


def search(
    spec: EmSpec,
    fitted: Fitted,
    restarts: int,
    finish: Callable[[EmSpec], Trace[Mixture]],
    announce: Callable[[int], None],
) -> tuple[EmSpec, Trace[Mixture]]:
    """The winning start at its last step, and the end of the run that `finish` gave it."""
    tried, ranking = entrants(spec, restarts), [(0, False)]
    if restarts > 1 and (spec.k > 1 or spec.lock_means):
        starts = (start_of(entrant, fitted) for entrant in tried)
        rng = np.random.default_rng(spec.seed)
        ranking = rank_starts(fitted.data, starts, spec.stopping, rng, announce)
    finished: list[tuple[EmSpec, Trace[Mixture]]] = []
    for index, collapsed_in_trial in ranking:
        if finished and collapsed_in_trial:
            break
        end = finish(tried[index])
        finished.append((go_to(tried[index], 2 * end.iteration + 1), end))
        if not end.mixture.collapsed(len(fitted.rows)).any():
            return finished[-1]
    return finished[0]


def _fits(means: Means, k: int, columns: int) -> bool:
    return len(means) == k and all(len(mean) == columns for mean in means)
