"""The sentences and formulas that several modes share."""

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.maths.cross_entropy import costs
from bayesgui.notices import Notice
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.cross_entropy.fit import Model
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec

SIGN = Notice("The handout minimises this sum without its minus sign; that has no minimum.")


def amount(spec: CrossEntropySpec, nats: float) -> str:
    return f"{words.number(nats * spec.per_nat)} {spec.unit}"


def equals(spec: CrossEntropySpec, nats: float) -> str:
    return rf"= {latex.number(nats * spec.per_nat)}\;\text{{{spec.unit}}}"


def total(spec: CrossEntropySpec, title: str, text: str, loss: float) -> Working:
    terms = rf"d_i {spec.log} h(x_i) + (1 - d_i) {spec.log} (1 - h(x_i))"
    return Working(title, text, (rf"L = {{-}}\textstyle\sum_i [{terms}]", equals(spec, loss)))


def of_row(spec: CrossEntropySpec, model: Model, weights: Floats, place: int) -> Working:
    seen, margin = model.labelled, weights @ model.data.matrix[:, [place]]
    one, cost = int(seen.ones[place]), float(costs.cost(margin)[0])
    chance = float(costs.sigmoid(margin)[0])
    text = (
        f"Its label is {words.quoted(seen.names[one])}, to which the model gives a probability of "
        f"{words.number(chance)}. The less probable the true label, the more it costs to send."
    )
    if spec.squared and spec.mode == "curve":
        text += f" Its squared error is {words.number(float(costs.squared_error(margin)[0]))}."
    return Working(
        f"The cost of row {seen.rows[place] + 1:,}",
        text,
        (
            rf"-{spec.log} {'h(x_i)' if one else '(1 - h(x_i))'}",
            rf"= -{spec.log} ({latex.from_log(-cost)})",
            equals(spec, cost),
        ),
    )


def fit_name(spec: CrossEntropySpec) -> str:
    return "MAP" if spec.prior and spec.mode != "descent" else "ML"


def notices(spec: CrossEntropySpec, model: Model) -> tuple[Notice, ...]:
    found, fit = [], model.fit
    if fit.separation:
        how = "are separable" if fit.separation == "complete" else "are partly separable"
        way_out = "" if spec.mode == "descent" else " The MAP fit is finite: use that instead."
        text = f"The classes {how}, so there is no finite ML fit: steeper is always better."
        found.append(Notice(text + way_out, warning=True))
    elif not fit.converged:
        text = "The fit did not settle: some inputs are nearly the same. Leave one out, or use MAP."
        found.append(Notice(text, warning=True))
    return (*found, *model.labelled.notices)
