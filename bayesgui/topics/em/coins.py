"""The two-coin example."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.errors import InputError
from bayesgui.maths.em import surface
from bayesgui.maths.em.coins import Coins, Tosses
from bayesgui.maths.em.run import Run, Trace
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.em import diagnoses, stepping
from bayesgui.topics.em.relief import Relief
from bayesgui.topics.em.spec import MOST_SETS, CoinsSpec, EmSpec, rewound

NAMES = "AB"
_JOINT = r"\pi_{0}\,\theta_{0}^{{h}}(1-\theta_{0})^{{t}}"
_EVIDENCE = r"\textstyle\sum_c " + _JOINT.format("c")


@dataclass(frozen=True, eq=False, kw_only=True)
class CoinsResult(stepping.Stepped[Coins]):
    counts: Floats  # (sets, 2) heads and tails
    # As the last E step left them:
    shares: Floats | None  # (coins, sets)
    credited: Floats | None  # (coins, sets, 2) expected heads and tails
    totals: Floats | None  # (coins, 2)
    marked: int  # the set whose working is shown


@remembered()
def _run(given: CoinsSpec) -> tuple[Tosses, Run[Coins]]:
    _check(given)
    heads = np.array(given.heads, float)
    tosses = Tosses(np.column_stack([heads, given.tosses - heads]), given.learn_weights)
    return tosses, Run(tosses, Coins(np.full(2, 0.5), np.array(given.start)[:, None]))


def _check(given: CoinsSpec) -> None:
    if max(given.heads) > given.tosses:
        raise InputError(
            f"A set of {words.counted(given.tosses, 'toss', 'tosses')} cannot have "
            f"{max(given.heads):,} heads."
        )


@remembered()
def _relief(tosses: Tosses, weights: tuple[float, ...]) -> Relief:
    return Relief(surface.of_coins(tosses, weights).heights, ((0, 1), (0, 1)))


def solve(spec: EmSpec) -> CoinsResult:
    tosses, whole = _run(spec.coins)
    moves = {
        move.iteration: np.array(move.means).clip(0, 1)
        for move in spec.moves
        if list(map(len, move.means)) == [1, 1]
    }
    run, moved = stepping.trace(spec, whole, moves), tuple(sorted(moves))
    timeline = stepping.timeline(spec, run, moved)
    step, marked = timeline.step, spec.row if spec.row and spec.row < tosses.rows else 0
    behind = stepping.shared_by(run, step)
    shares = tosses.responsibilities(behind) if behind else None
    credited = None if shares is None else shares[:, :, None] * tosses.counts
    totals = None if credited is None else credited.sum(axis=1)

    if spec.side == "bound":
        working = stepping.bound_working(run, step)
    elif shares is not None and step % 2:
        working = _e_step(tosses, run.mixture, marked, shares[0, marked])
    elif totals is not None and run.iteration not in moved:
        working = _m_step(run.mixture, totals)
    else:
        working = _start(run, by_hand=step > 0)
    notices: list[Notice] = []
    if np.ptp(run.mixture.means) < 1e-9:
        notices.append(diagnoses.identical("The two coins"))
    if timeline.finished:
        notices.append(stepping.why_stopped(spec, run))
    return CoinsResult(
        spec=spec,
        working=working,
        notices=tuple(notices),
        timeline=timeline,
        run=run,
        step=step,
        moved=moved,
        sides=("likelihood", "bound"),
        surface=_relief(tosses, tuple(run.mixture.weights)),
        counts=tosses.counts,
        shares=shares,
        credited=credited,
        totals=totals,
        marked=marked,
    )


def _start(run: Trace[Coins], by_hand: bool) -> Working:
    first, second = map(words.number, run.mixture.means[:, 0])
    return Working(
        "Moved by hand" if by_hand else "The start",
        "Each set was tossed with one of two coins, and we are not told which. We guess that A "
        f"shows heads with chance {first} and B with {second}.",
        (
            rf"\log L = \sum_i \log \sum_c {_JOINT.format('c')}",
            f"= {latex.typeset(words.fixed(run.log_likelihood, 2))}",
        ),
    )


def _e_step(tosses: Tosses, coins: Coins, marked: int, share: float) -> Working:
    terms = [latex.from_log(log) for log in tosses.log_joints(coins)[:, marked]]
    heads = words.counted(int(tosses.counts[marked, 0]), "head")
    return Working(
        "E step",
        f"Each set is shared out between the coins. Set {marked + 1}, with {heads}, belongs "
        f"{words.percent(share)} to coin A. Click a set to see its numbers.",
        (
            f"r_A = {latex.over(_JOINT.format('A'), _EVIDENCE)}",
            f"= {latex.over(terms[0], latex.series(terms))}",
            f"= {latex.number(share)}",
        ),
    )


def _m_step(coins: Coins, totals: Floats) -> Working:
    first, second = map(words.number, coins.means[:, 0])
    heads, tails = map(latex.number, totals[0])
    top, bottom = r"\textstyle\sum_i r_{iA}\,h_i", r"\textstyle\sum_i r_{iA}\,(h_i + t_i)"
    return Working(
        "M step",
        "Each coin is refitted to the heads and tails credited to it. A's chance of heads is now "
        f"{first}, and B's is {second}.",
        (
            rf"\theta_A = {latex.over(top, bottom)}",
            f"= {latex.over(heads, f'{heads} + {tails}')}",
            f"= {latex.typeset(first)}",
        ),
    )


def with_coins(spec: EmSpec, **changes: object) -> EmSpec:
    coins = replace(spec.coins, **changes)
    _check(coins)
    return rewound(spec, coins=coins)


def with_heads(spec: EmSpec, text: str) -> EmSpec:
    counts = text.replace(",", " ").split()
    if not 0 < len(counts) <= MOST_SETS or not all(c.isdecimal() and len(c) < 10 for c in counts):
        raise InputError(f"Type the heads in each of up to {MOST_SETS} sets, like 5 9 8 4 7.")
    return with_coins(spec, heads=tuple(map(int, counts)))


def started_at(result: CoinsResult, biases: tuple[float, ...], step: int = 0) -> EmSpec:
    start = tuple(min(max(float(bias), 0.0), 1.0) for bias in biases)
    return stepping.begun_again(result, step, coins=replace(result.spec.coins, start=start))


def with_bias(result: CoinsResult, coin: int, bias: float) -> EmSpec:
    """Set one coin's chance of heads, and go on from there."""
    if not 0 <= bias <= 1:
        raise InputError("A chance of heads must be from 0 to 1.")
    means = result.run.mixture.means.copy()
    means[coin] = bias
    if result.run.iteration:
        return stepping.moved_to(result, means)
    return started_at(result, tuple(means[:, 0]), result.step)
