"""The givens, answers and tables that every mode with a fit reports."""

from functools import partial

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import dates, edits
from bayesgui.data.table import Table, numbers
from bayesgui.maths.cross_entropy import losses
from bayesgui.protocol.report import Fact, Listing, tabulated
from bayesgui.topics.cross_entropy import working
from bayesgui.topics.cross_entropy.fit import FitResult

_DIGITS = 7  # enough to predict from by hand


def givens(result: FitResult) -> list[Fact]:
    """Return the prior, and the value of each category that its others are compared with."""
    options, prior = result.spec.options, "none"
    if options.prior_sigma is not None:
        per = "unit" if options.per_unit else "standard deviation"
        prior = f"Gaussian on each slope, with sigma {words.exact(options.prior_sigma)} per {per}"
    references = [
        f"{field.name} = {field.levels[min({*range(len(field.levels))} - {*field.unseen})]}"
        for field in result.fit.model.schema.inputs
        if field.levels
    ]
    facts = [Fact("Reference values", words.listed(references, 30))] if references else []
    dated = [field.name for field in result.fit.model.schema.inputs if field.dated]
    facts += [Fact(f"Unit of {name}", f"{dates.ORIGIN}; its slope is per day") for name in dated]
    return [*facts, Fact("Prior", prior)]


def answers(result: FitResult) -> list[Fact]:
    """Return the kind of fit and its loss, or the limit of the loss if there is no finite fit."""
    spec, fit = result.spec, result.fit
    limit = "towards " if fit.separation else ""
    return [
        Fact("Fit", "no finite ML fit" if fit.separation else spec.options.method),
        Fact("Cross entropy", fit.loss * spec.per_nat, limit + working.amount(spec, fit.loss)),
        Fact("Log-likelihood", -fit.loss, f"{limit}{words.number(0 - fit.loss, _DIGITS)} nats"),
    ]


def tables(result: FitResult) -> list[Listing]:
    """Return the predictions and the coefficients, or just the terms if there is no finite fit."""
    fit, names = result.fit, ["constant", *(term.name for term in result.fit.model.terms)]

    def coefficients() -> Table:
        values = ["no finite fit"] * len(names) if fit.separation else working.tidied(fit)
        title = f"{result.dataset.table.name} coefficients"
        return tabulated(title, ("term", names), ("coefficient", values))

    if fit.separation:
        return [Listing("coefficients", coefficients, None)]
    formats = {"coefficient": partial(words.number, digits=_DIGITS)}
    return [
        Listing("predictions", partial(_predictions, result), None, exported=True),
        Listing("coefficients", coefficients, exported=True, formats=formats, whole=True),
    ]


def row_costs(result: FitResult, name: str, weights: Floats, squared: bool = False) -> Listing:
    """Return each row's log-odds, probability and cost under these (1 + terms,) weights."""
    spec, design = result.spec, result.fit.design

    def make() -> Table:
        margins = weights @ design.matrix
        return tabulated(
            "costs",
            ("row", result.dataset.rows + 1),
            ("d", result.labels.codes),
            ("log-odds", (margins * design.signs).round(12)),
            ("h", losses.sigmoid(margins * design.signs)),
            (f"cost in {spec.unit}", losses.log_loss(margins) * spec.per_nat),
            *([("squared error", losses.squared_error(margins))] if squared else []),
        )

    return Listing(f"each row's cost ({name})", make, "step")


def _predictions(result: FitResult) -> Table:
    """Return the table with each fitted row's probability, likelier class and cost."""
    model, design, table = result.fitted(), result.fit.design, result.dataset.table
    margins, (log_odds, costs) = model.weights @ design.matrix, np.full((2, table.rows), np.nan)
    log_odds[result.dataset.rows] = margins * design.signs
    costs[result.dataset.rows] = losses.log_loss(margins) * result.spec.per_nat
    predicted, _, positive, *ties = model.probabilities(log_odds).columns(model.schema.label)
    columns = [positive, predicted, numbers(f"cost in {result.spec.unit}", costs), *ties]
    return edits.beside(table, f"{table.name} predictions", columns)
