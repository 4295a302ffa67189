"""A product's steps in words and as formulas. Class 1 is the one predicted, and 2 its rival."""

from collections.abc import Iterable
from fractions import Fraction

from bayesgui import words
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.naive_bayes.gaussian import Gaussians
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.naive_bayes.fitting import smoothing_name
from bayesgui.topics.naive_bayes.product import Product, Term
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.tables import by_cost

_MOST_FACTORS = 6
_LONGEST_FRACTION = 10**8
_SMOOTHED = {"none": ("n_{a,v}", "n_v"), "m": ("n_{a,v} + m/k", "n_v + m")}
_PRIORS = {
    "data": "Each class starts from its share of the rows",
    "uniform": "Every class starts level",
    "typed": "Each class starts from the prior that it was given",
}


def factor_step(spec: NaiveSpec, fit: Fit, product: Product, step: int) -> Working:
    term, named, (first, second) = product.terms[step], fit.named, product.ranking[:2]
    if term.kind == "prior":
        added = ", with one added to each" if fit.model.prior.added else ""
        text = f"{_PRIORS[spec.priors]}{added}. "
        text += f"s₁ is the score of {named(first)}, and s₂ of {named(second)}."
    else:
        text = (
            f"{_source(fit, term, first)}, so s₁ is multiplied by {term.text(first)}; "
            f"s₂, for {named(second)}, by {term.text(second)}."
        )
    leaders, probabilities = product.leaders(step), product.posteriors[:, step]
    if len(leaders) == 1:
        text += (
            f" So far {named(leaders[0])} leads with {words.percent(probabilities[leaders[0]])}."
        )
    else:
        text += " So far it is a tie." if len(leaders) else " Every class now scores zero."
    return Working(
        "The prior" if term.kind == "prior" else term.name,
        text,
        (f"{_score(product, 0, step)},\\;", _score(product, 1, step)),
    )


def rule(fit: Fit, places: Iterable[int]) -> list[Working]:
    """Return the formulas that a product over the columns at these `places` follows."""
    kinds, options = {fit.dataset.inputs[place].kind for place in places}, fit.model.options
    text = "A class's score is its prior times one factor for each value that is known."
    formulas = [r"P(v \mid x) \propto P(v) \textstyle\prod_i P(a_i \mid v)"]
    if kinds != {"number"}:
        fraction = _SMOOTHED.get(options.smoothing, ("n_{a,v} + 1", "n_v + k"))
        formulas.append(rf"P(a \mid v) = {latex.over(*fraction)}")
        text += " A category or a word has its count in the class over the class's total"
        text += "." if options.smoothing == "none" else ", smoothed among k possible values."
    if "text" in kinds and options.text == "bernoulli":
        text += " Each known word is counted by texts, and has two values: present or absent."
    if "number" in kinds:
        formulas.append(r"p(a \mid v) = \mathcal{N}(a \mid \mu_v, \sigma_v^2)")
        text += " A number has its density under the class's Gaussian."
    return [Working("The rule", text, (*(rf"{f},\quad" for f in formulas[:-1]), formulas[-1]))]


def verdict(fit: Fit, product: Product) -> str:
    named, name, leaders = fit.named, product.case.name, product.leaders()
    if product.undefined:
        return f"every class scores zero for {name}, so the answer is undefined. Try smoothing."
    if len(leaders) > 1:
        return f"{name} is a tie between {words.listed(map(named, leaders))}."
    text = f"{name} is {named(leaders[0])} with probability "
    text += words.number(product.posteriors[leaders[0], -1])
    answer = by_cost(fit, product)
    if answer is not None and answer != leaders[0]:
        text += f", yet {fit.named(answer)} is the cheaper answer"
    if product.case.row is not None and (truth := fit.dataset.label.cell(product.case.row)):
        right = truth == fit.model.classes[leaders[0] if answer is None else answer]
        text += ", which is right" if right else f", but its label is {words.quoted(truth)}"
    return f"{text}."


def last_step(fit: Fit, product: Product) -> Working:
    return Working(
        "The posterior",
        f"The scores are divided by their sum, and {verdict(fit, product)}",
        (
            r"P(v_1 \mid x) = " + latex.over("s_1", _sum([f"s_{i}" for i in (1, 2, 3)], product)),
            *_division(product),
        ),
    )


def in_one_step(fit: Fit, product: Product, basis: str) -> Working:
    return Working(
        f"The prediction for {product.case.name}",
        f"From {basis}, {verdict(fit, product)} The score s₁ is the class's prior times one "
        "factor for each column.",
        (
            f"{_score(product, 0, len(product.terms) - 1)},\\;",
            r"P(v_1 \mid x) " + " ".join(_division(product)),
        ),
    )


def dropped_notices(product: Product) -> list[Notice]:
    groups = [f"{words.listed(names, 4)} ({why})" for why, names in product.dropped.items()]
    return [Notice(f"No factor for {'; '.join(groups)}.", "data")] if groups else []


def _source(fit: Fit, term: Term, index: int) -> str:
    """Say where a class's factor comes from."""
    name, factor = fit.named(index), fit.model.factors[term.place]
    if isinstance(factor, Gaussians):
        sigma = factor.sigmas[index]
        column = fit.dataset.inputs[term.place]
        mean, unit = column.measured(factor.means[index], sigma), " days" if column.dated else ""
        return f"{name} has a Gaussian of mean {mean} and σ {words.number(sigma)}{unit} here"
    if term.tally is None:
        return f"Each word that the text lacks is evidence too, as {name} might have used it"
    options = fit.model.options
    bernoulli = options.text == "bernoulli"
    what = "texts" if bernoulli else "words"
    things, verb = {
        "category": ("rows", "have this value"),
        "word": (what, "use this word" if bernoulli else "are this word"),
        "absent": (what, "lack this word"),
    }[term.kind]
    count, total = int(term.tally.counts[index]), int(term.tally.totals[index])
    smoothed = "" if options.smoothing == "none" else f", before {smoothing_name(options)}"
    return f"{count:,} of the {total:,} {things} of {name} {verb}{smoothed}"


def _score(product: Product, rank: int, step: int) -> str:
    """Typeset the score so far of the class of that rank, as a product of its latest factors."""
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
    """Typeset the winner's score over the sum of all, and as a fraction if that is short."""
    first = product.ranking[0]
    scores = [latex.from_log(product.running[index, -1]) for index in product.ranking[:3]]
    parts = [latex.over(scores[0], _sum(scores, product))]
    exact = [product.exact(index) for index in product.ranking]
    if exact[0] and None not in exact:
        share = exact[0] / sum(filter(None, exact), Fraction())
        if 1 < share.denominator < _LONGEST_FRACTION:
            parts.append(latex.fraction(share))
    return [f"= {part}" for part in (*parts, latex.number(product.posteriors[first, -1]))]
