"""Solving the number game, by the size principle and by a likelihood of 0 or 1."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.decisions import TIE
from bayesgui.maths.version_space import number_game as game
from bayesgui.maths.version_space.posterior import Posterior, is_highest
from bayesgui.protocol import latex
from bayesgui.protocol.report import Fact, Listing, Report, Working, tabulated
from bayesgui.protocol.topic import END, Mode
from bayesgui.topics.version_space import results
from bayesgui.topics.version_space.results import ConceptResult
from bayesgui.topics.version_space.spec import MOST_NUMBERS, VersionSpaceSpec

QUESTION = "Which other numbers belong?"
FITTING = "concepts that fit"


@dataclass(frozen=True, eq=False)
class Inference:
    """The posterior that the examples give under one likelihood."""

    name: str
    likelihood: Floats  # (concepts,)
    posterior: Posterior
    map_concepts: Ints
    ml_concepts: Ints

    @property
    def title(self) -> str:
        return f"posterior, {self.name.lower()}"


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberResult(ConceptResult):
    names_tiles: ClassVar[bool] = True

    inferences: tuple[Inference, Inference]  # the size principle, then 0 or 1
    consistent: Ints  # the concepts that fit, best first by the size principle

    @property
    def noise(self) -> float:
        return 0.0

    def prior(self) -> Floats:
        return game.prior(self.spec.uniform)

    def layout(self) -> Ints:
        return np.arange(game.LARGEST).reshape(game.SPACE.shape)

    def instance_name(self, instance: int) -> str:
        return str(instance + 1)

    def hypothesis_name(self, index: int) -> str:
        return words.quoted(game.NAMES[index])

    def seen(self) -> dict[int, bool]:
        return {number - 1: True for number in self.spec.numbers[: self.step]}

    def describe(self) -> Report:
        fit, every = self.consistent, np.arange(len(game.NAMES))
        givens = [
            Fact("Examples", words.listed(self.spec.numbers, MOST_NUMBERS) or "none"),
            Fact("Hypotheses", f"{len(every)} sets of the numbers from 1 to {game.LARGEST}"),
            Fact("Prior", "uniform" if self.spec.uniform else "plausible concepts first"),
            Fact(
                "Likelihood of a concept that fits", "(1/size)^n by the size principle, or else 1"
            ),
        ]
        answers = [Fact(results.SIZE, len(fit), f"{len(fit)} of {len(every)}")]
        for each in self.inferences:
            likely = np.flatnonzero(each.posterior.predictive > 0.5 + TIE) + 1
            listed = words.listed(likely.tolist(), game.LARGEST) or "none"
            answers.append(Fact(f"MAP concept, {each.name.lower()}", _map_concept(each)))
            answers.append(Fact(f"Likelier in than out, {each.name.lower()}", listed))
        posteriors = [(each.title, each.posterior.probabilities) for each in self.inferences]
        worked = ("(1/size)^n", self.inferences[0].likelihood), *posteriors
        short = {title: _short for title, _ in posteriors}
        return Report(
            QUESTION,
            givens,
            answers,
            [
                Listing("the concepts", lambda: self._concepts(every), "problem"),
                Listing(
                    "each concept that fits",
                    lambda: self._concepts(fit, *worked),
                    "step" if self.step else None,
                ),
                Listing(FITTING, lambda: self._concepts(fit, *posteriors), formats=short),
                Listing("the chance that a number belongs", self._chances),
                *self._votes(),
                Listing("concepts", lambda: self._concepts(every, *posteriors), None, True),
            ],
        )

    def _concepts(self, which: Ints, *more: tuple[str, Floats]) -> Table:
        columns = ("size", game.SIZES), ("prior", self.prior()), *more
        names = "concept", [game.NAMES[concept] for concept in which]
        return tabulated("Concepts", names, *((title, each[which]) for title, each in columns))

    def _chances(self) -> Table:
        """Put numbers on one line if the same concepts that fit hold them, the likeliest first."""
        groups: dict[bytes, list[int]] = {}
        for at in np.argsort(-self.inferences[0].posterior.predictive, kind="stable").tolist():
            groups.setdefault(game.SPACE.members[self.consistent, at].tobytes(), []).append(at)
        names = [", ".join(map(self.instance_name, group)) for group in groups.values()]
        firsts = [group[0] for group in groups.values()]
        chances = ((i.name.lower(), i.posterior.predictive[firsts]) for i in self.inferences)
        return tabulated("Chances", ("numbers", names), *chances)


def solve(spec: VersionSpaceSpec, _: Table) -> NumberResult:
    step = min(spec.step, len(spec.numbers))
    sized, plain = (_infer(spec, step, size_principle) for size_principle in (True, False))
    order = np.argsort(-sized.posterior.probabilities, kind="stable")
    return NumberResult(
        spec=spec,
        working=_working(spec, step, sized, plain),
        timeline=results.timeline(step, len(spec.numbers)),
        step=step,
        posterior=sized.posterior,
        inferences=(sized, plain),
        consistent=order[plain.likelihood[order] > 0],
    )


MODE = Mode("numbers", "The number game", solve)


def with_click(spec: VersionSpaceSpec, number: int) -> VersionSpaceSpec:
    """Remove a number that has been seen, or else make it the next example."""
    seen, rest = spec.numbers[: spec.step], spec.numbers[spec.step :]
    kept = tuple(n for n in seen if n != number) if number in seen else (*seen, number)
    return _with(spec, kept + tuple(n for n in rest if n != number), len(kept))


def with_numbers(spec: VersionSpaceSpec, text: str) -> VersionSpaceSpec:
    parts = text.replace(",", " ").split()
    for part in parts:
        if not (part.isdecimal() and len(part) < 10 and 1 <= int(part) <= game.LARGEST):
            raise InputError(
                f"{words.quoted(part)} is not a whole number from 1 to {game.LARGEST}."
            )
    return _with(spec, tuple(map(int, parts)), END)


def _with(spec: VersionSpaceSpec, numbers: tuple[int, ...], step: int) -> VersionSpaceSpec:
    if len(numbers) > MOST_NUMBERS:
        raise InputError(f"The limit is {MOST_NUMBERS} examples.")
    return replace(spec, numbers=numbers, step=step)


def _infer(spec: VersionSpaceSpec, step: int, size_principle: bool) -> Inference:
    likelihood = game.likelihood(spec.numbers[:step], size_principle)
    posterior = Posterior(game.SPACE, game.prior(spec.uniform) * likelihood)
    name = "Size principle" if size_principle else "0/1 likelihood"
    best = (np.flatnonzero(is_highest(scores)) for scores in (posterior.weights, likelihood))
    return Inference(name, likelihood, posterior, *best)


def _short(probability: float) -> str:
    return words.number(probability, 4 if probability >= 0.01 else 2)


def _map_concept(inference: Inference) -> str:
    names = [words.quoted(game.NAMES[index]) for index in inference.map_concepts]
    each = words.number(inference.posterior.probabilities[inference.map_concepts[0]])
    if len(names) == 1:
        return f"{names[0]}, at {each}"
    return f"a tie of {words.listed(names) if len(names) == 2 else len(names)}, at {each} each"


def _working(spec: VersionSpaceSpec, step: int, sized: Inference, plain: Inference) -> Working:
    best = sized.map_concepts[0]
    prior = latex.number(game.prior(spec.uniform)[best])
    if not step:
        return Working(
            "Before any example",
            f"One of {len(game.NAMES)} concepts is meant. The prior favours {_map_concept(sized)}.",
            (f"P(h) = {prior}",),
        )
    top = rf"(1/{game.SIZES[best]:.0f})^{{{step}}} \times {prior}"
    return Working(
        f"After {words.listed(spec.numbers[:step], 8)}",
        f"By the size principle the MAP concept is {_map_concept(sized)}. With a likelihood of 0 "
        f"or 1 it is {_map_concept(plain)}.",
        (
            r"P(h \mid D) = \frac{(1/|h|)^n \, P(h)}{P(D)}",
            f"= {latex.over(top, latex.number(sized.posterior.total))}",
            f"= {latex.number(sized.posterior.probabilities[best])}",
        ),
    )
