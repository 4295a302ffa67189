"""Polynomials of every degree, by the length of their messages."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table, numbers
from bayesgui.errors import InputError
from bayesgui.maths.least_squares.polynomials import MOST_DEGREE, Basis, squared_errors
from bayesgui.maths.mdl import polynomials
from bayesgui.maths.mdl.polynomials import Message
from bayesgui.notices import Notice
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result
from bayesgui.topics.least_squares.points import MOST_BASIS_VALUES, Points, fitted, prepare
from bayesgui.topics.mdl import working
from bayesgui.topics.mdl.spec import MdlSpec

_RESOLUTION = 0.01  # of the experiment's y
_FRESH_ROWS = 2000
_FOLDS = 5
_MOST_HELD_OUT = 20_000


@dataclass(frozen=True, eq=False)
class Contest:
    """Arrays are by degree."""

    points: Points
    delta: float
    rounded: bool  # whether y had to be rounded to a multiple of delta
    basis: Basis
    weights: Floats  # of least squares
    messages: list[Message]
    data_bits: Floats
    total_bits: Floats
    posterior: Floats
    sse: Floats
    bic: Floats
    bic_bits: Floats
    training: Floats  # root mean squared errors
    held_out: Floats
    held_out_by: str

    @property
    def winner(self) -> int:
        return int(self.total_bits.argmin())

    @property
    def bic_winner(self) -> int:
        """The first perfect fit, if one has points to spare; BIC is undefined for the rest."""
        exact = np.flatnonzero(self.sse[: len(self.points.x) - 1] == 0)
        return int(exact[0] if len(exact) else np.nan_to_num(self.bic, nan=np.inf).argmin())


@dataclass(frozen=True, eq=False, kw_only=True)
class PolynomialResult(Result[MdlSpec]):
    contest: Contest
    degree: int  # the one shown
    # Along the points' grid:
    sent: Floats
    unrounded: Floats
    truth: Floats | None

    @property
    def message(self) -> Message:
        return self.contest.messages[self.degree]


def solve(spec: MdlSpec, table: Table) -> PolynomialResult:
    generated = spec.mode == "experiment"
    if generated:
        contest = _experiment(spec.size, spec.noise, spec.seed)
    else:
        contest = _on_table(prepare(table, spec.x, spec.y), spec.resolution)
    points, top = contest.points, len(contest.messages) - 1
    degree = contest.winner if spec.degree is None else min(spec.degree, top)
    sent, unrounded = (
        points.drawable(contest.basis.curve(weights, points.grid))
        for weights in (contest.messages[degree].weights, contest.weights[: degree + 1])
    )
    return PolynomialResult(
        spec=spec,
        working=_working(contest, degree),
        notices=(*_notices(contest), *points.notices, working.HANDOUT),
        contest=contest,
        degree=degree,
        sent=sent,
        unrounded=unrounded,
        truth=_cubic(points.grid) if generated else None,
    )


def _cubic(x: Floats) -> Floats:
    return (4 * x * x - 3) * x + 1


def _drawn(size: int, noise: float, seed: int, stream: int) -> tuple[Floats, Floats]:
    """A larger sample begins with the smaller one, and more noise stretches the same errors."""
    places, errors = np.random.default_rng([seed, stream]).spawn(2)
    x = places.uniform(-1, 1, size)
    return x, (_cubic(x) + noise * errors.normal(size=size)).round(2)


@remembered()
def _experiment(size: int, noise: float, seed: int) -> Contest:
    x, y = _drawn(size, noise, seed, 0)
    points = Points((numbers("x", x), numbers("y", y)), np.arange(size), x, y, ())
    return _contest(points, _RESOLUTION, _drawn(_FRESH_ROWS, noise, seed, 1))


@remembered()
def _on_table(points: Points, resolution: float | None) -> Contest:
    if resolution:
        points.check_scale("The resolution", resolution)
        if max(map(abs, points.y_range)) > 1e15 * resolution:
            raise InputError("That resolution is finer than y is stored to; choose a coarser one.")
    return _contest(points, resolution or polynomials.resolution(points.y), None)


def _contest(points: Points, delta: float, fresh: tuple[Floats, Floats] | None) -> Contest:
    x, rows = points.x, len(points.x)
    y = np.rint(points.y / delta) * delta
    rounded = bool(np.any(np.abs(y - points.y) > 1e-3 * delta + 1e-15 * np.abs(y)))
    y = y if rounded else points.y
    top = min(MOST_DEGREE, MOST_BASIS_VALUES // rows - 1)
    if not fresh:
        held_out, held_out_by = _cross_validated(x, y, top)
    fits = fitted(x, y, top)
    if fresh:
        held_out = squared_errors(fits, *fresh) / len(fresh[0])
        held_out_by = f"{len(fresh[0]):,} new points"
    messages = polynomials.shortest_messages(fits, delta)
    totals = np.array([message.total_bits for message in messages])
    bic = polynomials.bic(fits.sse, rows)
    return Contest(
        points,
        delta,
        rounded,
        fits.basis,
        fits.weights,
        messages,
        np.array([message.data_bits for message in messages]),
        totals,
        polynomials.posterior(totals),
        fits.sse,
        bic,
        polynomials.bic_as_bits(bic, rows, delta),
        np.sqrt(fits.sse / rows),
        np.sqrt(held_out[: fits.degree + 1]),
        held_out_by,
    )


def _cross_validated(x: Floats, y: Floats, top: int) -> tuple[Floats, str]:
    """Mean squared errors by degree; NaN where the other rows do not determine a fit."""
    rows, sums = len(x), np.zeros(top + 1)
    if rows < 2:
        return sums + math.nan, "no row"
    rng = np.random.default_rng(0)
    if rows <= _MOST_HELD_OUT:
        folds = np.array_split(rng.permutation(rows), min(_FOLDS, rows))
    else:
        folds = [rng.choice(rows, min(rows // _FOLDS, _MOST_HELD_OUT), replace=False)]
    for fold in folds:
        fits = fitted(np.delete(x, fold), np.delete(y, fold), top)
        sums[: fits.degree + 1] += squared_errors(fits, x[fold], y[fold]).clip(max=1e300)
        sums[fits.degree + 1 :] = math.nan
    count = sum(map(len, folds))
    return sums / count, f"{len(folds)} folds" if count == rows else f"{count:,} rows"


def _notices(contest: Contest) -> list[Notice]:
    notices, top = [], len(contest.messages) - 1
    if contest.rounded:
        notices.append(Notice(f"y is rounded to the resolution, {contest.delta:.6g}, to be sent."))
    if top < MOST_DEGREE:
        notices.append(Notice(f"These rows allow degree {top} at most."))
    return notices


def _working(contest: Contest, degree: int) -> Working:
    message, winner = contest.messages[degree], contest.winner
    chance = f"This degree’s share of the posterior is {words.percent(contest.posterior[degree])}."
    title = f"Degree {degree} has the shortest message"
    if degree != winner:
        extra = words.fixed(message.total_bits - contest.total_bits[winner], 2)
        title = f"Degree {degree} takes {extra} bits more than degree {winner}"
    return Working(
        title,
        f"{working.IS_MAP} {chance}",
        working.two_parts(message.model_bits, message.data_bits),
    )
