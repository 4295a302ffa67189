"""Edits to the problem: its mode, its source, and the table of hypotheses."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from bayesgui import words
from bayesgui.data import levels
from bayesgui.data.table import Table, distinct_names
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.maths.bayes import exact
from bayesgui.protocol.topic import END
from bayesgui.topics.bayes.hypotheses import HYPOTHESES, NEEDS
from bayesgui.topics.bayes.screening import SCREENING
from bayesgui.topics.bayes.spec import MOST_HYPOTHESES, MOST_OUTCOMES, BayesSpec, Hypothesis


def on_table_chosen(spec: BayesSpec, table: Table) -> BayesSpec:
    """Observe the table's label: as tosses if it has two values, else as outcomes."""
    if not spec.table:
        return replace(spec, step=END)
    if len(table.columns) == 1 and levels.count(table.columns[0], MOST_OUTCOMES):
        # A few rolls of a die do not look like classes, but there is nothing else to observe.
        spec = replace(spec, data=Selection(label=table.columns[0].key))
    tosses = len(_values(spec, table)) <= 2 and not HYPOTHESES.active(spec)
    return on_data_selected(replace(spec, mode="coin" if tosses else "table"), table)


def on_mode_chosen(spec: BayesSpec, table: Table) -> BayesSpec:
    """Keep the table only where the mode can read its column."""
    if SCREENING.active(spec) or not _values(spec, table):
        return replace(spec, table="", data=Selection(), step=END, preset="")
    return on_data_selected(replace(spec, preset=""), table)


def on_data_selected(spec: BayesSpec, table: Table) -> BayesSpec:
    """Replace hypotheses that do not cover the column's values with some that do."""
    spec, known = replace(spec, step=END), _values(spec, table)
    if not HYPOTHESES.active(spec) or set(known) <= set(spec.outcomes):
        return spec
    outcomes = tuple(distinct_names([*known, "other"])[: max(len(known), 2)])
    count = len(outcomes)
    hypotheses = [Hypothesis("All equal", 1 / (count + 1), (1 / count,) * count)]
    for name in outcomes:
        chances = tuple((1 + (other == name)) / (count + 1) for other in outcomes)
        hypotheses.append(Hypothesis(f"More {name}", 1 / (count + 1), chances))
    return replace(spec, outcomes=outcomes, hypotheses=tuple(hypotheses), observations=())


def _values(spec: BayesSpec, table: Table) -> tuple[str, ...]:
    """Return the values of the column observed, or none if they are too many to be outcomes."""
    label = defaults.label_of(table, spec.data, NEEDS)
    return label.as_category.levels if label and levels.count(label, MOST_OUTCOMES) else ()


def with_outcomes(spec: BayesSpec, text: str) -> BayesSpec:
    """Read the outcomes. One that keeps its name, or is renamed in place, keeps its numbers."""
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
        return replace(hypothesis, chances=_floats(exact.proportions(kept)))

    return replace(
        spec,
        outcomes=tuple(new),
        hypotheses=tuple(map(carried, spec.hypotheses)),
        observations=tuple(sources.index(code) for code in spec.observations if code in sources),
    )


def with_hypothesis(spec: BayesSpec) -> BayesSpec:
    """Add a hypothesis with an even share of the prior and no favourite outcome."""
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
    return _with_priors(spec, exact.proportions([1.0] * len(spec.hypotheses)))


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
        chances = exact.rebalanced(
            exact.proportions(hypothesis.chances), column - 2, exact.rational(value)
        )
        hypothesis = replace(hypothesis, chances=_floats(chances))
    hypotheses = (*spec.hypotheses[:row], hypothesis, *spec.hypotheses[row + 1 :])
    return replace(spec, hypotheses=hypotheses)


def _priors(spec: BayesSpec) -> Sequence[Fraction]:
    return exact.proportions([hypothesis.prior for hypothesis in spec.hypotheses])


def _with_priors(spec: BayesSpec, priors: Sequence[Fraction]) -> BayesSpec:
    pairs = zip(spec.hypotheses, _floats(priors), strict=True)
    return replace(spec, hypotheses=tuple(replace(h, prior=prior) for h, prior in pairs))


def _floats(values: Sequence[Fraction]) -> tuple[float, ...]:
    return tuple(map(float, values))
