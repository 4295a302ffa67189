"""What the three modes' results have in common, and the working that they share."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui import words
from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.maths.version_space.belief import Belief, Mistakes
from bayesgui.notices import Notice
from bayesgui.protocol import latex, palette
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import Result, Timeline
from bayesgui.topics.version_space.spec import VersionSpaceSpec

HANDOUT = Notice(
    "The handout gives every h the posterior 1/size. That holds inside the version space; outside "
    "it is 0."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Learned(Result[VersionSpaceSpec]):
    step: int
    belief: Belief | None  # None where the space is too large to list

    def prior(self) -> Floats | None:
        """None is uniform."""
        return None

    def layout(self) -> Ints:
        """The instances' numbers, as they lie on a map from its top row down."""
        raise NotImplementedError

    def instance_name(self, instance: int) -> str:
        raise NotImplementedError

    def seen(self) -> dict[int, bool]:
        """The instances of the examples so far, with their latest labels."""
        raise NotImplementedError


def timeline(step: int, last: int) -> Timeline:
    caption = (
        f"Example {step:,} of {last:,}" if step else f"{words.counted(last, 'example')} to come"
    )
    return Timeline(step, last, step == last, caption, "Next")


def shaded(shares: Floats, colour: str = palette.colour(0), least: float = 0.0) -> Colours:
    """Probabilities as tiles that text can be read on. One barely above `least` still shows."""
    washes = palette.washed(colour, 0.1 + 0.55 * shares)
    return np.where(shares > least, washes, palette.washed(palette.NEUTRAL, np.array(0.09)))


def count(size: int | None) -> str:
    if size is None:
        return "too many to count"
    return f"{size:,}" if size < 10**12 else words.number(size)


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
    """An example without noise. `why` explains an empty version space."""
    rule = r"P(h \mid D) = \frac{1}{|VS|}"
    if size is None:
        return Working(title, "Too many hypotheses are left to count them.", (rule,))
    left, whole = latex.typeset(count(size)), latex.typeset(count(total))
    evidence = rf"\quad P(D) = \frac{{|VS|}}{{|H|}} = {latex.over(left, whole)}"
    if size == 0:
        return Working(
            f"{title}: the version space is empty",
            why,
            (r"P(h \mid D) = \frac{0}{0} = \text{undefined},", evidence),
        )
    removed = "" if before is None else f"It removes {hypotheses(before - size)}. "
    if before == size:
        removed = "Every member already agreed with it. "
    gained = words.number(math.log2(total / size))
    return Working(
        title,
        f"{removed}That leaves {count(size)} of {count(total)}, each with posterior "
        f"1/{count(size)}. The examples so far are worth {gained} bits.",
        (f"{rule} = {latex.over(1, left)},", evidence),
    )


def softened(title: str, mistakes: Mistakes) -> Working:
    """An example whose label may be wrong."""
    counts, masses = mistakes.tally
    errs = words.counted(mistakes.fewest, "mistake") if mistakes.fewest else "no mistake"
    top = latex.from_log(mistakes.log_best)
    bottom = latex.from_log(mistakes.log_best + math.log(mistakes.belief.total))
    return Working(
        title,
        "Any label may be wrong, so a mistake lowers a hypothesis without removing it. The best, "
        f"{hypotheses(int(counts[0]))} with {errs}, hold {words.percent(masses[0])} of the "
        "posterior.",
        (
            r"P(h_{MAP} \mid D) = \frac{\epsilon^{m} (1 - \epsilon)^{n - m}}"
            r"{\textstyle\sum_h P(D \mid h)}",
            f"= {latex.over(top, bottom)}",
            f"= {latex.number(mistakes.highest)}",
        ),
    )
