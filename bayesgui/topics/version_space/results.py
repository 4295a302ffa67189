"""What the three modes' results have in common, and the working that they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.data.table import Table, categories, numbers
from bayesgui.learners.concept import count
from bayesgui.maths.version_space.elimination import Sizes
from bayesgui.maths.version_space.posterior import Mistakes, Posterior
from bayesgui.protocol import latex, palette
from bayesgui.protocol.report import Fact, Listing, Working, tabulated
from bayesgui.protocol.topic import Result, Timeline
from bayesgui.topics.version_space.spec import VersionSpaceSpec

EMPTY = "the version space is empty"
SIZE = "Hypotheses left"  # the names of answers that the cards show
EACH = "Posterior of each"
BEST = "Posterior of each MAP hypothesis"

_MOST_STATED = 4  # members of a boundary in the answer that names it


@dataclass(frozen=True, eq=False, kw_only=True)
class ConceptResult(Result[VersionSpaceSpec]):
    """What every mode gives, and all that the Bayes optimal tab needs of it."""

    names_tiles: ClassVar[bool] = False  # whether an instance's name fits on its tile

    step: int
    posterior: Posterior | None  # None where the space is too large to list

    @property
    def noise(self) -> float:
        return self.spec.noise

    def prior(self) -> Floats | None:
        """Return the (hypotheses,) prior, or None if it is uniform."""
        return None

    def last_defined(self) -> int:
        """Return the last step, up to this one, at which some hypothesis is left."""
        return self.step

    def layout(self) -> Ints:
        """Return the instances' numbers as (rows, columns) of a map, from its top row down."""
        raise NotImplementedError

    def instance_name(self, instance: int) -> str:
        raise NotImplementedError

    def hypothesis_name(self, index: int) -> str:
        raise NotImplementedError

    def seen(self) -> dict[int, bool]:
        """Return the instances of the examples so far, with their latest labels."""
        raise NotImplementedError

    def _votes(self) -> list[Listing]:
        posterior = self.posterior
        if posterior is None:
            return []

        def make() -> Table:
            names = map(self.instance_name, range(len(posterior.predictive)))
            instances = categories("instance", names, kind="text")
            return Table("Votes", (instances, numbers("P(positive)", posterior.predictive)))

        return [Listing("votes", make, None, exported=True)]


@dataclass(frozen=True, eq=False, kw_only=True)
class EliminationResult(ConceptResult):
    """A version space under a uniform prior, with its boundaries."""

    timeline: Timeline
    sizes: Sizes
    mistakes: Mistakes | None  # with noise

    @property
    def size(self) -> int | None:
        return self.sizes.at(self.step)

    def last_defined(self) -> int:
        return self.sizes.steps[-1] - 1 if self.size == 0 and not self.noise else self.step

    def _givens(self, hypotheses: str) -> list[Fact]:
        total = self.sizes.at(0) or 0
        return [
            Fact("Hypotheses", hypotheses),
            Fact("Size of H", total, count(total)),
            Fact("Prior", "uniform"),
            Fact.exact("Label noise", self.noise),
        ]

    def _answers(self, specific: str, general: Sequence[str], members: int | None) -> list[Fact]:
        """State the size, S, G and the posterior. `general` is the first of G's `members`."""
        size, mistakes = self.size, self.mistakes
        facts = [
            Fact(SIZE, count(size) if size is None else size, count(size)),
            Fact("S", specific),
            Fact("G", stated(general, members)),
        ]
        if mistakes:
            return [
                *facts,
                Fact("MAP hypotheses", int(mistakes.tally[0][0])),
                Fact("Mistakes of each MAP hypothesis", mistakes.fewest),
                Fact(BEST, mistakes.highest),
                Fact("Log evidence", mistakes.log_evidence),
            ]
        if not size:
            return [*facts, Fact(EACH, "not counted" if size is None else "undefined")]
        return [*facts, Fact(EACH, Fraction(1, size), f"1/{count(size)}" if size > 1 else "1")]

    def _tables(self, specific: str, general: Sequence[str], members: int | None) -> list[Listing]:
        """List the sizes and the votes to export, and what a solution shows at every step."""

        def sizes() -> Table:
            each = np.array(self.sizes.each(self.timeline.last), float)
            return tabulated("Sizes", ("examples", np.arange(len(each))), ("size", each))

        def boundaries() -> Table:
            lines = _members(general, members)
            below = [None] * (len(lines) - 1)
            columns = ("size", [count(self.size), *below]), ("S", [specific, *below]), ("G", lines)
            return tabulated("Version space", *columns)

        tables = [
            Listing("sizes", sizes, None, exported=True),
            *self._votes(),
            Listing("the version space", boundaries, "step"),
        ]
        if mistakes := self.mistakes:
            tables.append(Listing("posterior by number of mistakes", lambda: _tally(mistakes)))
        return tables


def stated(first: Sequence[str], total: int | None) -> str:
    """Name the first few members of a boundary, and count the rest."""
    return "; ".join(_members(first[:_MOST_STATED], total))


def _members(first: Sequence[str], total: int | None) -> list[str]:
    if total is None:
        return ["too large to find"]
    rest = [f"and {count(total - len(first))} more"] if total > len(first) else []
    return [*first, *rest] or ["none"]


def _tally(mistakes: Mistakes) -> Table:
    counts, masses = mistakes.tally
    extra = np.flatnonzero(counts)
    return tabulated(
        "Mistakes",
        ("mistakes", mistakes.fewest + extra),
        ("hypotheses", counts[extra]),
        ("posterior of each", masses[extra] / counts[extra]),
        ("posterior of all", masses[extra]),
    )


def timeline(step: int, last: int) -> Timeline:
    caption = (
        f"Example {step:,} of {last:,}" if step else f"{words.counted(last, 'example')} to come"
    )
    return Timeline(step, last, step == last, caption, "Next")


def shaded(probabilities: Floats, colour: str = palette.colour(0), least: float = 0.0) -> Colours:
    """Shade tiles so that text can be read on them. One barely above `least` still shows."""
    washes = palette.washed(colour, 0.1 + 0.55 * probabilities)
    return np.where(probabilities > least, washes, palette.washed(palette.NEUTRAL, np.array(0.09)))


def hypotheses(size: int) -> str:
    return f"{count(size)} {'hypothesis' if size == 1 else 'hypotheses'}"


def sign(positive: bool) -> str:
    return "positive" if positive else "negative"


def before_examples(total: int, what: str) -> Working:
    return Working(
        "Before any example",
        f"There are {count(total)} {what}, all equally likely. Each example will remove those "
        "that disagree with it.",
        (rf"P(h) = \frac{{1}}{{|H|}} = {latex.over(1, latex.typeset(count(total)))}",),
    )


def eliminated(title: str, before: int | None, size: int | None, total: int, why: str) -> Working:
    """Explain an example without noise. `why` says how S and G moved, or why nothing is left."""
    rule = r"P(h \mid D) = \frac{1}{|VS|}"
    if size is None:
        return Working(title, f"{why} Too many hypotheses are left to count them.".strip(), (rule,))
    left, whole = latex.typeset(count(size)), latex.typeset(count(total))
    evidence = rf"\quad P(D) = \frac{{|VS|}}{{|H|}} = {latex.over(left, whole)}"
    if size == 0:
        return Working(
            f"{title}: {EMPTY}",
            why,
            (r"P(h \mid D) = \frac{0}{0} = \text{undefined},", evidence),
        )
    text = (
        f"That leaves {hypotheses(size)} at 1/{count(size)} each"
        if size > 1
        else "One hypothesis is left"
    )
    text += f": {words.number(math.log2(total / size))} bits learnt so far."
    return Working(
        title,
        f"{why} {'So nothing changes.' if size == before else text}",
        (f"{rule} = {latex.over(1, left)},", evidence),
    )


def with_noise(title: str, mistakes: Mistakes) -> Working:
    """Explain an example whose label may be wrong."""
    counts, masses = mistakes.tally
    errs = words.counted(mistakes.fewest, "mistake") if mistakes.fewest else "no mistake"
    hold = "holds" if counts[0] == 1 else "hold"
    top = latex.from_log(mistakes.log_best)
    bottom = latex.from_log(mistakes.log_best + math.log(mistakes.posterior.total))
    return Working(
        title,
        "Any label may be wrong, so a mistake lowers a hypothesis without removing it. The best, "
        f"{hypotheses(int(counts[0]))} with {errs}, {hold} {words.percent(masses[0])} of the "
        "posterior.",
        (
            r"P(h_{MAP} \mid D) = \frac{\epsilon^{m} (1 - \epsilon)^{n - m}}"
            r"{\textstyle\sum_h P(D \mid h)}",
            f"= {latex.over(top, bottom)}",
            f"= {latex.number(mistakes.highest)}",
        ),
    )
