"""The steps in words and numbers where there are categories or text: naive Bayes's product."""

import math
from fractions import Fraction

import numpy as np

from bayesgui import words
from bayesgui.arrays import Floats, Ints
from bayesgui.maths.em.expectation import expect
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Trace
from bayesgui.protocol import latex
from bayesgui.protocol.report import Working
from bayesgui.topics.em import components
from bayesgui.topics.em.outcomes import Names

_MOST_FACTORS = 4  # written out
_SHORTEST, _LONGEST = 1000, 10**6  # denominators of a factor, and of an answer


def factors(data: Observations, mixture: Mixture, place: int, best: int, log_joint: float) -> str:
    """Typeset a row's weight, its density if it has measurements, and its probabilities."""
    assert data.outcomes is not None and mixture.profiles is not None
    outcomes, counts = _outcomes_of(data, place)
    chances, weight = mixture.profiles.probabilities[best, outcomes], mixture.weights[best]
    terms = [
        _written(chance) if count == 1 else rf"\left({_written(chance)}\right)^{{{count:.0f}}}"
        for chance, count in zip(chances, counts, strict=True)
    ]
    if data.columns and weight:
        rest = math.log(weight) + float(counts @ mixture.profiles.logs[best, outcomes])
        terms.insert(0, latex.from_log(log_joint - rest))
    return latex.series([_written(weight), *terms], r"\cdot", _MOST_FACTORS + 1)


def exact(data: Observations, mixture: Mixture, place: int, best: int) -> Fraction | None:
    """Return a responsibility as a fraction, if all its factors are short ones and so is it."""
    assert mixture.profiles is not None
    outcomes, counts = _outcomes_of(data, place)
    if data.columns or counts.sum() > 2 * _MOST_FACTORS:
        return None
    joints = []
    for weight, chances in zip(mixture.weights, mixture.profiles.probabilities, strict=True):
        found = [_fraction(x) for x in (weight, *chances[outcomes].repeat(counts.astype(int)))]
        if None in found:
            return None
        joints.append(math.prod(each for each in found if each is not None))
    answer = Fraction(joints[best]) / sum(joints)
    return answer if answer.denominator <= _LONGEST else None


def cells(names: Names, place: int) -> str:
    """Return such as " (lime, red)", in the order of the row's factors."""
    found = [names.of(int(outcome))[1] for outcome in _outcomes_of(names.data, place)[0]]
    shown = [words.clipped(value, 16) for value in found[:_MOST_FACTORS]]
    return f" ({', '.join(shown + ['…'] * (len(found) > len(shown)))})" if found else ""


def m_step(run: Trace[Mixture], names: Names) -> Working:
    """Explain an M step by the probability that moved most."""
    mixture, before = run.mixture, run.previous
    assert before is not None and before.profiles is not None and mixture.profiles is not None
    vocabulary, now = mixture.profiles.vocabulary, mixture.profiles.probabilities
    moved = np.abs(now - before.profiles.probabilities) * vocabulary.seen
    mover, outcome = map(int, np.unravel_index(moved.argmax(), moved.shape))
    sums, each = expect(names.data, before), vocabulary.smoothing.each
    count, total = sums.outcomes[mover, outcome], vocabulary.column_sums(sums.outcomes[mover])
    top, bottom = latex.number(count), latex.number(total[outcome])
    counted = r"\textstyle\sum_i r_{{i,{0}}}\,n_{{i{1}}}"
    rule = counted.format(mover + 1, "v"), counted.format(mover + 1, "")
    if each:
        rule = f"{rule[0]} + 1", f"{rule[1]} + K"
        top, bottom = f"{top} + 1", f"{bottom} + {vocabulary.values[outcome]:.0f}"
    chance = now[mover, outcome]
    unfloored = math.isclose(
        chance * (total[outcome] + each * vocabulary.values[outcome]), count + each
    )
    name = words.capitalised(components.names(mixture)[mover])
    return Working(
        "M step",
        f"Each component counts the rows by their responsibilities. {name} "
        f"holds {words.number(sums.counts[mover])} of the {names.data.rows:,} rows, and its "
        f"probability of {names.phrase(outcome)} is now {words.number(chance)}"
        f"{'' if unfloored else ', after the rarest words are lifted to their floor'}.",
        (
            rf"P(v \mid {mover + 1}) = {latex.over(*rule)}",
            f"= {latex.over(top, bottom)}",
            ("= " if unfloored else r"\approx ") + latex.number(chance),
        ),
    )


def _outcomes_of(data: Observations, place: int) -> tuple[Ints, Floats]:
    assert data.outcomes is not None
    return data.outcomes.of_row(place)


def _fraction(value: float) -> Fraction | None:
    near = Fraction(value).limit_denominator(_SHORTEST)
    return near if math.isclose(near, value, rel_tol=1e-13) else None


def _written(value: float) -> str:
    found = _fraction(value)
    if found is None:
        return latex.number(value, 3)
    return latex.fraction(found).replace(r"\frac", r"\tfrac")
