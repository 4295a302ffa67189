"""One prediction, a factor at a time."""

import re
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Floats
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.naive_bayes.bags import word_pattern
from bayesgui.notices import Notice
from bayesgui.protocol.report import Report
from bayesgui.protocol.topic import Timeline
from bayesgui.topics.naive_bayes import counts, tables, working
from bayesgui.topics.naive_bayes.case import case_of
from bayesgui.topics.naive_bayes.fitting import fit_of, parameters
from bayesgui.topics.naive_bayes.product import Product, Term, product
from bayesgui.topics.naive_bayes.result import NaiveResult, exports
from bayesgui.topics.naive_bayes.spec import NaiveSpec

_MOST_BARS = 9
_LONGEST_LABEL = 19
_LONGEST_MESSAGE = 3000


@dataclass(frozen=True, eq=False)
class Waterfall:
    """Bars that add up the log-odds of the prediction against its rival. ∞ runs to the edge."""

    names: list[str]
    weights: Floats
    edges: Floats  # bar i runs from edge i to edge i + 1
    total: float
    slots: int  # how many bars there will be
    span: tuple[float, float]


@dataclass(frozen=True, eq=False, kw_only=True)
class Explanation(NaiveResult):
    product: Product
    taken: int  # how many terms have been multiplied in
    finished: bool
    waterfall: Waterfall
    lines: list[counts.Line]
    message: int | None  # the place of the first column of text
    # Its text in pieces, each with a strength from -1, for the rival, to 1.
    tints: list[tuple[str, float]]

    def describe(self) -> Report:
        fit, found, step = self.fit, self.product, self.taken - 1
        places = range(len(self.dataset.inputs))
        return Report(
            "What decides this prediction?",
            self.settings(),
            tables.prediction(fit, found, step),
            [
                tables.case(fit, found, places),
                *([] if self.finished else [tables.one_step(fit, found, step)]),
                tables.posterior(fit, found, step),
                tables.factors(fit, found, self.taken),
                counts.listing(fit, found, places),
                *exports(fit),
            ],
            lambda: working.rule(fit, places),
        )


def explain(spec: NaiveSpec, table: Table) -> Explanation:
    fit = fit_of(spec, table)
    found, lines = _product_and_lines(fit, replace(spec, step=0))
    last = len(found.terms)
    step = min(spec.step, last)
    taken, finished = min(step + 1, last), step == last
    first, second = found.ranking[:2]
    with np.errstate(invalid="ignore"):
        weights = np.array([term.logs[first] - term.logs[second] for term in found.terms])
    message = next((i for i, c in enumerate(fit.dataset.inputs) if c.kind == "text"), None)
    caption = "The posterior" if finished else f"Factor {step} of {last - 1}"
    shown = (
        working.last_step(fit, found) if finished else working.factor_step(spec, fit, found, step)
    )
    return Explanation(
        spec=spec,
        working=shown,
        notices=(
            *working.dropped_notices(found),
            *([] if finished else _parameter_notices(fit)),
            *fit.notices,
        ),
        timeline=Timeline(
            step,
            last,
            finished,
            caption if step else "The prior",
            "Multiply" if step < last - 1 else "Divide",
        ),
        dataset=fit.dataset,
        model=fit.model,
        fit=fit,
        product=found,
        taken=taken,
        finished=finished,
        waterfall=_waterfall([_label(fit, term) for term in found.terms], weights, taken),
        lines=lines,
        message=message,
        tints=[] if message is None else _tints(found, message, weights, taken),
    )


@remembered()
def _product_and_lines(fit: Fit, spec: NaiveSpec) -> tuple[Product, list[counts.Line]]:
    found = product(fit, case_of(spec, fit), range(len(fit.dataset.inputs)))
    return found, counts.lines_for(fit, found)


def _parameter_notices(fit: Fit) -> list[Notice]:
    """Say how many parameters the assumption of independence saves, if it saves any."""
    naive, joint = parameters(fit.model) or (0, 0)
    if joint <= naive:
        return []
    needed = f"{joint:,}" if joint < 10**12 else "over a trillion"
    text = f"The model has {naive:,} parameters; a full joint table would need {needed}."
    return [Notice(text, "teaching")]


def _label(fit: Fit, term: Term) -> str:
    """Name a bar, by its column alone where there is no room for its value too."""
    long = term.kind in ("number", "category") and len(term.name) > _LONGEST_LABEL
    return fit.dataset.inputs[term.place].name if long else term.name


def _waterfall(names: list[str], weights: Floats, taken: int) -> Waterfall:
    """Stack the first `taken` of the (terms,) weights, on an axis that has room for them all."""
    with np.errstate(invalid="ignore"):
        labels, heights = _strongest(names[:taken], weights[:taken])
        totals = np.append(0, heights.cumsum())
        reached = np.append(totals, _strongest(names, weights)[1].cumsum())
    finite = reached[np.isfinite(reached)]
    room = max(float(np.ptp(finite)), 1.0)
    low = float(finite.min()) - (room if -np.inf in reached else 0)
    high = float(finite.max()) + (room if np.inf in reached else 0)
    edges = np.nan_to_num(totals, posinf=high, neginf=low)
    return Waterfall(labels, heights, edges, totals[-1], min(len(names), _MOST_BARS), (low, high))


def _strongest(names: list[str], weights: Floats) -> tuple[list[str], Floats]:
    """Return the prior and the weightiest terms in order, then the rest as one."""
    if len(names) <= _MOST_BARS:
        return names, weights
    order = 1 + np.argsort(-np.abs(weights[1:]), kind="stable")
    kept, rest = [0, *sorted(order[: _MOST_BARS - 2])], order[_MOST_BARS - 2 :]
    labels = [*(names[i] for i in kept), words.counted(len(rest), "other")]
    return labels, np.append(weights[kept], weights[rest].sum())


def _tints(found: Product, place: int, weights: Floats, taken: int) -> list[tuple[str, float]]:
    """Cut a text into words and gaps, each with its weight so far on a scale of -1 to 1."""
    text = words.clipped(found.case.cells[place], _LONGEST_MESSAGE)
    bags = found.case.features[place].bags
    assert bags is not None
    each = {
        term.code: (weight / term.power, step < taken)
        for step, (term, weight) in enumerate(zip(found.terms, weights, strict=True))
        if term.kind == "word" and term.place == place and not np.isnan(weight)
    }
    scale = max([1.0, *(abs(weight) for weight, _ in each.values() if np.isfinite(weight))])
    pieces, end = [], 0
    for match in re.finditer(word_pattern(text), text):
        weight, shown = each.get(bags.vocabulary.get(match[0].lower(), -1), (0.0, False))
        strength = min(max(weight / scale, -1), 1) if shown else 0.0
        pieces += [(text[end : match.start()], 0.0), (match[0], strength)]
        end = match.end()
    return [*pieces, (text[end:], 0.0)]
