"""Each EM step in words and as a formula."""

import numpy as np

from bayesgui import words
from bayesgui.data import dates
from bayesgui.datasets.dataset import Dataset
from bayesgui.learners.mixture import measured
from bayesgui.maths.decisions import TIE
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.profiles import IMPOSSIBLE
from bayesgui.maths.em.rows import expected, log_joints
from bayesgui.maths.em.run import Trace
from bayesgui.maths.naive_bayes.classifier import softmax
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.em import components, product
from bayesgui.topics.em.method import evidence, joint, noise_joint
from bayesgui.topics.em.outcomes import Names


def before_e_step(run: Trace[Mixture], by_hand: bool) -> Working:
    """Explain parameters that no M step made: the start, or a move by hand."""
    mixture = run.mixture
    unit = "row" if mixture.profiles else "point"
    title, text = "The start", f"We do not know which group each {unit} came from."
    if mixture.names:
        text = "This is naive Bayes, learnt from the labelled rows alone."
        unit = "other row"
    if by_hand:
        title, text = "Moved by hand", "A centre was placed by hand, in place of an M step."
    density, among = evidence(mixture, "j", r"\sum"), "classes" if mixture.names else "components"
    if mixture.family.noise:
        density, among = f"[{density}]", "components and the noise, uniform over a volume V"
    score = f"= {latex.fixed(run.log_likelihood, 2)}"
    return Working(
        title,
        f"{text} The E step will share each {unit} out among the {among}.",
        (r"\log L" if mixture.names else rf"\log L = \sum_i \log {density}", score),
    )


def e_step(run: Trace[Mixture], dataset: Dataset, names: Names, place: int | None) -> Working:
    """Explain an E step by the row at `place`; by default, the first that has no label."""
    mixture, data = run.mixture, names.data
    unit = "row" if mixture.profiles else "point"
    text = f"Each {unit} is shared out among the components, which have not moved."
    hint = f"Click a {unit} to see its numbers." if place is None else ""
    known = data.outcomes.labels if data.outcomes else None
    if known is not None:
        text = "A row with a label keeps it, and each other row is shared out by naive Bayes."
        place = int(known.argmin()) if place is None else place
    place = place or 0
    logs, row = log_joints(data, mixture, place), f"Row {dataset.rows[place] + 1:,}"
    responsibilities, order = softmax(logs), np.argsort(-logs, kind="stable")
    best, labels = int(order[0]), components.labels(mixture)
    number, owner = components.numbers(mixture)[best], components.names(mixture)[best]
    if known is not None and known[place] >= 0:
        verdict = f"{row} is labelled, and stays in {owner}."
        return Working("E step", f"{text} {verdict}", (f"r_{{i,{number}}} = 1",), hint)
    terms = [latex.from_log(log) if log > IMPOSSIBLE else "0" for log in logs[order[:4]]]
    top, answer = terms[0], latex.number(responsibilities[best])
    if names.columns and number:
        row += product.cells(names, place)
        top = product.factors(data, mixture, place, best, logs[best])
        if exact := product.exact(data, mixture, place, best):
            answer = f"{latex.fraction(exact)} = {answer}" if exact.denominator > 1 else answer
    owner = owner if number else "the noise, uniform over a volume V"
    verdict = f"{row} belongs {words.percent(responsibilities[best])} to {owner}."
    tied = np.flatnonzero(responsibilities > responsibilities[best] - TIE)
    if len(tied) > 1:
        kind = "classes" if mixture.names else "components"
        verdict = f"{row} is a tie between {kind} {words.listed(labels[i] for i in tied)}."
    guess = "".join(f" Its missing {text}." for text in guesses(dataset, data, mixture, place, 1))
    ours = joint(mixture, f"{{{number}}}") if number else noise_joint(mixture)
    return Working(
        "E step",
        f"{text} {verdict}{guess}",
        (
            f"r_{{i,{number}}} = {latex.over(ours, evidence(mixture, 'j'))}",
            f"= {latex.over(top, latex.series(terms, most=2))}",
            f"= {answer}",
        ),
        hint,
    )


def guesses(
    dataset: Dataset, data: Observations, mixture: Mixture | None, place: int, most: int = 3
) -> list[str]:
    """Say what is expected of a row's first few missing cells."""
    row = data.take(slice(place, place + 1))
    if row.gaps is None or mixture is None:
        return []
    inputs = measured(dataset.inputs)
    offsets, sigmas = (part[:, 0] for part in expected(row, mixture))
    return [
        f"{words.quoted(inputs[i].name)} is expected at "
        f"{components.with_sigma(inputs[i], offsets[i] + row.centre[i], sigmas[i], 2)}"
        for i in np.flatnonzero(row.gaps)[:most]
    ]


def m_step(run: Trace[Mixture], dataset: Dataset, data: Observations, column: int) -> Working:
    """Explain an M step by the component that moved most along `column`."""
    assert run.previous is not None
    mixture, rows, inputs = run.mixture, len(dataset.rows), measured(dataset.inputs)
    locks, means = mixture.family.locks, mixture.means[:, column]
    mover = int(np.abs(means - run.previous.means[:, column]).argmax())
    count, index = mixture.weights[mover] * rows, mover + 1
    if locks.weights:
        count = expect(data, run.previous).counts[mover]
    sigma, name = mixture.shapes.sigmas()[mover, column], words.quoted(inputs[column].name)
    written = inputs[column].measured(means[mover], sigma)
    if inputs[column].dated:
        written += f", which the formula counts in {dates.ORIGIN}"
    mean, total = words.measured(means[mover], sigma), rf"\textstyle\sum_i r_{{i,{index}}}"
    text = "Each component is refitted to the responsibilities, which have not changed. "
    if locked := components.locked(mixture):
        text = f"The {locked} are locked; the rest is refitted to the responsibilities. "
    owner = words.capitalised(components.names(mixture)[mover])
    text += f"{owner} holds {words.number(count)} of the {rows:,} rows"
    if locks.means or not count:
        return Working(
            "M step",
            f"{text}, and its standard deviation of {name} is {words.number(sigma)}.",
            (f"N_{{{index}}} = {total}", f"= {latex.number(count)}"),
        )
    value = "x_i" if data.gaps is None else rf"\mathrm{{E}}_{{{index}}}[x_i]"
    top = rf"{total}\,{value}"
    return Working(
        "M step",
        f"{text}, and its mean of {name} is now {written}.",
        (
            rf"\mu_{{{index}}} = {latex.over(top, total)}",
            f"= {latex.over(latex.number(means[mover] * count), latex.number(count))}",
            f"= {latex.typeset(mean)}",
        ),
    )
