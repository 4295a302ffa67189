"""A product's steps in words and as formulas. Class 1 is the one predicted, and 2 its rival."""

from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.maths.naive_bayes.gaussian import Normal
from bayesgui.maths.naive_bayes.model import likeliest, normalised
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.naive_bayes.product import Product, Term
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import Trained, smoothing_name

_MOST_FACTORS = 6
_LONGEST_FRACTION = 10**8
_PRIORS = {
    "data": "Each class starts from its share of the rows",
    "uniform": "Every class starts level",
    "typed": "Each class starts from the prior that you gave it",
}


def factor_step(spec: NaiveSpec, trained: Trained, product: Product, step: int) -> Working:
    term, named, (first, second) = product.terms[step], trained.data.named, product.ranking[:2]
    if term.kind == "prior":
        added = ", with one added to each" * bool(trained.prior.added)
        text = f"{_PRIORS[spec.priors]}{added}. "
        text += f"s₁ is the score of {named(first)}, and s₂ of {named(second)}."
    else:
        text = (
            f"{_source(spec, trained, term, first)}, so s₁ is multiplied by {term.text(first)}; "
            f"s₂, for {named(second)}, by {term.text(second)}."
        )
    leaders, shares = product.leaders(step), product.posteriors[:, step]
    if len(leaders) == 1:
        text += f" So far {named(leaders[0])} leads with {words.percent(shares[leaders[0]])}."
    else:
        text += " So far it is a tie." if len(leaders) else " Every class now scores zero."
    return Working(
        "The prior" if term.kind == "prior" else f"Factor {step}: {term.name}",
        text,
        (f"{_line(product, 0, step)},\\;", _line(product, 1, step)),
    )


def verdict(trained: Trained, product: Product) -> str:
    named, name, leaders = trained.data.named, product.case.name, product.leaders()
    if product.undefined:
        return f"every class scores zero for {name}, so the answer is undefined. Try smoothing."
    if len(leaders) > 1:
        return f"{name} is a tie between {words.listed(map(named, leaders))}."
    text = f"{name} is {named(leaders[0])} with probability "
    text += words.number(product.posteriors[leaders[0], -1])
    if product.case.row is not None and (truth := trained.data.label.cell(product.case.row)):
        right = truth == trained.data.classes[leaders[0]]
        text += ", which is right" if right else f", but its label is {words.quoted(truth)}"
    return f"{text}."


def last_step(trained: Trained, product: Product) -> Working:
    return Working(
        "The posterior",
        f"The scores are divided by their sum, and {verdict(trained, product)}",
        (
            r"P(v_1 \mid x) = " + latex.over("s_1", _sum([f"s_{i}" for i in (1, 2, 3)], product)),
            *_division(product),
        ),
    )


def in_one_step(trained: Trained, product: Product, basis: str) -> Working:
    return Working(
        f"The prediction for {product.case.name}",
        f"From {basis}, {verdict(trained, product)} The score s₁ is the class's prior times one "
        "factor for each column.",
        (
            f"{_line(product, 0, len(product.terms) - 1)},\\;",
            r"P(v_1 \mid x) " + " ".join(_division(product)),
        ),
    )


def dropped_notices(product: Product) -> list[Notice]:
    groups = [f"{words.listed(names, 4)} ({why})" for why, names in product.dropped.items()]
    return [Notice(f"No factor for {'; '.join(groups)}.")] if groups else []


def handout_notice(trained: Trained, product: Product) -> Notice:
    text = "The handout's last formula drops the prior P(v)"
    likelihoods = sum((term.logs for term in product.terms[1:]), np.zeros(len(product.ranking)))
    shares = normalised(likelihoods[:, None])
    if product.undefined or np.ptp(trained.priors) == 0:
        return Notice(f"{text}, which belongs in the product.")
    best = int(likeliest(shares)[0])
    return Notice(
        f"{text}, and would give {trained.data.named(best)} {words.number(shares[best, 0])}."
    )


def _source(spec: NaiveSpec, trained: Trained, term: Term, index: int) -> str:
    """Where a class's factor comes from."""
    name, factor = trained.data.named(index), trained.model.factors[term.place]
    if isinstance(factor, Normal):
        sigma = factor.sigmas[index]
        mean = words.measured(factor.means[index], sigma)
        return f"{name} has a Gaussian of mean {mean} and σ {words.number(sigma)} here"
    if term.tally is None:
        return f"Each word that the text lacks is evidence too, as {name} might have used it"
    what = "texts" if trained.bernoulli else "words"
    things, verb = {
        "category": ("rows", "have this value"),
        "word": (what, "use this word" if trained.bernoulli else "are this word"),
        "absent": (what, "lack this word"),
    }[term.kind]
    count, total = int(term.tally.counts[index]), int(term.tally.totals[index])
    smoothed = "" if spec.smoothing == "none" else f", before {smoothing_name(spec)}"
    return f"{count:,} of the {total:,} {things} of {name} {verb}{smoothed}"


def _line(product: Product, rank: int, step: int) -> str:
    index, first = product.ranking[rank], max(step + 1 - _MOST_FACTORS, 0)
    factors = [term.latex(index) for term in product.terms[first : step + 1]]
    if first:  # the early ones, already multiplied
        factors[0] = latex.from_log(product.running[index, first])
    score = latex.from_log(product.running[index, step])
    sides = dict.fromkeys([r" \cdot ".join(factors), score])
    return f"s_{rank + 1} = {' = '.join(sides)}"


def _sum(terms: list[str], product: Product) -> str:
    return latex.series(terms[: len(product.ranking)], most=2)


def _division(product: Product) -> list[str]:
    first = product.ranking[0]
    scores = [latex.from_log(product.running[index, -1]) for index in product.ranking[:3]]
    parts = [latex.over(scores[0], _sum(scores, product))]
    exact = [product.exact(index) for index in product.ranking]
    if exact[0] and None not in exact:
        share = exact[0] / sum(filter(None, exact), Fraction())
        if 1 < share.denominator < _LONGEST_FRACTION:
            parts.append(latex.fraction(share))
    return [f"= {part}" for part in (*parts, latex.number(product.posteriors[first, -1]))]
