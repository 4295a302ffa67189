"""Solving the number game, by the size principle and by the lecture's likelihood of 0 or 1."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.errors import InputError
from bayesgui.maths.version_space import number_game as game
from bayesgui.maths.version_space.belief import Belief
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.protocol.topic import END
from bayesgui.topics.version_space import learned
from bayesgui.topics.version_space.learned import Learned
from bayesgui.topics.version_space.spec import MOST_NUMBERS, VersionSpaceSpec


@dataclass(frozen=True, eq=False)
class Reading:
    """The examples under one likelihood."""

    name: str
    belief: Belief
    likelihood: Floats
    posterior: Floats
    favourites: Ints  # MAP
    likeliest: Ints  # ML


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberResult(Learned):
    readings: tuple[Reading, Reading]  # the size principle, then 0 or 1
    standing: Ints  # the concepts that fit, best first by the size principle

    def prior(self) -> Floats:
        return game.prior(self.spec.uniform)

    def layout(self) -> Ints:
        return np.arange(game.LARGEST).reshape(game.SPACE.shape)

    def instance_name(self, instance: int) -> str:
        return str(instance + 1)

    def seen(self) -> dict[int, bool]:
        return {number - 1: True for number in self.spec.numbers[: self.step]}


def solve(spec: VersionSpaceSpec) -> NumberResult:
    step = min(spec.step, len(spec.numbers))
    sized, plain = _reading(spec, step, True), _reading(spec, step, False)
    order = np.argsort(-sized.posterior, kind="stable")
    text = (
        "The handout's likelihood is 1 for every concept that fits. Where examples are drawn from "
        "the concept, it is 1/size for each, which favours small concepts."
    )
    return NumberResult(
        spec=spec,
        working=_working(spec, step, sized, plain),
        notices=(Notice(text),),
        timeline=learned.timeline(step, len(spec.numbers)),
        step=step,
        belief=sized.belief,
        readings=(sized, plain),
        standing=order[plain.likelihood[order] > 0],
    )


def with_click(spec: VersionSpaceSpec, number: int) -> VersionSpaceSpec:
    """A number that has been seen is removed; any other becomes the next example."""
    seen, rest = spec.numbers[: spec.step], spec.numbers[spec.step :]
    kept = tuple(n for n in seen if n != number) if number in seen else (*seen, number)
    return _with(spec, kept + tuple(n for n in rest if n != number), len(kept))


def with_numbers(spec: VersionSpaceSpec, text: str) -> VersionSpaceSpec:
    parts = text.replace(",", " ").split()
    for part in parts:
        if not (part.isdecimal() and 1 <= int(part[:9]) <= game.LARGEST):
            raise InputError(
                f"{words.quoted(part)} is not a whole number from 1 to {game.LARGEST}."
            )
    return _with(spec, tuple(int(part[:9]) for part in parts), END)


def _with(spec: VersionSpaceSpec, numbers: tuple[int, ...], step: int) -> VersionSpaceSpec:
    if len(numbers) > MOST_NUMBERS:
        raise InputError(f"The limit is {MOST_NUMBERS} examples.")
    return replace(spec, numbers=numbers, step=step)


def _reading(spec: VersionSpaceSpec, step: int, size_principle: bool) -> Reading:
    likelihood = game.likelihood(spec.numbers[:step], size_principle)
    belief = Belief(game.SPACE, game.prior(spec.uniform) * likelihood)
    return Reading(
        "Size principle" if size_principle else "0/1 likelihood",
        belief,
        likelihood,
        belief.weights / belief.total,
        game.highest(belief.weights),
        game.highest(likelihood),
    )


def _favourite(reading: Reading) -> str:
    names = [words.quoted(game.NAMES[index]) for index in reading.favourites]
    share = words.number(reading.posterior[reading.favourites[0]])
    if len(names) == 1:
        return f"{names[0]}, at {share}"
    return f"a tie of {words.listed(names) if len(names) == 2 else len(names)}, at {share} each"


def _working(spec: VersionSpaceSpec, step: int, sized: Reading, plain: Reading) -> Working:
    best = sized.favourites[0]
    prior = latex.number(game.prior(spec.uniform)[best])
    if not step:
        return Working(
            "Before any example",
            f"One of {len(game.NAMES)} concepts is meant. The prior favours {_favourite(sized)}.",
            (f"P(h) = {prior}",),
        )
    top = rf"(1/{game.SIZES[best]:.0f})^{{{step}}} \times {prior}"
    return Working(
        f"After {words.listed(spec.numbers[:step], 8)}",
        f"By the size principle the MAP concept is {_favourite(sized)}. With a likelihood of 0 or "
        f"1 it is {_favourite(plain)}.",
        (
            r"P(h \mid D) = \frac{(1/|h|)^n \, P(h)}{P(D)}",
            f"= {latex.over(top, latex.number(sized.belief.total))}",
            f"= {latex.number(sized.posterior[best])}",
        ),
    )
