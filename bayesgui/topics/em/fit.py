"""From a spec and a table to a run. Each stage remembers its last answer, so a step costs one."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from bayesgui import progress, words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.em.mixture import FAMILIES, FamilyName, Mixture, even_mixture
from bayesgui.maths.em.observations import Observations, observe
from bayesgui.maths.em.restarts import rank_starts
from bayesgui.maths.em.run import Run, Trace
from bayesgui.maths.em.shapes import Ellipsoids
from bayesgui.maths.em.starts import Method, draw_start
from bayesgui.topics import inputs
from bayesgui.topics.em.spec import EmSpec, Means, Placement, Start, go_to, restarted
from bayesgui.topics.topic import END, Notice

RESTARTS = 10
_MOST_COVARIANCE_ENTRIES = 10_000_000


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

    def values(self, index: int) -> Floats:
        values: Floats = self.columns[index].values
        return values if len(values) == len(self.rows) else values[self.rows]

    def place(self, row: int | None) -> int | None:
        """Where a row of the table is among those fitted."""
        if row is None:
            return None
        place = int(np.searchsorted(self.rows, row))
        return place if place < len(self.rows) and self.rows[place] == row else None


def wanted(table: Table, chosen: tuple[str, ...] | None) -> list[Column]:
    """The numeric columns asked for, before any is found to be constant."""
    known = None if chosen is None else [key for key in chosen if key in table.by_key]
    return inputs.input_columns(table, known, ["number"])[0]


@lru_cache(maxsize=1)
def prepare(table: Table, chosen: tuple[str, ...] | None) -> Fitted:
    columns, unused = inputs.input_columns(table, chosen, ["number"])
    if not columns:
        raise InputError(
            f"EM needs a column of numbers, and {words.quoted(table.name)} has none to use."
            if chosen is None
            else "EM needs a column of numbers; choose at least one."
        )
    rows, notices = inputs.complete_rows(table, columns)
    if len(rows) < 2:
        raise InputError(
            f"EM needs two or more rows with a value for {inputs.names(columns)}, "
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
    data = observe([column.values for column in columns], used)
    return Fitted(tuple(columns), rows, data, (*inputs.column_notices(unused), *notices))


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
    return _drawn(fitted, spec.k, spec.start, spec.seed)


@lru_cache(maxsize=1)
def _drawn(fitted: Fitted, k: int, start: Start, seed: int) -> Placement:
    _check_components(fitted, k)
    method: Method = "random" if start == "hand" else start
    means, sigmas = draw_start(fitted.data, k, method, np.random.default_rng(seed))
    return Placement(fitted.keys, as_means(means), tuple(sigmas.tolist()))


@lru_cache(maxsize=1)
def _check_components(fitted: Fitted, k: int) -> None:
    distinct = len(fitted.data.distinct(k))
    if distinct < k:
        raise InputError(
            f"There are only {distinct} distinct rows, too few for {k} components; "
            f"choose {distinct} or fewer."
        )


def _starting(fitted: Fitted, start: Placement, covariance: FamilyName) -> Mixture:
    k, columns, family = len(start.means), len(fitted.columns), FAMILIES[covariance]
    _check_components(fitted, k)
    if family.shapes is Ellipsoids and k * columns**2 > _MOST_COVARIANCE_ENTRIES:
        raise InputError(
            f"{words.counted(k, 'covariance')} of {columns:,} columns would pass the limit of "
            f"{_MOST_COVARIANCE_ENTRIES:,} entries; choose diagonal covariance or fewer columns."
        )
    sigmas = fitted.data.spread if start.sigmas is None else np.array(start.sigmas)
    return even_mixture(family, np.array(start.means), np.maximum(sigmas, fitted.data.floor))


@lru_cache(maxsize=1)
def _run(fitted: Fitted, start: Placement, covariance: FamilyName) -> Run:
    return Run(fitted.data, _starting(fitted, start, covariance))


def moves(spec: EmSpec, fitted: Fitted) -> dict[int, Floats]:
    """The spec's moves by iteration, unless the fitted columns have changed under them."""
    if not spec.placement or spec.placement.columns != fitted.keys:
        return {}
    return {
        move.iteration: np.array(move.means)
        for move in spec.moves
        if _fits(move.means, spec.k, len(fitted.columns))
    }


def trace(spec: EmSpec, fitted: Fitted) -> Trace:
    goal = max(spec.step, spec.reached) // 2

    def announce(iteration: int) -> None:
        progress.report(
            f"EM iteration {iteration:,}", iteration / goal if goal < END // 2 and goal else None
        )

    run = _run(fitted, placement(spec, fitted), spec.covariance)
    return run.trace(spec.step // 2, spec.stopping, moves(spec, fitted), goal, announce)


def best_fit(spec: EmSpec, table: Table, restarts: int = RESTARTS) -> EmSpec:
    """The best of several starts, at the end of its run. A collapsed fit wins only if all are."""
    fitted = prepare(table, spec.columns)
    methods: tuple[Method, ...] = ("k-means", "k-means++")
    entrants = [
        restarted(spec, start=methods[index % 2], seed=(spec.seed + index) % 2**32)
        for index in range(restarts)
    ]
    ranking = [(0, False)]
    if restarts > 1:
        ranking = rank_starts(
            fitted.data,
            (
                _starting(fitted, placement(entrant, fitted), spec.covariance)
                for entrant in entrants
            ),
            spec.stopping,
            np.random.default_rng(spec.seed),
            lambda done: progress.report(f"Trying start {done + 1} of {restarts}", done / restarts),
        )
    finished: list[EmSpec] = []
    for index, collapsed_in_trial in ranking:
        if finished and collapsed_in_trial:
            break
        end = trace(go_to(entrants[index], END), fitted)
        finished.append(go_to(entrants[index], 2 * end.iteration + 1))
        if not end.mixture.collapsed(len(fitted.rows)).any():
            return finished[-1]
    return finished[0]


def pin(spec: EmSpec, table: Table) -> EmSpec:
    """Keep the start, so that the fit follows an edit of the table rather than beginning anew."""
    if spec.placement:
        return spec
    try:
        return replace(spec, placement=placement(spec, prepare(table, spec.columns)))
    except InputError:
        return spec


def as_means(means: Floats) -> Means:
    return tuple(map(tuple, means.tolist()))


def _fits(means: Means, k: int, columns: int) -> bool:
    return len(means) == k and all(len(mean) == columns for mean in means)
