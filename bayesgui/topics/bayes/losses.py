"""A loss matrix: its actions, and which of them a posterior favours."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data.table import Table, distinct_names
from bayesgui.errors import InputError
from bayesgui.learners.costs import MOST_COST
from bayesgui.maths import decisions
from bayesgui.maths.bayes import exact
from bayesgui.protocol.report import Fact, Listing, tabulated
from bayesgui.topics.bayes import formatting
from bayesgui.topics.bayes.spec import MOST_ACTIONS, Action, BayesSpec

MATRIX, EXPECTED = "losses", "expected losses"  # the names of the report's tables
REJECT = "reject"

_REJECTING = 0.25  # the loss that a new action of that name starts with


@dataclass(frozen=True, eq=False)
class Decision:
    actions: tuple[Action, ...]
    posteriors: Sequence[Fraction | float]
    expected: Sequence[Fraction | float]  # each action's loss
    best: tuple[int, ...]  # none where the posterior is undefined

    @property
    def verdict(self) -> str:
        names = words.listed(words.quoted(self.actions[place].name) for place in self.best)
        verb = "tie for" if len(self.best) > 1 else "has"
        return f"{names} {verb} the least expected loss."

    def answers(self) -> list[Fact]:
        names = words.listed(self.actions[place].name for place in self.best)
        named = f"a tie between {names}" if len(self.best) > 1 else names or "undefined"
        least = self.expected[self.best[0]] if self.best else "undefined"
        return [Fact("Best action", named), Fact("Its expected loss", least)]

    def listings(self, names: Sequence[str]) -> tuple[Listing, Listing]:
        """List the matrix as it was typed, and each action's expected loss with its working."""
        titles = [f"loss of {action.name}" for action in self.actions]
        columns = list(zip(titles, (action.losses for action in self.actions), strict=True))
        formats = dict.fromkeys(titles, formatting.typed)
        return (
            Listing(
                MATRIX,
                lambda: tabulated("Losses", ("hypothesis", names), *columns),
                "problem",
                formats=formats,
            ),
            Listing(EXPECTED, self._expected),
        )

    def _expected(self) -> Table:
        def summed(action: Action) -> str:
            pairs = zip(action.losses, self.posteriors, strict=True)
            terms = (f"{formatting.typed(loss)} × {formatting.brief(p)}" for loss, p in pairs)
            return " + ".join(terms).replace(" -", f" {words.MINUS}") if self.best else ""

        return tabulated(
            "Expected losses",
            ("action", [action.name for action in self.actions]),
            ("sum of loss × posterior", list(map(summed, self.actions))),
            ("expected loss", [Fact("", value).text for value in self.expected]),
        )


def decide(
    actions: tuple[Action, ...], posteriors: Floats, fractions: Sequence[Fraction] | None
) -> Decision:
    """Weigh the losses by the (hypotheses,) posteriors, in `fractions` if there are any."""
    if any(len(action.losses) != len(posteriors) for action in actions):
        raise InputError("Each action needs a loss for every hypothesis. Type the actions again.")
    if fractions:
        sums = [exact.mean(list(map(exact.rational, a.losses)), fractions) for a in actions]
        best = tuple(place for place, each in enumerate(sums) if each == min(sums))
        return Decision(actions, fractions, sums, best)
    matrix = np.array([action.losses for action in actions]).T
    merits = decisions.merits(posteriors, matrix)
    best = tuple(np.flatnonzero(merits >= merits.max() - decisions.TIE).tolist())
    return Decision(actions, posteriors.tolist(), (posteriors @ matrix).tolist(), best)


def with_actions(spec: BayesSpec, text: str, names: Sequence[str]) -> BayesSpec:
    """Read the actions, for hypotheses with these `names`. Those that stay keep their losses.

    A new one loses 1 unless it suits the hypothesis of its name, or else the one in its place.
    """
    typed = [name for part in text.split(",") if (name := " ".join(part.split()))]
    if len(set(typed)) < len(typed) or len(typed) == 1 or len(typed) > MOST_ACTIONS:
        raise InputError(f"List 2 to {MOST_ACTIONS} different actions, or none.")
    old = [action for action in spec.actions if len(action.losses) == len(names)]
    known = {action.name: action for action in old}

    def action(place: int, name: str) -> Action:
        if name in known:
            return known[name]
        if name.casefold() == REJECT:
            return Action(name, (_REJECTING,) * len(names))
        if len(typed) == len(old) and old[place].name not in typed:
            return replace(old[place], name=name)
        suited = names.index(name) if name in names else place
        return Action(name, tuple(float(each != suited) for each in range(len(names))))

    return replace(spec, actions=tuple(action(*each) for each in enumerate(typed)))


def with_usual_actions(spec: BayesSpec, names: Sequence[str]) -> BayesSpec:
    """Offer to choose each hypothesis, at a loss of 1 if it is wrong, or to reject."""
    typed = distinct_names([REJECT, *(name.replace(",", "").strip() or "h" for name in names)])
    return with_actions(replace(spec, actions=()), ", ".join([*typed[1:], REJECT]), names)


def with_loss(spec: BayesSpec, hypothesis: int, place: int, text: str) -> BayesSpec:
    loss, action = words.parse_number(text), spec.actions[place]
    if abs(loss) > MOST_COST:
        raise InputError(f"A loss may be at most {words.number(MOST_COST, 1)} in size.")
    losses = (*action.losses[:hypothesis], loss, *action.losses[hypothesis + 1 :])
    typed = replace(action, losses=losses)
    return replace(spec, actions=(*spec.actions[:place], typed, *spec.actions[place + 1 :]))
