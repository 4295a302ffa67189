"""Each EM step in words and as a formula, and what to know about where the run has got to."""

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats
from bayesgui.maths.em.run import Trace
from bayesgui.maths.em.steps import log_joints
from bayesgui.topics import latex
from bayesgui.topics.em.fit import Fitted
from bayesgui.topics.em.spec import EmSpec
from bayesgui.topics.topic import Notice, Working

_JOINT = r"\pi_{0}\,\mathcal{{N}}(x_i \mid \mu_{0}, \Sigma_{0})"
_EVIDENCE = r"\textstyle\sum_j " + _JOINT.format("j")


def before_e_step(run: Trace, by_hand: bool) -> Working:
    title, text = "The start", "No point has a colour yet, because we do not know its group."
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


def e_step(run: Trace, fitted: Fitted, place: int | None) -> Working:
    text = "Each point is shared out among the components, which have not moved."
    if place is None:
        formula = f"r_{{ik}} = {latex.over(_JOINT.format('k'), _EVIDENCE)}"
        return Working("E step", f"{text} Click a point to see its numbers.", (formula,))
    logs = log_joints(fitted.data, run.mixture, place)
    shares = np.exp(logs - logs.max())
    shares /= shares.sum()
    order = np.argsort(-logs, kind="stable")
    best, row = int(order[0]), f"Row {fitted.rows[place] + 1:,}"
    tied = np.flatnonzero(shares > shares[best] - 1e-12) + 1
    verdict = f"{row} belongs {words.percent(shares[best])} to component {best + 1}."
    if len(tied) > 1:
        verdict = f"{row} is a tie between components {words.listed(tied)}."
    terms = [latex.from_log(log) for log in logs[order[:4]]]
    index = f"{{{best + 1}}}"
    return Working(
        "E step",
        f"{text} {verdict}",
        (
            f"r_{{i,{best + 1}}} = {latex.over(_JOINT.format(index), _EVIDENCE)}",
            f"= {latex.over(terms[0], latex.series(terms, most=2))}",
            f"= {latex.number(shares[best])}",
        ),
    )


def m_step(run: Trace, fitted: Fitted, column: int) -> Working:
    """Follows the component that moved most along `column`."""
    assert run.previous is not None
    means, rows = run.mixture.means[:, column], len(fitted.rows)
    mover = int(np.abs(means - run.previous.means[:, column]).argmax())
    count, index = run.mixture.weights[mover] * rows, mover + 1
    mean = words.measured(means[mover], run.mixture.shapes.sigmas()[mover, column])
    top, bottom = rf"\textstyle\sum_i r_{{i,{index}}}\,x_i", rf"\textstyle\sum_i r_{{i,{index}}}"
    return Working(
        "M step",
        "Each component is refitted to its share of the points, whose colours have not changed. "
        f"Component {index} holds {words.number(count)} of the {rows:,} rows, and its mean of "
        f"{words.quoted(fitted.columns[column].name)} is now {mean}.",
        (
            rf"\mu_{{{index}}} = {latex.over(top, bottom)}",
            f"= {latex.over(latex.number(means[mover] * count), latex.number(count))}",
            f"= {latex.typeset(mean)}",
        ),
    )


def notices(spec: EmSpec, run: Trace, rows: int, finished: bool) -> list[Notice]:
    found, floored = [], run.mixture.shapes.floored
    if floored.any():
        text = (
            f"The variance floor holds up {_components(floored)}: the rows there share a value or "
            "lie in a flat plane, so the likelihood flatters the fit. Try another start, fewer "
            "components, or leaving out a column."
        )
        found.append(Notice(text, warning=True))
    starved = run.mixture.collapsed(rows) & ~floored
    if run.iteration and starved.any():
        text = f"Almost no rows belong to {_components(starved)}. Drag the centre to some points."
        found.append(Notice(text, warning=True))
    if finished:
        found.append(_why_stopped(spec, run, run.log_likelihoods))
    return found


def _why_stopped(spec: EmSpec, run: Trace, scores: Floats) -> Notice:
    if run.reason == "converged":
        return Notice(
            f"Converged at iteration {run.iteration:,}: the log-likelihood gained less than "
            f"{words.number(spec.tolerance, 1)} per row."
        )
    return Notice(
        f"Stopped at the limit of {words.counted(spec.most_iterations, 'iteration')}; the last "
        f"gained {words.number(scores[-1] - scores[-2])}. Raise the limit to go on.",
        warning=spec.tolerance > 0,
    )


def _components(which: Bools) -> str:
    indices = (np.flatnonzero(which) + 1).tolist()
    return f"component{'s' * (len(indices) > 1)} {words.listed(indices)}"
