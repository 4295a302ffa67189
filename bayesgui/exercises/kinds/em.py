"""Exercises on one step of EM."""

import math
from collections.abc import Sequence

from bayesgui.data.table import Table, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.exercises.drawing import Dice, Kind, between, require
from bayesgui.exercises.kinds import setting
from bayesgui.exercises.kinds.setting import (
    Solved,
    dot,
    equation,
    number,
    printed,
    probability,
    products,
)
from bayesgui.exercises.problem import Part, Problem, short, steady, tex
from bayesgui.protocol.latex import over
from bayesgui.topics.em.spec import CoinsSpec, EmSpec, Placement, Shaped

_TOPIC = "em"
_STORIES = (
    "the waits between a geyser's eruptions, in tens of minutes",
    "the lengths of fish from two shoals, in cm",
    "the times taken by two kinds of repair, in hours",
    "the heights of seedlings from two packets, in cm",
    "the masses of parcels from two senders, in kg",
)
_HARD = "That gives each {} wholly to one {}, as k-means would. EM shares it out."


def _means(dice: Dice, x: Sequence[int]) -> tuple[int, int]:
    return dice.whole(x[0], x[1]), dice.whole(x[-2], x[-1])


def _mixture(
    x: Sequence[int], means: Sequence[int], weight: float, sigmas: Sequence[float], step: int
) -> Solved:
    shaped = Shaped("full", (weight, round(1 - weight, 9)), tuple(sigmas))
    placement = Placement(("x",), tuple((mean,) for mean in means), shaped=shaped)
    spec = EmSpec(
        data=Selection(inputs=("x",)), start="hand", placement=placement, step=step, reached=step
    )
    return Solved(_TOPIC, spec, Table("Exercise", (numbers("x", x),)))


def e_step(dice: Dice) -> Problem:
    x, sigmas = sorted(dice.sample(range(1, 13), 5)), dice.sample((1, 2, 3, 4), 2)
    weight = dice.choice((0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8))
    solved = _mixture(x, means := _means(dice, x), weight, sigmas, step=1)
    weights, shares = (weight, 1 - weight), solved.column("responsibilities", "component 1")
    logs = solved.column("responsibilities", "log density")
    parts: list[Part] = []
    working = [f"A component's density is {setting.DENSITY}."]
    asked = sorted(dice.sample(range(len(x)), 2))
    require(between(0.03, abs(shares[asked[0]] - shares[asked[1]]), 1))
    for at in asked:
        require(between(0.05, shares[at], 0.95))
        joints = [share * math.exp(logs[at]) for share in (shares[at], 1 - shares[at])]
        densities = [joint / each for joint, each in zip(joints, weights, strict=True)]
        rooted = [setting.density(x[at], *each) for each in zip(means, sigmas, strict=True)]
        parts.append(
            probability(
                f"Responsibility of component 1 for x = {x[at]}",
                shares[at],
                (joints[0], setting.NOT_NORMALISED),
                (densities[0] / sum(densities), "The weights, which are the prior, were ignored."),
                (densities[0], setting.REVERSED),
                (1 - shares[at], "That is component 2's."),
                (setting.first_share(joints, sigmas), setting.NO_SIGMA),
                (setting.first_share(weights, rooted), setting.SIGMA_FOR_VARIANCE),
            )
        )
        share = over(products(weights[:1], densities[:1]), products(weights, densities))
        working += [
            f"At $x = {x[at]}$ the two densities are {setting.in_turn(densities)}.",
            "Weigh them, and normalise: " + equation("r", share, tex(shares[at])),
        ]
    question = (
        f"EM is fitting two Gaussians to {dice.choice(_STORIES)}: {', '.join(map(str, x))}. "
        "The table has its present parameters. Take the E step for two of the points."
    )
    columns = ("component", (1, 2)), ("weight", weights), ("mean", means), ("σ", sigmas)
    data = (printed("The parameters", *columns),)
    scene = solved.but(row=asked[0]).scene("An E step")
    return Problem(scene, question, data, {"x": x}, tuple(parts), tuple(working))


def _moments(shares: Sequence[float], x: Sequence[int]) -> tuple[float, float, float]:
    """Return the weight, mean and σ that a student would work out."""
    mean = dot(shares, x) / sum(shares)
    variance = dot(shares, [(each - mean) ** 2 for each in x]) / sum(shares)
    return sum(shares) / len(x), mean, math.sqrt(variance)


def m_step(dice: Dice) -> Problem:
    """The responsibilities are printed rounded, so a draw is kept only if that changes no digit."""
    x = sorted(dice.sample(range(1, 13), 5))
    means, start, spread = _means(dice, x), dice.whole(2, 8) / 10, dice.whole(2, 3)
    exact = [
        setting.first_share(
            (start, 1 - start), [setting.density(each, m, spread**2) for m in means]
        )
        for each in x
    ]
    shares = [round(steady(each), 3) for each in exact]
    require(between(1.3, sum(exact), 3.7), between(0.6, shares[0] - shares[-1], 1))
    require(shares[0] > 0.5 > shares[-1], *(not between(0.49, each, 0.51) for each in shares))
    require(list(map(short, _moments(shares, x))) == list(map(short, _moments(exact, x))))
    solved, total = _mixture(x, means, start, [spread] * 2, step=2).but(row=0), sum(shares)
    weight, mean, variance = (
        solved[f"parameters; 1; {name}"] for name in ("weight", "mean of x", "variance of x")
    )
    sigma, squares = math.sqrt(variance), [(each - mean) ** 2 for each in x]
    own = [each for each, share in zip(x, shares, strict=True) if share > 0.5]
    hard = _HARD.format("point", "component")
    by_rows = "That divides by the number of points. Divide by the sum of the responsibilities."
    parts = (
        probability(
            "New weight of component 1",
            weight,
            (total, "That is its share of the points, not yet divided by how many there are."),
            (len(own) / len(x), hard),
        ),
        number(
            "New mean of component 1",
            mean,
            (mean * weight, by_rows),
            (sum(own) / len(own), hard),
            tolerance=setting.LONG_SUM,
        ),
        number(
            "New σ of component 1",
            sigma,
            (variance, setting.VARIANCE_FOR_SIGMA),
            (math.sqrt(variance * weight), by_rows),
            tolerance=setting.LONG_SUM,
        ),
    )
    question = (
        f"EM is fitting two Gaussians to {dice.choice(_STORIES)}. The E step has given component 1 "
        "the responsibilities $r$ in the table. Take the M step for that component."
    )
    working = (
        "The component's share of the points is "
        + equation("N", " + ".join(map(tex, shares)), tex(total))
        + ", so its weight is "
        + equation(f"{tex(total)} / {len(x)}", tex(weight)),
        "Its mean weighs each point by its responsibility: "
        + equation(r"\mu", over(products(shares, x), tex(total)), tex(mean)),
        "The squared distances from that mean are "
        f"{setting.in_turn(round(each, 4) for each in squares)}.",
        "Weighed in the same way, they add up to "
        rf"$\sum r (x - \mu)^2 = {tex(dot(shares, squares))}$, so "
        + equation(r"\sigma", rf"\sqrt{{{tex(dot(shares, squares))} / {tex(total)}}}", tex(sigma)),
    )
    data = (printed("The points", ("x", x), ("r", shares)),)
    return Problem(solved.scene("An M step"), question, data, {}, parts, working)


def two_coins(dice: Dice) -> Problem:
    tosses, start = dice.whole(4, 6), (dice.whole(6, 8) / 10, dice.whole(2, 5) / 10)
    heads = dice.sample(range(tosses + 1), 3)
    coins = CoinsSpec(tuple(heads), tosses, start)
    solved = Solved(_TOPIC, EmSpec(mode="coins", coins=coins, step=2, reached=2))
    shares = solved.but(step=1).column("responsibilities", "P(A)")
    chance, first = solved["Coin A's chance of heads"], heads[0]
    own = [each for each, share in zip(heads, shares, strict=True) if between(0.5, share, 1)]
    require(0 < len(own) < 3, between(0.05, shares[0], 0.95), not between(0.47, shares[0], 0.53))
    likelihoods = [each**first * (1 - each) ** (tosses - first) for each in start]
    parts = (
        probability(
            "Responsibility of coin A for the first set",
            shares[0],
            (likelihoods[0], setting.REVERSED),
            (likelihoods[0] / 2, setting.NOT_NORMALISED),
            (1 - shares[0], "That is coin B's."),
        ),
        probability(
            "Coin A's chance of heads after the M step",
            chance,
            (sum(own) / len(own) / tosses, _HARD.format("set", "coin")),
            (sum(heads) / 3 / tosses, "That counts every set in full. Weigh each by A's share."),
            (
                dot(shares, heads) / 3 / tosses,
                "Divide by A's share of the tosses, not by them all.",
            ),
        ),
    )
    question = (
        f"One of two bent coins is picked, each with probability 1/2, and tossed {tosses} times. "
        f"That is done three times, and the three sets have {heads[0]}, {heads[1]} and {heads[2]} "
        f"heads. EM starts with a chance of heads of {short(start[0])} for coin A and "
        f"{short(start[1])} for coin B. Take one E step and one M step. The 1/2 stays fixed."
    )
    powers = [rf"{tex(each)}^{first} \times {tex(1 - each)}^{tosses - first}" for each in start]
    working = (
        f"The first set's tosses have the likelihood {equation(powers[0], tex(likelihoods[0]))} "
        f"under A, and {equation(powers[1], tex(likelihoods[1]))} under B.",
        "The priors are equal, so A's responsibility is "
        + equation(over(tex(likelihoods[0]), " + ".join(map(tex, likelihoods))), tex(shares[0])),
        f"For the other two sets it is {short(shares[1])} and {short(shares[2])}.",
        "A's new chance is its share of the heads over its share of the tosses: "
        + equation(
            over(products(shares, heads), rf"{tex(sum(shares))} \times {tosses}"), tex(chance)
        ),
    )
    givens = {"heads": heads, "tosses": tosses, "start": list(start)}
    return Problem(solved.scene("Two coins"), question, (), givens, parts, working)


KINDS = (
    Kind("e-step", _TOPIC, "One E step", e_step),
    Kind("m-step", _TOPIC, "One M step", m_step),
    Kind("two-coins", _TOPIC, "One round with two coins", two_coins),
)
