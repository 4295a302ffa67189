"""Each EM step in words and as a formula."""

import numpy as np

from bayesgui import words
from bayesgui.data import dates
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import expected, log_joints
from bayesgui.maths.em.run import Trace
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.em import components
from bayesgui.topics.em.method import JOINT, NOISE_JOINT, evidence


def before_e_step(run: Trace[Mixture], by_hand: bool) -> Working:
    title, text = "The start", "We do not know which group each point came from."
    if by_hand:
        title, text = "Moved by hand", "A centre was placed by hand, in place of an M step."
    family = run.mixture.family
    density, among = evidence(family, "j", r"\sum"), "the components"
    if family.noise:
        density, among = f"[{density}]", "the components and the noise, uniform over a volume V"
    return Working(
        title,
        f"{text} The E step will share each point out among {among}.",
        (
            rf"\log L = \sum_i \log {density}",
            f"= {latex.typeset(words.fixed(run.log_likelihood, 2))}",
        ),
    )


def e_step(run: Trace[Mixture], dataset: Dataset, data: Observations, place: int | None) -> Working:
    mixture, text = (
        run.mixture,
        "Each point is shared out among the components, which have not moved.",
    )
    place, hint = place or 0, "Click a point to see its numbers." if place is None else ""
    logs = log_joints(data, mixture, place)
    responsibilities = np.exp(logs - logs.max())
    responsibilities /= responsibilities.sum()
    order = np.argsort(-logs, kind="stable")
    best, row = int(order[0]), f"Row {dataset.rows[place] + 1:,}"
    number, labels = components.numbers(mixture)[best], components.labels(mixture)
    owner = f"component {number}" if number else "the noise, uniform over a volume V"
    verdict = f"{row} belongs {words.percent(responsibilities[best])} to {owner}."
    tied = np.flatnonzero(responsibilities > responsibilities[best] - 1e-12)
    if len(tied) > 1:
        verdict = f"{row} is a tie between components {words.listed(labels[i] for i in tied)}."
    guess = "".join(f" Its missing {text}." for text in guesses(dataset, data, mixture, place, 1))
    terms = [latex.from_log(log) for log in logs[order[:4]]]
    joint = JOINT.format(f"{{{number}}}") if number else NOISE_JOINT
    return Working(
        "E step",
        f"{text} {verdict}{guess}",
        (
            f"r_{{i,{number}}} = {latex.over(joint, evidence(mixture.family, 'j'))}",
            f"= {latex.over(terms[0], latex.series(terms, most=2))}",
            f"= {latex.number(responsibilities[best])}",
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
    offsets, sigmas = (part[:, 0] for part in expected(row, mixture))
    return [
        f"{words.quoted(dataset.inputs[i].name)} is expected at "
        f"{components.with_sigma(dataset.inputs[i], offsets[i] + row.centre[i], sigmas[i], 2)}"
        for i in np.flatnonzero(row.gaps)[:most]
    ]


def m_step(run: Trace[Mixture], dataset: Dataset, data: Observations, column: int) -> Working:
    """Explain an M step by the component that moved most along `column`."""
    assert run.previous is not None
    mixture, rows = run.mixture, len(dataset.rows)
    locks, means = mixture.family.locks, mixture.means[:, column]
    mover = int(np.abs(means - run.previous.means[:, column]).argmax())
    count, index = mixture.weights[mover] * rows, mover + 1
    if locks.weights:
        count = expect(data, run.previous).counts[mover]
    sigma, name = mixture.shapes.sigmas()[mover, column], words.quoted(dataset.inputs[column].name)
    written = dataset.inputs[column].measured(means[mover], sigma)
    if dataset.inputs[column].dated:
        written += f", which the formula counts in {dates.ORIGIN}"
    mean, total = words.measured(means[mover], sigma), rf"\textstyle\sum_i r_{{i,{index}}}"
    text = "Each component is refitted to the responsibilities, which have not changed. "
    if locked := [part for part, held in vars(locks).items() if held]:
        text = (
            f"The {words.listed(locked)} are locked; the rest is refitted to the responsibilities. "
        )
    text += f"Component {index} holds {words.number(count)} of the {rows:,} rows"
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
