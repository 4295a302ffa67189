"""Checking a formula against its columns, and working it out a block of rows at a time."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bayesgui import progress, words
from bayesgui.arrays import Floats
from bayesgui.data import dates
from bayesgui.data.formulas import functions
from bayesgui.data.formulas.syntax import COMPARISONS, Step, parse
from bayesgui.data.table import MISSING, Column
from bayesgui.errors import InputError

# What a formula takes from whole columns, such as a mean or the edges of bins, call by call.
Constants = tuple[tuple[float, ...], ...]

_BLOCK = 1 << 15  # rows; so a formula's depth costs no memory to speak of
_SUMMARIES = ("mean", "sd", "min", "max", "standardise", "bins")


# A function and the number of its arguments. One that has none is given the block's rows.
_Operation = tuple[functions.Function, int]


class _Term(Struct, frozen=True):
    """A part of the formula. One of categories has `levels`, and its floats are their codes."""

    start: int  # its first operation
    levels: tuple[str, ...] | None = None
    column: Column | None = None  # if it is just a column
    text: str | None = None  # if it is just a text
    fixed: bool = False  # it mentions no column


def summarises(formula: str) -> bool:
    """Say whether a row's value depends on the other rows."""
    return any(map(_is_summary, parse(formula)))


def _is_summary(step: Step) -> bool:
    across = step.text in ("min", "max") and step.arguments > 1
    return step.kind == "call" and step.text in _SUMMARIES and not across


class Program:
    """A formula that suits its `columns`, which go by their keys. If not, `InputError` says why.

    It uses the `constants` given. Otherwise it finds them in the columns, where each row counts as
    often as `counts` says. With `typed`, a value that a category never takes is refused as a slip.
    """

    def __init__(
        self,
        formula: str,
        columns: Mapping[str, Column],
        rows: int,
        constants: Constants | None = None,
        counts: Callable[[], Floats | None] = lambda: None,
        typed: bool = False,
    ) -> None:
        self._columns, self._rows, self._counts, self._typed = columns, rows, counts, typed
        self._given = None if constants is None else iter(constants)
        self._operations: list[_Operation] = []
        self.constants: Constants = ()
        stack: list[_Term] = []
        for step in parse(formula):
            progress.check()
            first = len(stack) - step.arguments
            made = self._call(step, stack[first:]) if step.kind == "call" else self._value(step)
            stack[first:] = [made]
        self.levels = stack[0].levels  # None if it gives numbers

    def cells(self) -> NDArray[Any]:
        """Return the numbers, or the codes, as a column holds them."""
        values = self._run(0, self._rows)
        return values if self.levels is None else _codes(values)

    def _run(self, start: int, rows: int, stop: int | None = None) -> Floats:
        values = np.empty(rows)
        for first in range(0, rows, _BLOCK):
            progress.check()
            block, stack = slice(first, first + _BLOCK), list[Any]()
            for function, count in self._operations[start:stop]:
                with np.errstate(all="ignore"):
                    found = function(*stack[-count:]) if count else function(block)
                stack[len(stack) - count :] = [np.where(np.isinf(found), np.nan, found)]
            values[block] = stack[0] + 0.0  # which has no negative zero
        return values

    def _value(self, step: Step) -> _Term:
        start = len(self._operations)
        if step.kind != "column":
            value = float(step.text) if step.kind == "number" else 0.0
            self._emit(lambda _: value, 0)
            if step.kind == "text":
                return _Term(start, (step.text,), text=step.text, fixed=True)
            return _Term(start, fixed=True)
        column = self._columns[step.text]
        if column.kind == "number":
            self._emit(lambda block: column.values[block], 0)
            return _Term(start, column=column)
        self._emit(lambda block: np.where(column.missing[block], np.nan, column.values[block]), 0)
        return _Term(start, column.levels, column)

    def _call(self, step: Step, terms: Sequence[_Term]) -> _Term:
        name, levels = step.text, None
        _check_signature(step)
        if name == "missing":
            self._emit(lambda values: np.isnan(values).astype(float), 1)
        elif name == "if":
            levels = self._choose(*terms)
        elif name in COMPARISONS and any(term.levels is not None for term in terms):
            self._compare_text(name, *terms)
        else:
            _check_numbers(name, terms)
            if name in ("bins", "cut"):
                levels = self._bin(name, terms)
            elif _is_summary(step):
                self._summarise(name, terms[0])
            else:
                self._emit((functions.OPERATORS | functions.ROW_WISE)[name], len(terms))
        return _Term(terms[0].start, levels, fixed=all(term.fixed for term in terms))

    def _emit(self, function: functions.Function, arguments: int) -> None:
        self._operations.append((function, arguments))

    def _choose(self, condition: _Term, yes: _Term, no: _Term) -> tuple[str, ...] | None:
        _check_numbers("if", [condition])
        if yes.levels is None and no.levels is None:
            self._emit(functions.choose, 3)
            return None
        if yes.levels is None or no.levels is None:
            raise InputError("The two answers of “if” must both be numbers, or both be text.")
        levels = tuple(dict.fromkeys((*yes.levels, *no.levels)))
        self._emit(_recoder(no.levels, levels), 1)
        self._emit(functions.choose, 3)
        return levels

    def _compare_text(self, sign: str, left: _Term, right: _Term) -> None:
        compare = functions.OPERATORS[sign]
        flipped = left.text is not None
        ours, theirs = (right, left) if flipped else (left, right)
        if ours.column and ours.column.dated and theirs.text is not None:
            day = dates.parse(theirs.text)
            self._emit(lambda a, b: compare(day, b) if flipped else compare(a, day), 2)
            return
        if ours.levels is None or theirs.levels is None:
            text = ours if ours.levels is not None else theirs
            raise InputError(
                f"{_described(text)} cannot be compared with a number. Values of a category go in "
                'quotes, as in sex == "f".'
            )
        if sign not in ("==", "!="):
            raise InputError(f"{_described(ours)} has no order, so compare it with == or !=.")
        slip = self._typed and theirs.text is not None and theirs.text not in ours.levels
        if slip and ours.column:
            known = words.listed(map(words.quoted, ours.levels[:9]), 8, len(ours.levels))
            raise InputError(
                f"{words.quoted(ours.column.name)} has no value {words.quoted(theirs.levels[0])}; "
                f"they are {known or 'all missing'}."
            )
        recode = _recoder(theirs.levels, ours.levels)
        self._emit(lambda a, b: compare(recode(a), b) if flipped else compare(a, recode(b)), 2)

    def _summarise(self, name: str, term: _Term) -> None:
        def measure(values: Floats, counts: Floats | None) -> tuple[float, ...]:
            if name in ("min", "max"):
                return (float(getattr(values, name)()) if len(values) else np.nan,)
            mean, sd = functions.moments(values, counts)
            return {"mean": (mean,), "sd": (sd,)}.get(name, (mean, sd))

        found = self._constants(term, measure)
        if name == "standardise":
            self._emit(lambda values: (values - found[0]) / found[1], 1)
        else:
            del self._operations[term.start :]
            self._emit(lambda _: found[0], 0)

    def _bin(self, name: str, terms: Sequence[_Term]) -> tuple[str, ...]:
        if not all(term.fixed for term in terms[1:]):
            raise InputError(f"Write it like {functions.SIGNATURES[name][0]}, with plain numbers.")
        ends = [*(term.start for term in terms[1:]), len(self._operations)]
        given = tuple(self._run(a, 1, b).item() for a, b in pairwise(ends))
        del self._operations[ends[0] :]
        if name == "cut":
            if not np.all(np.diff([-np.inf, *given]) > 0):
                raise InputError("The edges of “cut” must rise, as in cut(x, 18, 65).")
            edges = given
        else:
            count = given[0] if given else functions.USUAL_BINS
            if count not in range(2, functions.MOST_BINS + 1):
                raise InputError(f"There can be from 2 to {functions.MOST_BINS} bins.")
            edges = self._constants(terms[0], partial(functions.quantile_edges, bins=int(count)))
        self._emit(functions.strict(lambda values: np.searchsorted(edges, values)), 1)
        return functions.bin_names(edges)

    def _constants(
        self, term: _Term, measure: Callable[[Floats, Floats | None], tuple[float, ...]]
    ) -> tuple[float, ...]:
        """Return the next of those given, or else measure the last term's known values."""
        if self._given is not None:
            found = tuple(next(self._given))
        else:
            values, counts = self._run(term.start, self._rows), self._counts()
            used = ~np.isnan(values) if counts is None else ~np.isnan(values) & (counts > 0)
            with np.errstate(all="ignore"):
                found = measure(values[used], None if counts is None else counts[used])
        self.constants += (found,)
        return found


def _check_signature(step: Step) -> None:
    if step.text in functions.OPERATORS:
        return
    if step.text not in functions.SIGNATURES:
        known = words.listed(sorted(functions.SIGNATURES), 30)
        raise InputError(f"There is no function {words.quoted(step.text)}; there are {known}.")
    example, fewest, most = functions.SIGNATURES[step.text]
    if not fewest <= step.arguments <= most:
        count = words.counted(step.arguments, "argument")
        raise InputError(f"“{step.text}” cannot take {count}. Write it like {example}.")


def _check_numbers(name: str, terms: Sequence[_Term]) -> None:
    if text := next((term for term in terms if term.levels is not None), None):
        raise InputError(f"{_described(text)} is not a number, and “{name}” needs one.")


def _described(term: _Term) -> str:
    if term.column:
        return f"The {term.column.kind} {words.quoted(term.column.name)}"
    return "A category" if term.text is None else f"The text {words.quoted(term.text)}"


def _codes(values: Floats) -> NDArray[np.int32]:
    return np.where(np.isnan(values), MISSING, values).astype(np.int32)


def _recoder(theirs: Sequence[str], ours: Sequence[str]) -> Callable[[Floats], Any]:
    """Return what turns their codes into ours. A level that we lack equals none of ours."""
    wanted = set(theirs)
    places = {level: code for code, level in enumerate(ours) if level in wanted}
    lookup = np.array([*(places.get(level, len(ours)) for level in theirs), np.nan])
    return lambda values: lookup[_codes(values)]
