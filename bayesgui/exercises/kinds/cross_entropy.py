"""Exercises on the cost of labels in bits."""

import math

from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds import setting
from bayesgui.exercises.kinds.setting import Solved, equation, number, printed, probability
from bayesgui.exercises.kinds.stories import CLASSES
from bayesgui.exercises.problem import Part, Problem, short, tex
from bayesgui.protocol.latex import over
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

_TOPIC = "cross-entropy"
_SUREST = 1.5  # log-odds of a row that says no. Past them, 1 − h loses a digit of a rounded h
# Who guesses, at what, the occasions, and what a yes is.
_FORECASTS = (
    ("a forecaster", "rain", "days", "it rains"),
    ("a pundit", "a home win", "matches", "the home side wins"),
    ("a commuter", "a delay", "journeys", "there is a delay"),
    ("an angler", "a catch", "trips", "there is a catch"),
    ("a model", "a click", "visits", "there is a click"),
)
_CURVES = (
    "that a student passes after $x$ hours of study",
    "that a weed dies after $x$ doses of a spray",
    "that a cable snaps under $x$ tonnes",
    "that a seed sprouts after $x$ hours of soaking",
    "that a customer stays after $x$ free months",
)


def _bits(
    name: str, bits: float, labels: int, *slips: setting.Slip, tolerance: float = setting.TOLERANCE
) -> Part:
    return number(
        name,
        bits,
        (bits * math.log(2), setting.NATS),
        (bits * math.log10(2), setting.BASE_TEN),
        (-bits, "The sign is lost. A cost is minus the logarithm, so it is positive."),
        (bits / labels, "That is the mean per outcome. The question asks for the total."),
        *slips,
        tolerance=tolerance,
    )


def constant(dice: Dice) -> Problem:
    who, event, occasions, happens = dice.choice(_FORECASTS)
    total, guess = dice.whole(5, 16), dice.whole(2, 18) / 20
    yes = dice.whole(2, total - 2)
    no = total - yes
    require(guess != 0.5, yes != no)
    labels = dice.shuffled([CLASSES[0]] * yes + [CLASSES[1]] * no)
    table = Table("Exercise", (categories(event, labels, "label", CLASSES),))
    spec = CrossEntropySpec(mode="constant", constant=guess, data=Selection(event, CLASSES[0]))
    solved = Solved(_TOPIC, spec, table)
    bits, best = solved["Cross entropy"], solved["Best guess, p"]
    least = solved["losses; Entropy H(p); in all"]
    costs = -math.log2(guess), -math.log2(1 - guess)
    parts = (
        _bits(
            "Total cross entropy, in bits",
            bits,
            total,
            (yes * costs[0], f"That counts only the {occasions} on which {happens}."),
            (solved["losses; Swapped, H(h, p); in all"], "The guess and the outcomes are swapped."),
            (least, "That is the outcomes' own entropy, which does not depend on the guess."),
        ),
        probability("The probability that would make it least", best),
        _bits("That least total, in bits", least, total),
    )
    question = (
        f"Before each of {total} {occasions}, {who} puts the probability of {event} at "
        f"{short(guess)}. On {yes} of them {happens}."
    )
    working = (
        f"An outcome costs minus $\\log_2$ of the probability that it was given. Each of the {yes} "
        "costs "
        + equation(rf"-\log_2 {tex(guess)}", tex(costs[0]))
        + f" bits, and each of the other {no} costs "
        + equation(rf"-\log_2 {tex(1 - guess)}", tex(costs[1]))
        + ".",
        "In all: " + equation(setting.products((yes, no), costs), tex(bits)) + " bits.",
        "The cross entropy is least when the guess is the share that was seen: "
        + equation(over(yes, total), tex(best)),
        "That costs "
        + equation(rf"-{yes} \log_2 {over(yes, total)} - {no} \log_2 {over(no, total)}", tex(least))
        + " bits.",
    )
    givens = {"guess": guess, "outcomes": total, "positive outcomes": yes}
    return Problem(solved.scene("One guess for all"), question, (), givens, parts, working)


def logistic(dice: Dice) -> Problem:
    x, midpoint = sorted(dice.sample(range(1, 9), 5)), dice.whole(3, 6)
    slope, labels = dice.choice((0.4, 0.5, 0.6, 0.8, 1)), [dice.choice(CLASSES) for _ in x]
    require(labels not in (sorted(labels), sorted(labels)[::-1]))  # or the tab has no best curve
    noes = [each for each, label in zip(x, labels, strict=True) if label != CLASSES[0]]
    require(between(-9, slope * (noes[-1] - midpoint), _SUREST))
    table = Table("Exercise", (numbers("x", x), categories("outcome", labels, "label", CLASSES)))
    data = Selection("outcome", CLASSES[0], ("x",))
    solved = Solved(_TOPIC, CrossEntropySpec(data=data, guess=(midpoint, slope)), table)
    odds, chances, costs = (
        solved.column("each row's cost (Yours)", name) for name in ("log-odds", "h", "cost in bits")
    )
    at, bits = dice.whole(0, len(x) - 1), solved["Your cross entropy"]
    require(x[at] != midpoint)
    given = [h if label == CLASSES[0] else 1 - h for h, label in zip(chances, labels, strict=True)]
    positives = sum(cost for cost, label in zip(costs, labels, strict=True) if label == CLASSES[0])
    parts = (
        probability(
            f"h({x[at]})",
            chances[at],
            (1 - chances[at], "That is the probability of a no. Look at the exponent's sign."),
        ),
        _bits(
            "Total cross entropy, in bits",
            bits,
            len(x),
            (positives, "That counts only the rows that say yes."),
            (-sum(map(math.log2, chances)), "A no is given the probability 1 − h, not h."),
            tolerance=setting.LONG_SUM,
        ),
    )
    linear = f"{setting.times_x(slope)} - {tex(slope * midpoint)}"
    question = (
        f"A model says that the probability {dice.choice(_CURVES)} is "
        f"$h(x) = 1 / (1 + e^{{-z}})$, where $z = {linear}$. Five outcomes are then seen."
    )
    working = (
        f"The values of $z$ are {setting.in_turn(odds)}.",
        f"So the values of $h$ are {setting.in_turn(chances)}.",
        f"A yes was given the probability $h$, and a no $1 - h$: {setting.in_turn(given)}.",
        r"Each costs minus $\log_2$ of that, and the costs add: "
        + equation(" + ".join(map(tex, costs)), tex(bits))
        + " bits.",
    )
    rows = printed("The outcomes", ("x", x), ("outcome", labels))
    givens = {"slope": slope, "intercept": round(-slope * midpoint, 9)}
    return Problem(
        solved.scene("A logistic curve"), question, (rows,), givens, parts, working, solved.plot
    )


KINDS = (
    Kind("bits", _TOPIC, "A cross entropy in bits", constant),
    Kind("logistic", _TOPIC, "What a logistic curve costs", logistic),
)
