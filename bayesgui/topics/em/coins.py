"""The two-coin example."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.learners.mixture_notices import identical, why_stopped
from bayesgui.learners.model import FittedModel
from bayesgui.maths.em import surface
from bayesgui.maths.em.coins import Coins, Tosses
from bayesgui.maths.em.run import Run, Trace
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.topics.em import stepping
from bayesgui.topics.em.spec import MOST_SETS, CoinsSpec, EmSpec, reset_run
from bayesgui.topics.em.surfaces import ShadedSurface

NAMES = "AB"
_JOINT = r"\pi_{0}\,\theta_{0}^{{h}}(1-\theta_{0})^{{t}}"


@dataclass(frozen=True, eq=False, kw_only=True)
class CoinsResult(stepping.Stepped[Coins]):
    counts: Floats  # (sets, 2) heads and tails
    # As the last E step left them:
    responsibilities: Floats | None  # (coins, sets)
    credited: Floats | None  # (coins, sets, 2) expected heads and tails
    totals: Floats | None  # (coins, 2)
    picked: int  # the set whose working is shown

    def fitted(self) -> FittedModel:
        raise InputError("The coins have no columns to match in a file. Fit Gaussians first.")

    def describe(self) -> Report:
        given, coins = self.spec.coins, self.run.mixture
        givens = [
            Fact("Heads in each set", ", ".join(map(str, given.heads))),
            Fact("Tosses in each set", given.tosses),
            *(
                Fact(f"Coin {name} starts with a chance of heads of", bias)
                for name, bias in zip(NAMES, given.start, strict=True)
            ),
            Fact("Weights", "learned, from 1/2 each" if given.learn_weights else "1/2 each"),
            *self.run_givens(),
        ]
        biases = zip(NAMES, coins.means[:, 0].tolist(), strict=True)
        answers = [Fact(f"Coin {name}'s chance of heads", bias) for name, bias in biases]
        digits = dict.fromkeys(("weight", "chance of heads"), words.number)
        tables = [
            Listing("responsibilities", self._exported_sets, None, exported=True),
            Listing("the sets", self._sets, "step" if self.step % 2 else None),
            Listing("the coins", self._coins, formats=digits),
        ]
        if self.has_new_parameters:
            tables.append(Listing("the new coins", self._coins, "step", formats=digits))
        question = "How biased is each coin?"
        return Report(question, givens, [*answers, *self.run_answers()], tables, self._method)

    def _method(self) -> list[Working]:
        formula = [f"r_{{ic}} = {_responsibility('c', 'j')},", rf"\quad \theta_c = {_bias('c')}"]
        if self.spec.coins.learn_weights:
            formula.append(r",\quad \pi_c = \frac{1}{n} \sum_i r_{ic}")
        text = (
            "Set i has h heads and t tails. The E step finds each coin's responsibility r for it, "
            "and the M step refits each coin's chance of heads θ. The likelihood is that of the "
            "sequences, with no binomial coefficients."
        )
        return [Working("The method", text, tuple(formula))]

    def _coins(self) -> Table:
        coins = self.run.mixture
        columns = ("coin", list(NAMES)), ("weight", coins.weights)
        return tabulated("coins", *columns, ("chance of heads", coins.means[:, 0]))

    def _sets(self) -> Table:
        """Return a row per set as the last E step left it, and a row of totals."""
        sets, found, credited = len(self.counts), self.responsibilities, self.credited
        columns = [
            ("set", [*map(str, range(1, sets + 1)), ""]),
            ("heads", [*(f"{heads:,.0f}" for heads in self.counts[:, 0]), "total"]),
        ]
        for coin, name in enumerate(NAMES):
            cells = ["?"] * sets if found is None else [words.fixed(r, 3) for r in found[coin]]
            columns.append((f"P({name})", [*cells, ""]))
        for coin, name in enumerate(NAMES):
            cells = ["?"] * (sets + 1)
            if credited is not None:
                pairs = [*credited[coin], credited[coin].sum(axis=0)]
                cells = [", ".join(words.fixed(count, 1) for count in pair) for pair in pairs]
            columns.append((f"heads, tails of {name}", cells))
        return tabulated("sets", *columns)

    def _exported_sets(self) -> Table:
        named = {"heads": self.counts[:, 0], "tails": self.counts[:, 1]}
        if self.responsibilities is not None and self.credited is not None:
            for name, row, credit in zip(NAMES, self.responsibilities, self.credited, strict=True):
                named[f"P({name})"] = row
                named[f"heads of {name}"], named[f"tails of {name}"] = credit.T
        return tabulated("Two coins", *named.items())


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
def _surface(tosses: Tosses, weights: tuple[float, ...]) -> ShadedSurface:
    return ShadedSurface(surface.of_coins(tosses, weights).heights, ((0, 1), (0, 1)))


def solve(spec: EmSpec, _: Table) -> CoinsResult:
    tosses, whole = _run(spec.coins)
    moves = {
        move.iteration: np.array(move.means).clip(0, 1)
        for move in spec.moves
        if list(map(len, move.means)) == [1, 1]
    }
    run, moved = stepping.trace(spec, whole, moves), tuple(sorted(moves))
    timeline = stepping.timeline(spec, run, moved)
    step, picked = timeline.step, spec.row if spec.row and spec.row < tosses.rows else 0
    behind = stepping.behind_e_step(run, step)
    responsibilities = tosses.responsibilities(behind) if behind else None
    credited = None if responsibilities is None else responsibilities[:, :, None] * tosses.counts
    totals = None if credited is None else credited.sum(axis=1)

    if spec.side == "bound":
        working = stepping.bound_working(run, step)
    elif responsibilities is not None and step % 2:
        working = _e_step(tosses, run.mixture, picked, responsibilities[0, picked])
    elif run.iteration in run.leapt:
        working = stepping.leap_working(run)
    elif totals is not None and run.iteration not in moved:
        working = _m_step(run.mixture, totals)
    else:
        working = _start(run, by_hand=step > 0)
    notices: list[Notice] = []
    if np.ptp(run.mixture.means) < 1e-9:
        notices.append(identical("The two coins"))
    if timeline.finished:
        notices.append(why_stopped(spec.stopping, run))
    return CoinsResult(
        spec=spec,
        working=working,
        notices=tuple(notices),
        timeline=timeline,
        run=run,
        step=step,
        moved=moved,
        sides=("likelihood", "bound"),
        surface=_surface(tosses, tuple(run.mixture.weights)),
        counts=tosses.counts,
        responsibilities=responsibilities,
        credited=credited,
        totals=totals,
        picked=picked,
    )


def _responsibility(coin: str, index: str) -> str:
    """Typeset a coin's responsibility for a set, summing over both coins by `index`."""
    return latex.over(_JOINT.format(coin), rf"\textstyle\sum_{index} {_JOINT.format(index)}")


def _bias(coin: str) -> str:
    """Typeset the M step's estimate of a coin's chance of heads."""
    weighted = rf"\textstyle\sum_i r_{{i{coin}}}\,"
    return latex.over(f"{weighted}h_i", f"{weighted}(h_i + t_i)")


def _start(run: Trace[Coins], by_hand: bool) -> Working:
    first, second = map(words.number, run.mixture.means[:, 0])
    return Working(
        "Moved by hand" if by_hand else "The start",
        "Each set was tossed with one of two coins, and we are not told which. We guess that A "
        f"shows heads with chance {first} and B with {second}.",
        (
            rf"\log L = \sum_i \log \sum_c {_JOINT.format('c')}",
            f"= {latex.fixed(run.log_likelihood, 2)}",
        ),
    )


def _e_step(tosses: Tosses, coins: Coins, picked: int, responsibility: float) -> Working:
    terms = [latex.from_log(log) for log in tosses.log_joints(coins)[:, picked]]
    heads = words.counted(int(tosses.counts[picked, 0]), "head")
    return Working(
        "E step",
        f"Each set is shared out between the coins. Set {picked + 1}, with {heads}, belongs "
        f"{words.percent(responsibility)} to coin A.",
        (
            f"r_A = {_responsibility('A', 'c')}",
            f"= {latex.over(terms[0], latex.series(terms))}",
            f"= {latex.number(responsibility)}",
        ),
        "Click a set to see its numbers.",
    )


def _m_step(coins: Coins, totals: Floats) -> Working:
    first, second = map(words.number, coins.means[:, 0])
    heads, tails = map(latex.number, totals[0])
    return Working(
        "M step",
        "Each coin is refitted to the heads and tails credited to it. A's chance of heads is now "
        f"{first}, and B's is {second}.",
        (
            rf"\theta_A = {_bias('A')}",
            f"= {latex.over(heads, f'{heads} + {tails}')}",
            f"= {latex.typeset(first)}",
        ),
    )


def with_coins(spec: EmSpec, **changes: object) -> EmSpec:
    coins = replace(spec.coins, **changes)
    _check(coins)
    return reset_run(spec, coins=coins)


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
