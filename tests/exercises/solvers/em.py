"""Single steps of EM."""

import re
from fractions import Fraction
from math import sqrt

from .page import NUMBER, Part, column, density, joints, numbers, posterior, share, table


def e_step(text):
    components = {row["component"]: row for row in table(text)}
    weights = {name: Fraction(row["weight"]) for name, row in components.items()}

    def responsibility(asked, x):
        def densities(power):
            return {
                name: density(float(x), float(row["mean"]), float(row["σ"]) ** power)
                for name, row in components.items()
            }

        right = posterior(weights, densities(2), asked)
        return Part(
            right.answer,
            **right.mistakes,
            sigma_for_variance=share(joints(weights, densities(1)), asked),
        )

    return [responsibility(*at) for at in re.findall(rf"component (\d) for x = ({NUMBER})", text)]


def m_step(text):
    points = list(zip(column(text, "x"), column(text, "r"), strict=True))
    total = sum(r for _, r in points)
    mean = sum(r * x for x, r in points) / total
    variance = sum(r * (x - mean) ** 2 for x, r in points) / total
    return [
        Part(total / len(points)),
        Part(mean),
        Part(sqrt(variance), variance_for_sigma=variance),
    ]


def two_coins(text):
    tosses = numbers("tossed # times", text)
    sets = numbers("sets have #, # and # heads", text)
    chances = dict(zip("AB", numbers("of # for coin A and # for coin B", text), strict=True))
    priors = dict.fromkeys(chances, Fraction(1, 2))

    def likelihoods(heads):
        return {coin: p**heads * (1 - p) ** (tosses - heads) for coin, p in chances.items()}

    parts = [posterior(priors, likelihoods(heads), "A") for heads in sets]
    own_heads = sum(part.answer * heads for part, heads in zip(parts, sets, strict=True))
    own_tosses = sum(part.answer * tosses for part in parts)
    del parts[0].mistakes["prior_ignored"]  # the priors are equal
    return [parts[0], Part(own_heads / own_tosses)]
