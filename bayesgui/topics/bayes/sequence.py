"""The observations to step through: typed, or taken from a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.errors import InputError
from bayesgui.maths.bayes.discrete import tallies
from bayesgui.notices import Notice
from bayesgui.protocol.topic import Timeline
from bayesgui.topics import inputs, levels
from bayesgui.topics.bayes.spec import (
    MOST_OUTCOMES,
    MOST_RESULTS,
    MOST_TYPED,
    RESULTS,
    SIDES,
    BayesSpec,
)

_FIELDS = {"test": "results", "table": "observations", "coin": "tosses"}
_REPEATED = re.compile(r"(.+?)\s*[*×]\s*(\d{1,9})")
_SHORTEST_RUN = 6  # written as H*6


@dataclass(frozen=True, eq=False)
class Observed:
    codes: Ints
    outcomes: int
    notices: tuple[Notice, ...] = ()

    @cached_property
    def history(self) -> tuple[Ints, Ints]:
        return tallies(self.codes, self.outcomes)

    def counts(self, step: int) -> Ints:
        steps, counts = self.history
        kept = np.searchsorted(steps, step, "right") - 1
        since = np.bincount(self.codes[steps[kept] : step], minlength=self.outcomes)
        total: Ints = counts[kept] + since
        return total


def timeline(spec: BayesSpec, length: int, noun: str, forward: str) -> Timeline:
    step = min(spec.step, length)
    caption = f"{noun.capitalize()} {step:,} of {length:,}" if step else "The prior"
    return Timeline(step, length, step == length, caption, forward)


def names(spec: BayesSpec) -> tuple[str, ...]:
    return {"test": RESULTS, "table": spec.outcomes, "coin": SIDES}[spec.mode]


def typed(spec: BayesSpec) -> tuple[int, ...]:
    codes: tuple[int, ...] = getattr(spec, _FIELDS[spec.mode])
    return tuple(code for code in codes if code < len(names(spec)))


def with_typed(spec: BayesSpec, codes: Sequence[int]) -> BayesSpec:
    """With these observations, all of them seen."""
    _check_length(spec, len(codes))
    return replace(spec, step=len(codes), **{_FIELDS[spec.mode]: tuple(codes)})


def appended(spec: BayesSpec, code: int) -> BayesSpec:
    return with_typed(spec, (*typed(spec), code))


def without(spec: BayesSpec, place: int = -1) -> BayesSpec:
    codes = list(typed(spec))
    if -len(codes) <= place < len(codes):
        del codes[place]
    return with_typed(spec, codes)


def as_text(spec: BayesSpec) -> str:
    known, parts = names(spec), []
    for code, run in groupby(typed(spec)):
        count = len(list(run))
        parts += [f"{known[code]}*{count}"] if count >= _SHORTEST_RUN else [known[code]] * count
    return (", " if spec.mode == "table" else " ").join(parts)


def with_text(spec: BayesSpec, text: str) -> BayesSpec:
    """Read "red, blue", "red blue", "HHT" or "H*70 T*30"."""
    known, codes = names(spec), list[int]()
    for part in filter(None, map(str.strip, text.split(","))):
        pieces = [part] if _run(part, known) else re.sub(r"\s*([*×])\s*", r"\1", part).split()
        for piece in pieces:
            runs = [_run(piece, known)]
            if not runs[0] and all(len(name) == 1 for name in known):
                runs = [_run(letter, known) for letter in re.findall(r".(?:[*×]\d+)?", piece)]
            for run in runs:
                if not run:
                    choices = words.listed(map(words.quoted, known))
                    raise InputError(f"{words.quoted(piece)} is none of the outcomes {choices}.")
                _check_length(spec, len(codes) + run[1])
                codes += [run[0]] * run[1]
    return with_typed(spec, codes)


def _run(text: str, known: Sequence[str]) -> tuple[int, int] | None:
    """The outcome that `text` names, and how many times."""
    repeated = _REPEATED.fullmatch(text)
    for name, count in [(text, 1), *([(repeated[1], int(repeated[2]))] if repeated else [])]:
        if name in known:
            return known.index(name), count
        loose, others = name.replace(words.MINUS, "-").casefold(), [k.casefold() for k in known]
        if loose in others:
            return others.index(loose), count
    return None


def _check_length(spec: BayesSpec, length: int) -> None:
    if spec.mode == "test" and length > MOST_RESULTS:
        raise InputError(f"The limit is {MOST_RESULTS} test results.")
    if length > MOST_TYPED:
        raise InputError(f"The limit is {MOST_TYPED:,} typed observations; use a table for more.")


def values(spec: BayesSpec, table: Table) -> tuple[str, ...]:
    """Those of the spec's column, if it can be a sequence of outcomes."""
    return levels.few(table.by_key.get(spec.column), MOST_OUTCOMES)


def candidates(table: Table) -> list[Column]:
    return [column for column in table.columns if 0 < levels.at_least(column) <= MOST_OUTCOMES]


def source(spec: BayesSpec, table: Table) -> Column:
    """The spec's column, as categories."""
    if not values(spec, table):
        raise InputError(
            f"Observations need a column with at most {MOST_OUTCOMES} different values. Choose "
            f"one from {words.quoted(table.name)} if it has any, or type the observations."
        )
    return table.column(spec.column).as_category


def heads_value(spec: BayesSpec, known: tuple[str, ...]) -> str:
    if spec.heads in known or not known:
        return spec.heads
    return levels.affirmative(known) or known[0]


def observed(spec: BayesSpec, table: Table) -> Observed:
    if not table.columns:
        return _from_typed(typed(spec), len(names(spec)))
    column = source(spec, table)
    if spec.mode == "coin":
        heads = heads_value(spec, column.levels)
        return _from_column(table, column, tuple(int(v != heads) for v in column.levels), 2)
    places = {name: place for place, name in enumerate(spec.outcomes)}
    codes = tuple(places.get(level, -1) for level in column.levels)
    return _from_column(table, column, codes, len(spec.outcomes))


@remembered()
def _from_typed(codes: tuple[int, ...], outcomes: int) -> Observed:
    return Observed(np.array(codes, np.intp), outcomes)


@remembered()
def _from_column(table: Table, column: Column, codes: tuple[int, ...], outcomes: int) -> Observed:
    rows, notices = inputs.complete_rows(table, [column])
    found = np.array(codes, np.intp)[column.values[rows]]
    unknown = np.zeros(table.rows, bool)
    unknown[rows[found < 0]] = True
    notices += inputs.row_notices(unknown, "not one of the outcomes")
    return Observed(found[found >= 0], outcomes, tuple(notices))
