"""Naive Bayes, by counting the table's rows."""

import re
from fractions import Fraction
from math import prod, sqrt

from .page import Choice, Part, best, density, find, joints, numbers, posterior, share, table


def _classes(text):
    """The rows of each class, their priors, and the class whose posterior is asked for."""
    rows = table(text)
    classes = {}
    for row in rows:
        classes.setdefault(list(row.values())[-1], []).append(row)
    priors = {name: Fraction(len(own), len(rows)) for name, own in classes.items()}
    return classes, priors, find(r"Posterior of (\w+)", text)


def _likelihoods(text, classes, added):
    case = re.findall(r"(\w+) = (\w+)", find(r"A new case has ([^.]+)\.", text))
    rows = table(text)

    def factor(own, attribute, value):
        values = len({row[attribute] for row in rows})
        count = sum(row[attribute] == value for row in own)
        return Fraction(count + added, len(own) + added * values)

    return {name: prod(factor(own, *test) for test in case) for name, own in classes.items()}


def _prediction(priors, likelihoods):
    """Ignoring the prior is a mistake here only if it clearly changes the prediction."""
    scores = joints(priors, likelihoods)
    blind = Choice(likelihoods)
    misled = blind.lead and blind.answer != best(scores)
    posteriors = {name: share(scores, name) for name in scores}
    return Choice(posteriors, **({"prior_ignored": blind.answer} if misled else {}))


def query(text):
    classes, priors, asked = _classes(text)
    plain = _likelihoods(text, classes, 0)
    return [posterior(priors, plain, asked), _prediction(priors, plain)]


def smoothing(text):
    classes, priors, asked = _classes(text)
    plain = share(joints(priors, _likelihoods(text, classes, 0)), asked)
    smoothed = _likelihoods(text, classes, 1)
    return [
        Part(plain),
        posterior(priors, smoothed, asked, no_smoothing=plain),
        _prediction(priors, smoothed),
    ]


def words(text):
    classes, priors, asked = _classes(text)
    new = find("“(.+?)”", text).split()
    bags = {name: " ".join(row["text"] for row in own).split() for name, own in classes.items()}
    vocabulary = {word for bag in bags.values() for word in bag}
    assert set(new) <= vocabulary, "the question does not say what to do with an unseen word"

    def likelihoods(added):
        return {
            name: prod(
                Fraction(bag.count(word) + added, len(bag) + added * len(vocabulary))
                for word in new
            )
            for name, bag in bags.items()
        }

    plain = share(joints(priors, likelihoods(0)), asked)
    smoothed = likelihoods(1)
    return [posterior(priors, smoothed, asked, no_smoothing=plain), _prediction(priors, smoothed)]


def gaussian(text):
    classes, priors, asked = _classes(text)
    x = numbers(r"new case with \$x = #", text)
    fits = {}
    for name, own in classes.items():
        values = [Fraction(row["x"]) for row in own]
        mean = sum(values) / len(values)
        fits[name] = mean, sum((value - mean) ** 2 for value in values) / len(values)
    _, variance = fits[find(r"σ of (\w+)", text)]
    densities = {name: density(x, *fit) for name, fit in fits.items()}
    return [
        Part(sqrt(variance), variance_for_sigma=variance),
        posterior(priors, densities, asked),
        _prediction(priors, densities),
    ]
