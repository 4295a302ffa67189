"""The sentences and formulas that several modes share. Losses come here in nats."""

import math

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.learners.logistic import Fit
from bayesgui.maths.cross_entropy import losses
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.cross_entropy.labels import BinaryLabels
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

_MOST_WEIGHTS = 6  # in a formula


def amount(spec: CrossEntropySpec, nats: float) -> str:
    return f"{words.number(nats * spec.per_nat)} {spec.unit}"


def equals(spec: CrossEntropySpec, nats: float) -> str:
    return rf"= {latex.number(nats * spec.per_nat)}\;\text{{{spec.unit}}}"


def about_point(spec: CrossEntropySpec, label: str, nats: float) -> str:
    """Give the probability and the cost of one row's true label, for hovering."""
    chance = words.number(math.exp(-nats))
    return f"P({words.clipped(label)}) = {chance}, costing {amount(spec, nats)}"


def no_minimum(spec: CrossEntropySpec, limit: float) -> str:
    cost = amount(spec, limit)
    return f"As the weights grow without end, the loss falls towards {cost} and never gets there."


def vector(values: Floats) -> str:
    shown = [latex.number(value) for value in values[:_MOST_WEIGHTS]]
    return "({})".format(r",\,".join([*shown, r"\ldots"] if len(values) > len(shown) else shown))


def total(spec: CrossEntropySpec, title: str, text: str, loss: float, hint: str = "") -> Working:
    """Return a working whose formula is the cross entropy of all the rows."""
    terms = rf"d_i {spec.log} h(x_i) + (1 - d_i) {spec.log} (1 - h(x_i))"
    formula = rf"L = {{-}}\textstyle\sum_i [{terms}]", equals(spec, loss)
    return Working(title, text, formula, hint)


def of_row(
    spec: CrossEntropySpec, labels: BinaryLabels, place: int, margin: Floats, squared: bool = False
) -> Working:
    """Return the working of one row's cost, from its (1,) margin."""
    code, cost = int(labels.is_positive[place]), float(losses.log_loss(margin)[0])
    error = f" Its squared error is {words.number(float(losses.squared_error(margin)[0]))}."
    chance, row = "h(x_i)" if code else "(1 - h(x_i))", int(labels.dataset.rows[place])
    return of_cost(spec, row, labels.names[code], chance, cost, error if squared else "")


def of_cost(
    spec: CrossEntropySpec, row: int, label: str, chance: str, cost: float, more: str = ""
) -> Working:
    """Return the working of a table row's cost. `chance` is its label's probability, in LaTeX."""
    return Working(
        f"The cost of row {row + 1:,}",
        f"Its label is {words.quoted(label)}, to which the model gives a probability of "
        f"{words.number(math.exp(-cost))}. The less probable the true label, the more it costs to "
        f"send.{more}",
        (rf"-{spec.log} {chance}", rf"= -{spec.log} ({latex.from_log(-cost)})", equals(spec, cost)),
    )


def of_model(fit: Fit) -> Working:
    """Return the working that says what d, x and h are."""
    terms = words.listed((words.quoted(term.name) for term in fit.model.terms), 30)
    text = (
        f"Let d be 1 for {words.quoted(fit.model.classes[1])} and 0 otherwise, and let x hold "
        f"{terms}. The model gives d = 1 the probability h(x). A label costs minus the logarithm "
        "of the probability that it is given, and the cross entropy L is the sum of the costs."
    )
    if any(term.code is not None for term in fit.model.terms):
        text += " A term that names a category's value is 1 in rows with that value, and else 0."
    return Working("The model", text, (r"h(x) = \frac{1}{1 + e^{-(w_0 + w \cdot x)}}",))


def of_fit(fit: Fit) -> Working:
    """Return the working of the best weights: the equations that they solve, and their values."""
    options, residual = fit.model.options, r"\textstyle\sum_i (d_i - h(x_i))"
    if fit.separation:
        text = (
            "Some boundary has no row on its wrong side. Making h steeper across it lowers the "
            "cost of every row that is off it, and changes no other, so L has no minimum."
        )
        return Working("Why there is no ML fit", text)
    text, penalty = "The ML weights minimise L, so its gradient is 0 there.", "0"
    if options.prior_sigma is not None:
        scale = "σ" if options.per_unit else "σ / s, where s is that of its input"
        text = (
            f"Each slope has a Gaussian prior of mean 0 and standard deviation {scale}. The MAP "
            "weights minimise L, in nats, minus the log of the prior, so that sum's gradient is 0."
        )
        penalty = latex.over("w_j" if options.per_unit else "s_j^2 w_j", r"\sigma^2")
    return Working(
        f"The {options.method} weights",
        f"{text} Newton's method solves these equations.",
        (
            rf"{residual} = 0,\quad {residual}\,x_{{ij}} = {penalty}",
            rf"\quad\Rightarrow\quad (w_0, w) = {vector(fit.model.coefficients)}",
        ),
    )
