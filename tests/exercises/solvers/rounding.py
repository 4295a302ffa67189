"""A student who follows the working, and rounds the result of every operation to three digits.

Each function takes the Markdown of one question, and returns the numbers that it asks for. Kinds
that only count, or normalise products, have none: rounding moves such a share too little to matter.
"""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext

from .page import NUMBER, find, table

TWO_PI = Decimal("6.28")


def worked(kind, text):
    with localcontext(Context(prec=3, rounding=ROUND_HALF_UP)):
        return [float(each) for each in STUDENTS[kind](text)]


def _numbers(pattern, text):
    found = find(pattern.replace("#", f"({NUMBER})"), text)
    return Decimal(found) if isinstance(found, str) else list(map(Decimal, found))


def _column(text, name):
    return [Decimal(row[name]) for row in table(text)]


def _log2(value):
    return +Decimal(math.log2(value))


def _dot(ones, others):
    return sum(one * other for one, other in zip(ones, others, strict=True))


def _share(ones, others):
    return ones[0] * others[0] / _dot(ones, others)


def _density(x, mean, sigma):
    return (-((x - mean) ** 2) / (2 * sigma**2)).exp() / (sigma * TWO_PI.sqrt())


def _sums(text):
    x, y = _column(text, "x"), _column(text, "y")
    means = sum(x) / len(x), sum(y) / len(y)
    across, up = [each - means[0] for each in x], [each - means[1] for each in y]
    return means, _dot(across, across), _dot(across, up)


def _squared_error(text, intercept, slope):
    points = zip(_column(text, "x"), _column(text, "y"), strict=True)
    return sum((y - (intercept + slope * x)) ** 2 for x, y in points)


def ml_line(text):
    (x, y), squares, products = _sums(text)
    slope = products / squares
    intercept = y - slope * x
    return slope, intercept, (_squared_error(text, intercept, slope) / len(table(text))).sqrt()


def likelihood(text):
    intercept, slope = find(rf"h\(x\) = ({NUMBER}) \+ ({NUMBER})? ?x", text)
    error = _squared_error(text, Decimal(intercept), Decimal(slope or 1))
    variance, half = _numbers(r"\\sigma = #", text) ** 2, Decimal(len(table(text))) / 2
    return error, -half * (TWO_PI * variance).ln() - error / (2 * variance)


def map_slope(text):
    _, squares, products = _sums(text)
    penalty = _numbers(r"\\sigma = #", text) ** 2 / _numbers(r"\$s = #", text) ** 2
    return products / squares, products / (squares + penalty)


def bits(text):
    n, guess, k = _numbers(r"each of # \D+ at #\. On # of them", text)
    first, least = (-k * _log2(p) - (n - k) * _log2(1 - p) for p in (guess, k / n))
    return first, k / n, least


def logistic(text):
    slope, intercept = find(r"z = ([\d.]*) ?x - ([\d.]+)\$", text)

    def h(x):
        return 1 / (1 + (Decimal(intercept) - Decimal(slope or 1) * Decimal(x)).exp())

    chances = [h(row["x"]) if row["outcome"] == "yes" else 1 - h(row["x"]) for row in table(text)]
    return h(_numbers(r"\(a\) h\(#\)", text)), -sum(map(_log2, chances))


def _leaves(text):
    attributes = len(re.split(", | and ", find(r"attributes, which are ([^.]+)\.", text)))
    return attributes, [tuple(map(int, list(row.values())[1:])) for row in table(text)]


def _errors(leaves):
    n, k = sum(map(sum, leaves)), sum(map(min, leaves))
    return _log2(n + 1) + _log2(+Decimal(math.comb(n, k)))


def two_trees(text):
    attributes, leaves = _leaves(text)
    single = [tuple(map(sum, zip(*leaves, strict=True)))]
    return 2 + _errors(single), 1 + _log2(attributes) + 2 * len(leaves) + _errors(leaves)


def tree_bits(text):
    attributes, leaves = _leaves(text)
    below = [1 + _log2(attributes - 1)] * text.count("splits again")
    return sum(below, 1 + _log2(attributes)) + 2 * len(leaves), _errors(leaves)


def _gibbs(votes):
    return 1 - sum(vote**2 for vote in votes)


def three_rules(text):
    says, weights = [row["says"] for row in table(text)], _column(text, "posterior")
    votes = {label: _dot(weights, [said == label for said in says]) for label in says}
    likeliest = says[weights.index(max(weights))]
    return 1 - votes[likeliest], 1 - max(votes.values()), _gibbs(votes.values())


def unsure_votes(text):
    label = find(r" labelled (\w+)", text)
    vote = _dot(_column(text, "posterior"), _column(text, f"P({label})"))
    return vote, min(vote, 1 - vote), _gibbs((vote, 1 - vote))


def gaussian(text):
    classes = {}
    for row in table(text):
        classes.setdefault(row["class"], []).append(Decimal(row["x"]))
    x, sigmas, densities = _numbers(r"new case with \$x = #", text), [], []
    for values in classes.values():
        mean = sum(values) / len(values)
        sigmas.append((sum((each - mean) ** 2 for each in values) / len(values)).sqrt())
        densities.append(_density(x, mean, sigmas[-1]))
    priors = [Decimal(len(values)) / len(table(text)) for values in classes.values()]
    return sigmas[0], _share(priors, densities)


def e_step(text):
    shapes = list(zip(_column(text, "mean"), _column(text, "σ"), strict=True))
    return [
        _share(_column(text, "weight"), [_density(Decimal(x), *shape) for shape in shapes])
        for x in re.findall(rf"for x = ({NUMBER})", text)
    ]


def m_step(text):
    x, shares = _column(text, "x"), _column(text, "r")
    mean = _dot(shares, x) / sum(shares)
    variance = _dot(shares, [(each - mean) ** 2 for each in x]) / sum(shares)
    return sum(shares) / len(x), mean, variance.sqrt()


def two_coins(text):
    tosses, sets = _numbers("tossed # times", text), _numbers("sets have #, # and # heads", text)
    chances = _numbers("of # for coin A and # for coin B", text)
    shares = [_share((1, 1), [p**n * (1 - p) ** (tosses - n) for p in chances]) for n in sets]
    return shares[0], _dot(shares, sets) / (sum(shares) * tosses)


STUDENTS = {
    "ml-line": ml_line,
    "likelihood": likelihood,
    "map-slope": map_slope,
    "bits": bits,
    "logistic": logistic,
    "two-trees": two_trees,
    "tree-bits": tree_bits,
    "three-rules": three_rules,
    "unsure-votes": unsure_votes,
    "gaussian": gaussian,
    "e-step": e_step,
    "m-step": m_step,
    "two-coins": two_coins,
}
