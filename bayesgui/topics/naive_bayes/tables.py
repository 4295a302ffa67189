"""One prediction's product as the facts and tables of a report."""

from collections.abc import Sequence

import numpy as np

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.decisions import cheapest
from bayesgui.protocol.report import Fact, Listing, tabulated
from bayesgui.topics.naive_bayes.product import Product

_LONGEST_CELL = 2000


def case(fit: Fit, product: Product, places: Sequence[int]) -> Listing:
    """Return the values that the prediction is asked for, in the columns at these `places`."""

    def make() -> Table:
        names = [fit.dataset.inputs[place].name for place in places]
        cells = [words.clipped(product.case.cells[p], _LONGEST_CELL) or "missing" for p in places]
        return tabulated("case", ("column", names), ("value", cells))

    return Listing(product.case.name, make, "problem")


def prediction(fit: Fit, product: Product, step: int = -1) -> list[Fact]:
    """Return the class that leads at this step, and the probability of the one that will win."""
    leaders, first = product.leaders(step), product.ranking[0]
    names = words.listed(fit.model.classes[index] for index in leaders) or "undefined"
    facts = [
        Fact("Prediction", f"a tie between {names}" if len(leaders) > 1 else names),
        Fact(posterior_name(fit, product), float(product.posteriors[first, step])),
    ]
    if (answer := by_cost(fit, product, step)) is not None:
        facts.append(Fact("Cheapest answer", fit.model.classes[answer]))
    return facts


def by_cost(fit: Fit, product: Product, step: int = -1) -> int | None:
    """Return the class of least expected cost at this step, if there are costs and a posterior."""
    costs = fit.model.cost_matrix
    found = -1 if costs is None else int(cheapest(product.posteriors[:, [step]], costs)[0])
    return found if found >= 0 else None


def posterior_name(fit: Fit, product: Product) -> str:
    return f"P({words.clipped(fit.model.classes[product.ranking[0]], 16)})"


def factors(fit: Fit, product: Product, taken: int) -> Listing:
    """Return the first `taken` terms, with a column for each class."""

    def make() -> Table:
        terms, classes = product.terms[:taken], enumerate(fit.model.classes)
        columns = [(name, [term.text(index) for term in terms]) for index, name in classes]
        return tabulated("factors", ("factor", [term.name for term in terms]), *columns)

    return Listing("factors", make)


def posterior(fit: Fit, product: Product, step: int = -1) -> Listing:
    """Return each class's prior, score and posterior at this step."""

    def make() -> Table:
        return tabulated(
            "posterior",
            ("class", fit.model.classes),
            ("prior", fit.model.priors),
            ("score", list(map(words.from_log, product.running[:, step]))),
            ("posterior", product.posteriors[:, step]),
        )

    return Listing("posterior", make, formats=dict.fromkeys(("prior", "posterior"), words.number))


def one_step(fit: Fit, product: Product, step: int) -> Listing:
    """Return how one term multiplies the score of every class."""
    term = product.terms[step]

    def make() -> Table:
        classes, tally = fit.model.classes, term.tally
        counted = term.kind != "prior" or fit.model.options.priors == "data"
        counts = [("count", tally.counts), ("out of", tally.totals)] if tally and counted else []
        if tally and counted and (tally.smoothing.each or tally.smoothing.shared):
            counts.append(("k", np.full(len(classes), tally.values)))
        return tabulated(
            "step",
            ("class", classes),
            *counts,
            ("factor", list(map(term.text, range(len(classes))))),
            ("score", list(map(words.from_log, product.running[:, step]))),
            ("posterior so far", product.posteriors[:, step]),
        )

    return Listing("every class", make, "step", formats={"posterior so far": words.number})
