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
from bayesgui.topics.bayes.any_problem import HYPOTHESES, NEEDS
from bayesgui.topics.bayes.screening import SCREENING
from bayesgui.topics.bayes.spec import (
    MOST_HYPOTHESES,
    MOST_OUTCOMES,
    MOST_OUTCOMES_IN_ALL,
    BayesSpec,
    Hypothesis,
    Test,
)


def on_table_chosen(spec: BayesSpec, table: Table) -> BayesSpec:
    """Observe the table's label: as tosses if it has two values, else as outcomes."""
    if not spec.table:
        return replace(spec, step=END)
    if spec.likelihood != "table":
        spec = replace(spec, likelihood="table", actions=())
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
    if not HYPOTHESES.active(spec) or set(known) <= set(spec.labels):
        return spec
    outcomes = tuple(distinct_names([*known, "other"])[: max(len(known), 2)])
    count = len(outcomes)
    hypotheses = [Hypothesis("All equal", 1 / (count + 1), (1 / count,) * count)]
    for name in outcomes:
        chances = tuple((1 + (other == name)) / (count + 1) for other in outcomes)
        hypotheses.append(Hypothesis(f"More {name}", 1 / (count + 1), chances))
    cleared = replace(spec, tests=(), observations=(), actions=())
    return replace(cleared, outcomes=outcomes, hypotheses=tuple(hypotheses))


def _values(spec: BayesSpec, table: Table) -> tuple[str, ...]:
    """Return the values of the column observed, or none if they are too many to be outcomes."""
    label = defaults.label_of(table, spec.data, NEEDS)
    return label.as_category.levels if label and levels.count(label, MOST_OUTCOMES) else ()


def outcomes_text(spec: BayesSpec) -> str:
    lists = [", ".join(spec.outcomes[span.start : span.stop]) for span in spec.spans]
    named = (f"{test.name}: {text}" for test, text in zip(spec.tests, lists, strict=False))
    return "; ".join(named) or lists[0]


def with_outcomes(spec: BayesSpec, text: str) -> BayesSpec:
    """Read "red, blue", or for several tests "X-ray: clear, shadow; Biopsy: yes, no"."""
    parts = [part for part in text.split(";") if part.strip()]
    if len(parts) < 2 and not (spec.tests and ":" in text):
        return _with_tests(spec, [("", _split("".join(parts)))])
    named = [part.partition(":") for part in parts]
    if not all(name.strip() and colon for name, colon, _ in named):
        raise InputError("Name each test, as in “X-ray: clear, shadow; Biopsy: yes, no”.")
    return _with_tests(spec, [(" ".join(name.split()), _split(rest)) for name, _, rest in named])


def with_test(spec: BayesSpec) -> BayesSpec:
    """Add a test that tells nothing until its chances are typed."""
    tests = [(name or "Test 1", outcomes) for name, outcomes in _tests(spec)]
    name = distinct_names([*(name for name, _ in tests), f"Test {len(tests) + 1}"])[-1]
    return replace(_with_tests(spec, [*tests, (name, ["yes", "no"])]), test=len(tests))


def _split(text: str) -> list[str]:
    return [name for part in text.split(",") if (name := part.strip())]


def _tests(spec: BayesSpec) -> list[tuple[str, list[str]]]:
    names = [test.name for test in spec.tests] or [""]
    outcomes = (list(spec.outcomes[span.start : span.stop]) for span in spec.spans)
    return list(zip(names, outcomes, strict=True))


def _sources(new: Sequence[str], old: Sequence[str]) -> list[int | None]:
    """Return each name's old place: where it was, or the one that it was typed over."""
    return [
        old.index(name) if name in old else at if at < len(old) and old[at] not in new else None
        for at, name in enumerate(new)
    ]


def _with_tests(spec: BayesSpec, tests: list[tuple[str, list[str]]]) -> BayesSpec:
    """A test or an outcome that keeps its name, or is renamed in place, keeps its numbers."""
    names, outcomes = [name for name, _ in tests], [o for _, each in tests for o in each]
    if len(set(names)) < len(names) or any("," in name for name in names):
        raise InputError("Each test needs a name of its own, without a comma.")
    distinct = all(2 <= len(set(each)) == len(each) for _, each in tests)
    if not distinct or len(outcomes) > MOST_OUTCOMES_IN_ALL:
        raise InputError(
            f"List 2 to {MOST_OUTCOMES_IN_ALL} different outcomes, with commas between."
        )
    old, groups = _tests(spec), list[list[int | None]]()
    for (_, new), test in zip(tests, _sources(names, [name for name, _ in old]), strict=True):
        first, known = (0, []) if test is None else (spec.spans[test].start, old[test][1])
        groups.append([None if at is None else first + at for at in _sources(new, known)])
    sources = [source for group in groups for source in group]

    def carried(hypothesis: Hypothesis) -> Hypothesis:
        known: dict[int | None, float] = dict(enumerate(hypothesis.chances))
        kept = (exact.proportions([known.get(at, 0.0) for at in group]) for group in groups)
        return replace(hypothesis, chances=_floats([p for each in kept for p in each]))

    return replace(
        spec,
        outcomes=tuple(outcomes),
        tests=tuple(Test(name, len(each)) for name, each in tests if len(tests) > 1),
        hypotheses=tuple(map(carried, spec.hypotheses)),
        observations=tuple(sources.index(code) for code in spec.observations if code in sources),
    )


def with_hypothesis(spec: BayesSpec) -> BayesSpec:
    """Add a hypothesis with an even share of the prior and no favourite outcome."""
    count = len(spec.hypotheses)
    if count >= MOST_HYPOTHESES:
        raise InputError(f"The limit is {MOST_HYPOTHESES} hypotheses.")
    name = distinct_names([*(h.name for h in spec.hypotheses), f"h{count + 1}"])[-1]
    priors = [*(prior * count / (count + 1) for prior in _priors(spec)), Fraction(1, count + 1)]
    added = Hypothesis(name, 0, tuple(1 / len(span) for span in spec.spans for _ in span))
    actions = tuple(replace(a, losses=(*a.losses, max(a.losses, default=1))) for a in spec.actions)
    return _with_priors(
        replace(spec, hypotheses=(*spec.hypotheses, added), actions=actions), priors
    )


def without_hypothesis(spec: BayesSpec, place: int) -> BayesSpec:
    if len(spec.hypotheses) < 3:
        raise InputError("Keep at least two hypotheses to choose between.")
    spec = replace(spec, hypotheses=spec.hypotheses[:place] + spec.hypotheses[place + 1 :])
    actions = (replace(a, losses=a.losses[:place] + a.losses[place + 1 :]) for a in spec.actions)
    return _with_priors(replace(spec, actions=tuple(actions)), _priors(spec))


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
        span, chances = next(s for s in spec.spans if column - 2 in s), list(hypothesis.chances)
        before = exact.proportions(chances[span.start : span.stop])
        after = exact.rebalanced(before, column - 2 - span.start, exact.rational(value))
        chances[span.start : span.stop] = _floats(after)
        hypothesis = replace(hypothesis, chances=tuple(chances))
    hypotheses = (*spec.hypotheses[:row], hypothesis, *spec.hypotheses[row + 1 :])
    return replace(spec, hypotheses=hypotheses)


def _priors(spec: BayesSpec) -> Sequence[Fraction]:
    return exact.proportions([hypothesis.prior for hypothesis in spec.hypotheses])


def _with_priors(spec: BayesSpec, priors: Sequence[Fraction]) -> BayesSpec:
    pairs = zip(spec.hypotheses, _floats(priors), strict=True)
    return replace(spec, hypotheses=tuple(replace(h, prior=prior) for h, prior in pairs))


def _floats(values: Sequence[Fraction]) -> tuple[float, ...]:
    return tuple(map(float, values))
