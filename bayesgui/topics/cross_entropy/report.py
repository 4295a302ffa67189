"""The givens, answers and tables that every mode with a fit reports."""

from collections.abc import Callable
from functools import partial
from itertools import compress

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.data import edits
from bayesgui.data.table import Table, numbers
from bayesgui.evaluation import costs
from bayesgui.learners.logistic import LogOddsModel, Options
from bayesgui.learners.model import Probabilities
from bayesgui.maths.cross_entropy import losses
from bayesgui.protocol import coefficients
from bayesgui.protocol.report import Fact, Listing, tabulated
from bayesgui.topics.cross_entropy import working
from bayesgui.topics.cross_entropy.fit import FitResult, LogOddsResult
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

_OF_COEFFICIENTS = "What does each input do to the odds?"
_DIGITS = 7


def question(spec: CrossEntropySpec, usual: str) -> str:
    return _OF_COEFFICIENTS if spec.shows_coefficients else usual


def prior(options: Options) -> Fact:
    if options.prior_sigma is None:
        return Fact("Prior", "none")
    sigma = words.exact(options.prior_sigma)
    per = "unit" if options.per_unit else "standard deviation"
    return Fact("Prior", f"Gaussian on each slope, with sigma {sigma} per {per}")


def givens(result: LogOddsResult) -> list[Fact]:
    """Return what the coefficients are measured against, the prior, and any costs."""
    model = result.fit.model
    against = Fact("Reference class", model.classes[0])
    if not model.estimates.classes:
        against = Fact("Positive", model.classes[1])
    return [
        *([against] if result.dataset.needs.label == "classes" else []),  # or it has been said
        *coefficients.givens(model.schema, model.options.reference),
        prior(model.options),
        *costs.givens(result.spec.class_costs, model.classes),
    ]


def answers(result: LogOddsResult) -> list[Fact]:
    """Return the kind of fit and its loss, or the limit of the loss if there is no finite fit."""
    spec, fit = result.spec, result.fit
    limit, lost = "towards " if fit.separation else "", _not_finite(fit.model)
    return [
        Fact("Fit", "no finite ML fit" if fit.separation else spec.options.method),
        *([Fact("Not finite", lost)] if fit.separation == "partial" else []),
        Fact("Cross entropy", fit.loss * spec.per_nat, limit + working.amount(spec, fit.loss)),
        Fact("Log-likelihood", -fit.loss, f"{limit}{words.number(0 - fit.loss, _DIGITS)} nats"),
    ]


def _not_finite(model: LogOddsModel) -> str:
    """Name the terms that diverge and, if only some classes' do, those classes."""
    terms = words.listed(model.diverging, 30)
    lost = [np.isnan(row).any() for row in np.atleast_2d(model.coefficients)]
    if all(lost) or not any(lost):
        return terms
    return f"{terms}, for {words.listed(map(words.quoted, compress(model.classes[1:], lost)))}"


def rows_right(correct: int, rows: int) -> Fact:
    return Fact("Rows predicted right", correct, f"{correct:,} of {rows:,}")


def tables(result: LogOddsResult, predicted: Callable[[], Table]) -> list[Listing]:
    """Return the predictions and the coefficients, or just the terms if none of them is finite."""
    listing = coefficients.listing(result.fit.model.estimates, result.dataset.table.name, odds=True)
    if result.model is None:
        return [Listing(listing.name, listing.make, None)]
    return [Listing("predictions", predicted, None, exported=True), listing]


def binary_tables(result: FitResult) -> list[Listing]:
    return tables(result, partial(_binary_predictions, result))


def predictions(result: LogOddsResult, found: Probabilities, nats: Floats) -> Table:
    """Return the table with each fitted row's probabilities, answer and (rows,) cost.

    Of two classes, only the positive one's probability is given.
    """
    table, spec, count = result.dataset.table, result.spec, len(found.classes)
    spread = np.full((count + 1, table.rows), np.nan)
    spread[:, result.dataset.rows] = np.vstack([found.probabilities, nats * spec.per_nat])
    whole = Probabilities(found.classes, spread[:-1]).decided(spec.class_costs)
    answer, *rest = whole.columns(result.fit.model.schema.label)
    chances, cost = rest[int(count == 2) : count], numbers(f"cost in {spec.unit}", spread[-1])
    return edits.beside(table, f"{table.name} predictions", [*chances, answer, cost, *rest[count:]])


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


def _binary_predictions(result: FitResult) -> Table:
    model, design = result.fit.model, result.fit.design
    margins = model.weights @ design.matrix
    return predictions(
        result, model.probabilities(margins * design.signs), losses.log_loss(margins)
    )
