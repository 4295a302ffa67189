"""Reading a printed question, and the sums that several topics share."""

import math
import re
from fractions import Fraction

NUMBER = r"-?\d+(?:\.\d+)?"


class Part:
    """The answer to one part, and what each classic mistake would give instead."""

    def __init__(self, answer, **mistakes):
        self.answer = answer
        self.mistakes = mistakes


class Choice(Part):
    """The option with the highest score, and its lead over the next."""

    def __init__(self, scores, **mistakes):
        super().__init__(best(scores), **mistakes)
        first, second = sorted(scores.values(), reverse=True)[:2]
        self.lead = first - second


def best(scores):
    return max(scores, key=scores.get)


def find(pattern, text):
    """The groups of the pattern's first match, or its only group."""
    match = re.search(pattern, text)
    assert match, f"The question does not say {pattern!r}:\n{text}"
    return match.groups() if len(match.groups()) > 1 else match[1]


def numbers(pattern, text):
    """The numbers that stand where the pattern has a #."""
    found = find(pattern.replace("#", f"({NUMBER})"), text)
    return Fraction(found) if isinstance(found, str) else [Fraction(n) for n in found]


def table(text):
    """The question's table, as a dictionary for each row."""
    lines = [line for line in text.splitlines() if line.startswith("|")]
    head, _, *rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return [dict(zip(head, row, strict=True)) for row in rows]


def column(text, name):
    return [Fraction(row[name].replace("−", "-")) for row in table(text)]


def share(scores, name):
    return scores[name] / sum(scores.values())


def joints(priors, likelihoods):
    return {name: priors[name] * likelihoods[name] for name in priors}


def posterior(priors, likelihoods, name, **mistakes):
    """Bayes' theorem, with the three classic ways to get it wrong."""
    joint = joints(priors, likelihoods)
    return Part(
        share(joint, name),
        prior_ignored=share(likelihoods, name),
        not_normalised=joint[name],
        reversed=likelihoods[name],
        **mistakes,
    )


def density(x, mean, variance):
    return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)
