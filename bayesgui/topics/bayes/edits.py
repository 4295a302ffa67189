"""Edits to the problem: its mode, its source, and the table of hypotheses."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from bayesgui import words
from bayesgui.data.table import Table, distinct_names
from bayesgui.errors import InputError
from bayesgui.maths.bayes import exact
from bayesgui.protocol.topic import END
from bayesgui.topics import levels
from bayesgui.topics.bayes import sequence
from bayesgui.topics.bayes.spec import MOST_HYPOTHESES, MOST_OUTCOMES, BayesSpec, Hypothesis, Mode


def on_table_chosen(spec: BayesSpec, table: Table) -> BayesSpec:
    """Observe the column that suits best: as tosses if it has two values, else as outcomes."""
    if not table.columns:
        return replace(spec, step=END, column="", heads="")
    column = max(
        sequence.candidates(table),
        key=lambda c: (
            spec.mode == "table" and bool(c.levels) and set(c.levels) <= set(spec.outcomes),
            c.role == "label",
            c.role == "input",
            -abs(levels.at_least(c) - 2),
        ),
        default=None,
    )
    two_sided = len(levels.few(column, MOST_OUTCOMES)) <= 2 and spec.mode != "table"
    spec = replace(spec, mode="coin" if two_sided else "table")
    return with_column(spec, table, column.key if column else "")


def with_column(spec: BayesSpec, table: Table, key: str) -> BayesSpec:
    """Hypotheses that do not cover the column's values give way to some that do."""
    spec = replace(spec, column=key, step=END)
    known = sequence.values(spec, table)
    if spec.mode != "table" or set(known) <= set(spec.outcomes):
        return spec
    outcomes = tuple(distinct_names([*known, "other"])[: max(len(known), 2)])
    count = len(outcomes)
    hypotheses = [Hypothesis("All equal", 1 / (count + 1), (1 / count,) * count)]
    for name in outcomes:
        chances = tuple((1 + (other == name)) / (count + 1) for other in outcomes)
        hypotheses.append(Hypothesis(f"More {name}", 1 / (count + 1), chances))
    return replace(spec, outcomes=outcomes, hypotheses=tuple(hypotheses), observations=())


def with_mode(spec: BayesSpec, table: Table, mode: Mode) -> BayesSpec:
    spec = replace(spec, mode=mode, step=END, preset="")
    if mode != "test" and sequence.values(spec, table):
        return with_column(spec, table, spec.column)
    return replace(spec, table="")


def with_outcomes(spec: BayesSpec, text: str) -> BayesSpec:
    """Outcomes that keep their name keep their numbers, and so does one renamed in place."""
    new, old = [name for part in text.split(",") if (name := part.strip())], spec.outcomes
    if not 2 <= len(set(new)) == len(new) <= MOST_OUTCOMES:
        raise InputError(f"List 2 to {MOST_OUTCOMES} different outcomes, with commas between.")
    sources = [
        old.index(name) if name in old else at if at < len(old) and old[at] not in new else None
        for at, name in enumerate(new)
    ]

    def carried(hypothesis: Hypothesis) -> Hypothesis:
        known = dict(enumerate(hypothesis.chances))
        kept = [0.0 if source is None else known.get(source, 0.0) for source in sources]
        return replace(hypothesis, chances=_floats(shares(kept)))

    return replace(
        spec,
        outcomes=tuple(new),
        hypotheses=tuple(map(carried, spec.hypotheses)),
        observations=tuple(sources.index(code) for code in spec.observations if code in sources),
    )


def with_hypothesis(spec: BayesSpec) -> BayesSpec:
    """One more, with an even share of the prior and no favourite outcome."""
    count, outcomes = len(spec.hypotheses), len(spec.outcomes)
    if count >= MOST_HYPOTHESES:
        raise InputError(f"The limit is {MOST_HYPOTHESES} hypotheses.")
    name = distinct_names([*(h.name for h in spec.hypotheses), f"h{count + 1}"])[-1]
    priors = [*(prior * count / (count + 1) for prior in _priors(spec)), Fraction(1, count + 1)]
    added = Hypothesis(name, 0, (1 / outcomes,) * outcomes)
    return _with_priors(replace(spec, hypotheses=(*spec.hypotheses, added)), priors)


def without_hypothesis(spec: BayesSpec, place: int) -> BayesSpec:
    if len(spec.hypotheses) < 3:
        raise InputError("Keep at least two hypotheses to choose between.")
    spec = replace(spec, hypotheses=spec.hypotheses[:place] + spec.hypotheses[place + 1 :])
    return _with_priors(spec, _priors(spec))


def with_equal_priors(spec: BayesSpec) -> BayesSpec:
    return _with_priors(spec, shares([1.0] * len(spec.hypotheses)))


def with_cell(spec: BayesSpec, row: int, column: int, text: str) -> BayesSpec:
    """Type a hypothesis's name (column 0), its prior (1) or the chance of an outcome."""
    hypothesis = spec.hypotheses[row]
    if column == 0:
        if not text.strip():
            raise InputError("A hypothesis needs a name.")
        hypothesis = replace(hypothesis, name=" ".join(text.split()))
    else:
        value = words.parse_number(text)
        if not 0 <= value <= 1:
            raise InputError("A probability must be from 0 to 1.")
        if column == 1:
            return _with_priors(spec, exact.rebalanced(_priors(spec), row, exact.rational(value)))
        chances = exact.rebalanced(shares(hypothesis.chances), column - 2, exact.rational(value))
        hypothesis = replace(hypothesis, chances=_floats(chances))
    hypotheses = (*spec.hypotheses[:row], hypothesis, *spec.hypotheses[row + 1 :])
    return replace(spec, hypotheses=hypotheses)


def shares(weights: Sequence[float]) -> Sequence[Fraction]:
    """Exact shares in proportion to the weights; equal ones if all are zero."""
    scaled = exact.normalised([exact.rational(weight) for weight in weights])
    return scaled or [Fraction(1, len(weights))] * len(weights)


def _priors(spec: BayesSpec) -> Sequence[Fraction]:
    return shares([hypothesis.prior for hypothesis in spec.hypotheses])


def _with_priors(spec: BayesSpec, priors: Sequence[Fraction]) -> BayesSpec:
    pairs = zip(spec.hypotheses, _floats(priors), strict=True)
    return replace(spec, hypotheses=tuple(replace(h, prior=prior) for h, prior in pairs))


def _floats(values: Sequence[Fraction]) -> tuple[float, ...]:
    return tuple(map(float, values))
