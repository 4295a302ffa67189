"""The table of a model's coefficients, and the intervals that are plotted from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import dates
from bayesgui.data.table import Table
from bayesgui.datasets.schema import Schema
from bayesgui.learners.estimates import Estimates
from bayesgui.learners.terms import Feature, Reference, Term, references_of
from bayesgui.protocol.report import Fact, Format, Listing, tabulated

NAME = "coefficients"
NOT_FINITE = "not finite"
INTERVAL = "95% from", "95% to"
ODDS_INTERVAL = "odds ratio from", "odds ratio to"
_DIGITS = 7  # enough to predict from by hand
_LEAST_P = 1e-300
_MOST_PLOTTED = 14  # terms
_LONGEST_NAME = 30  # characters that fit beside an axis


@dataclass(frozen=True, eq=False)
class Effects:
    """The slopes times a typical change of each term, so that they can share an axis."""

    names: tuple[str, ...]
    values: Floats  # (classes, names), with one row if there are no classes; NaN if not finite
    intervals: Floats  # (classes, names, 2)
    omitted: int  # weaker terms, for which there is no room


def effects_of(estimates: Estimates, features: Sequence[Feature]) -> Effects:
    """Scale the estimates' slopes, which are the last of them, by their features' steps."""
    slopes, steps = slice(-len(features), None), np.array([each.step for each in features])
    values = np.atleast_2d(estimates.values)[:, slopes] * steps
    intervals = estimates.intervals.reshape(len(values), -1, 2)[:, slopes] * steps[:, None]
    kept = np.arange(len(features))
    if len(features) > _MOST_PLOTTED:
        strengths = _strengths(values, intervals, features)
        kept = np.sort(np.argsort(-strengths, kind="stable")[:_MOST_PLOTTED])
    names = tuple(_short(features[place].term) for place in kept.tolist())
    return Effects(names, values[:, kept], intervals[:, kept], len(features) - len(kept))


def _strengths(values: Floats, intervals: Floats, features: Sequence[Feature]) -> Floats:
    """Measure effects against their intervals, or with none, by how far they move the fit."""
    units = intervals[..., 1] - intervals[..., 0]
    if not np.all(units[np.isfinite(values)] > 0):
        units = 1 / np.array([1 if f.term.code is None else f.values.std() for f in features])
    strengths: Floats = np.nan_to_num(np.abs(values) / units, nan=-1).max(axis=0)
    return strengths


def _short(term: Term) -> str:
    """Shorten a long name at its column's, so that the category's values can be told apart."""
    if term.code is None or len(term.name) <= _LONGEST_NAME:
        return term.name
    value = term.key.removeprefix(term.column)
    return words.clipped(term.name.removesuffix(value), max(_LONGEST_NAME - len(value), 8)) + value


def listing(estimates: Estimates, source: str, odds: bool = False) -> Listing:
    """List each coefficient with its uncertainty. `source` is the name of the fitted table."""

    def make() -> Table:
        repeats = len(estimates.classes) or 1
        classes = [name for name in estimates.classes for _ in estimates.names]
        lost = np.isnan(estimates.values).ravel()
        columns = {"coefficient": estimates.values, **uncertainty(estimates)}
        if odds and not lost.all():
            columns["odds ratio"] = estimates.odds_ratios
        if odds and estimates.has_errors:
            columns |= _ends(ODDS_INTERVAL, estimates.odds_ratio_intervals)
        return tabulated(
            f"{source} {NAME}",
            *([("class", classes)] if classes else []),
            ("term", estimates.names * repeats),
            *((title, finite(values).ravel()) for title, values in columns.items()),
            *([("limit", [NOT_FINITE if each else None for each in lost])] if lost.any() else []),
        )

    formats = FORMATS | {"coefficient": partial(words.number, digits=_DIGITS)}
    return Listing(NAME, make, exported=True, formats=formats, whole=True)


def uncertainty(estimates: Estimates) -> dict[str, Floats]:
    """Return the columns that follow the coefficients, by their titles, if they are known."""
    if not estimates.has_errors:
        return {}
    columns = {"standard error": estimates.standard_errors, **_ends(INTERVAL, estimates.intervals)}
    return columns | ({"p-value": estimates.p_values} if estimates.tested else {})


def givens(schema: Schema, reference: Reference, intercept: bool = True) -> list[Fact]:
    """State the value of each category that its others are compared with, and what dates count."""
    references = references_of(schema, reference, intercept)
    facts = [Fact("Reference values", words.listed(references, 30))] if references else []
    dated = (field.name for field in schema.inputs if field.dated)
    return facts + [Fact(f"Unit of {n}", f"{dates.ORIGIN}; its slope is per day") for n in dated]


def p_value(value: float) -> str:
    return (
        f"< {_LEAST_P:g}".replace("-", words.MINUS) if value < _LEAST_P else words.number(value, 3)
    )


def finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def _ends(titles: tuple[str, str], intervals: Floats) -> dict[str, Floats]:
    return dict(zip(titles, np.moveaxis(intervals, -1, 0), strict=True))


FORMATS: dict[str, Format] = {
    **dict.fromkeys(("standard error", *INTERVAL, "odds ratio", *ODDS_INTERVAL), words.number),
    "p-value": p_value,
}
