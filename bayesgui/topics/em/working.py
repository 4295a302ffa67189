"""Each EM step in words and as a formula."""

import numpy as np

from bayesgui import words
from bayesgui.datasets.dataset import Dataset
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.families import Family, Locks
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.rows import expected, log_joints
from bayesgui.maths.em.run import Trace
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working

_JOINT = r"\pi_{0}\,\mathcal{{N}}(x_i \mid \mu_{0}, \Sigma_{0})"
_EVIDENCE = r"\textstyle\sum_j " + _JOINT.format("j")


def method(family: Family, holed: bool) -> list[Working]:
    """Return the formulas that every iteration uses, and that of the BIC."""
    locks, deviation = family.locks, r"(x_i - \mu_j)"
    scatter = rf"r_{{ij}}\,{deviation}{deviation}^T"
    covariance = {
        "full": rf"\Sigma_j = \frac{{1}}{{N_j}} \sum_i {scatter}",
        "tied": rf"\Sigma = \frac{{1}}{{n}} \sum_j \sum_i {scatter}",
        "diag": rf"\Sigma_j = \frac{{1}}{{N_j}}\,\mathrm{{diag}} \sum_i {scatter}",
        "spherical": r"\Sigma_j = \frac{I}{d\,N_j} \sum_i r_{ij}\,\|x_i - \mu_j\|^2",
    }[family.name]
    updates = (
        (r"\pi_j = \frac{N_j}{n}", locks.weights),
        (r"\mu_j = \frac{1}{N_j} \sum_i r_{ij}\,x_i", locks.means),
        (covariance, locks.covariances),
    )
    what = "the components" if locks == Locks() else "what is not locked"
    refitted = f"The M step refits {what} to the rows, weighted by those responsibilities."
    if holed:
        refitted += (
            " Under each component a missing cell takes its conditional mean, and adds its "
            "conditional covariance to the sum for Σ."
        )
    evidence = r"\textstyle\sum_c " + _JOINT.format("c")
    return [
        Working(
            "Every E step",
            "The E step finds the responsibility of component j for row i, by Bayes' rule.",
            (f"r_{{ij}} = {latex.over(_JOINT.format('j'), evidence)}",),
        ),
        Working(
            "Every M step",
            refitted,
            (r"N_j = \sum_i r_{ij}", *(rf"\qquad {each}" for each, held in updates if not held)),
        ),
        Working(
            "The BIC",
            "With m free parameters and n rows, the model of lower BIC is the better.",
            (r"\mathrm{BIC} = -2 \log L + m \ln n",),
        ),
    ]


def before_e_step(run: Trace[Mixture], by_hand: bool) -> Working:
    title, text = "The start", "We do not know which group each point came from."
    if by_hand:
        title, text = "Moved by hand", "A centre was placed by hand, in place of an M step."
    return Working(
        title,
        f"{text} The E step will share each point out among the components.",
        (
            rf"\log L = \sum_i \log \sum_j {_JOINT.format('j')}",
            f"= {latex.typeset(words.fixed(run.log_likelihood, 2))}",
        ),
    )


def e_step(run: Trace[Mixture], dataset: Dataset, data: Observations, place: int | None) -> Working:
    text = "Each point is shared out among the components, which have not moved."
    place, hint = place or 0, "Click a point to see its numbers." if place is None else ""
    logs = log_joints(data, run.mixture, place)
    responsibilities = np.exp(logs - logs.max())
    responsibilities /= responsibilities.sum()
    order = np.argsort(-logs, kind="stable")
    best, row = int(order[0]), f"Row {dataset.rows[place] + 1:,}"
    tied = np.flatnonzero(responsibilities > responsibilities[best] - 1e-12) + 1
    verdict = f"{row} belongs {words.percent(responsibilities[best])} to component {best + 1}."
    if len(tied) > 1:
        verdict = f"{row} is a tie between components {words.listed(tied)}."
    guess = "".join(
        f" Its missing {text}." for text in guesses(dataset, data, run.mixture, place, 1)
    )
    terms = [latex.from_log(log) for log in logs[order[:4]]]
    index = f"{{{best + 1}}}"
    return Working(
        "E step",
        f"{text} {verdict}{guess}",
        (
            f"r_{{i,{best + 1}}} = {latex.over(_JOINT.format(index), _EVIDENCE)}",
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
        f"{words.measured(offsets[i] + row.centre[i], sigmas[i])} ± {words.number(sigmas[i], 2)}"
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
        f"{text}, and its mean of {name} is now {mean}.",
        (
            rf"\mu_{{{index}}} = {latex.over(top, total)}",
            f"= {latex.over(latex.number(means[mover] * count), latex.number(count))}",
            f"= {latex.typeset(mean)}",
        ),
    )
