"""Bayes' theorem, and the rules that classify by a posterior."""

from fractions import Fraction
from math import comb, prod

from .page import Choice, Part, best, column, find, joints, numbers, posterior, table


def _screening(text):
    """The priors, and for each result as the story words it, its chance under h and not h."""
    prior = numbers(r"Of all the \w+, #%", text) / 100
    hit, positive, clear, negative = find(
        r"Of those that [^,]+, (\d+)% ([^.]+)\. Of those that [^,]+, (\d+)% ([^.]+)\.", text
    )
    hit, clear = Fraction(hit) / 100, Fraction(clear) / 100
    chances = {
        _stem(positive): {True: hit, False: 1 - clear},
        _stem(negative): {True: 1 - hit, False: clear},
    }
    return {True: prior, False: 1 - prior}, chances


def _stem(phrase):
    """The same for "tests positive" as for "test positive"."""
    verb, *rest = phrase.split()
    return ("be" if verb in ("is", "are") else verb.rstrip("es"), *rest)


def one_test(text):
    priors, chances = _screening(text)
    seen = chances[_stem(find(r", if it ([^,]+), to within", text))]
    return [Part(sum(joints(priors, seen).values())), posterior(priors, seen, True)]


def two_tests(text):
    priors, chances = _screening(text)
    results = find(r"The first time it ([^,]+), and the second time it ([^.]+)\.", text)
    first, second = (chances[_stem(result)] for result in results)
    return [posterior(priors, first, True), posterior(priors, joints(first, second), True)]


def map_and_ml(text):
    seen = find(r"The results are ([^.]+)\.", text).replace(" and ", ", ").split(", ")
    rows = {row["hypothesis"]: row for row in table(text)}
    priors = {name: Fraction(row["prior"]) for name, row in rows.items()}
    likelihoods = {name: prod(Fraction(row[f"P({s})"]) for s in seen) for name, row in rows.items()}
    joint, likeliest = joints(priors, likelihoods), best(likelihoods)
    return [
        Choice(likelihoods),
        Choice(joint, **({"prior_ignored": likeliest} if likeliest != best(joint) else {})),
        posterior(priors, likelihoods, best(joint)),
    ]


def _area(ups, downs):
    """The integral of t^ups (1 - t)^downs from 0 to 1, term by term."""
    return sum(Fraction((-1) ** i * comb(downs, i), ups + i + 1) for i in range(downs + 1))


def coin(text):
    a, b = numbers(r"Beta\(#, #\)", text)
    n, k = numbers(r"In # independent \D+ # times?\.", text)
    ups, downs = int(a - 1 + k), int(b - 1 + n - k)
    return [
        Part(k / n),
        Part(Fraction(ups, ups + downs), prior_ignored=k / n),
        Part(_area(ups + 1, downs) / _area(ups, downs), prior_ignored=k / n),
    ]


def three_rules(text):
    says = [row["says"] for row in table(text)]
    weights = column(text, "posterior")
    hypotheses = list(zip(says, weights, strict=True))
    errors = {label: sum(p for said, p in hypotheses if said != label) for label in says}
    heaviest = Choice(dict(enumerate(weights)))
    heaviest.answer = says[heaviest.answer]
    optimal = Choice({label: -error for label, error in errors.items()})
    gibbs = sum(p * q for drawn, p in hypotheses for true, q in hypotheses if drawn != true)
    return [
        heaviest,
        optimal,
        Part(errors[heaviest.answer]),
        Part(errors[optimal.answer]),
        Part(gibbs),
    ]


def unsure_votes(text):
    one, other = find(r" labelled (\w+) or (\w+)\b", text)
    hypotheses = list(zip(column(text, "posterior"), column(text, f"P({one})"), strict=True))
    votes = {
        one: sum(p * chance for p, chance in hypotheses),
        other: sum(p * (1 - chance) for p, chance in hypotheses),
    }
    gibbs = sum(
        p * q * (drawn * (1 - true) + (1 - drawn) * true)
        for p, drawn in hypotheses
        for q, true in hypotheses
    )
    return [Part(votes[one]), Choice(votes), Part(min(votes.values())), Part(gibbs)]
