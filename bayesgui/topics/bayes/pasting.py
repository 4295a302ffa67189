"""Reading a pasted table of priors and likelihoods, from a spreadsheet, CSV or Markdown."""

import csv
import re
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from bayesgui import words
from bayesgui.data.table import distinct_names
from bayesgui.errors import InputError
from bayesgui.learners.costs import MOST_COST
from bayesgui.maths.bayes import exact
from bayesgui.protocol.topic import END
from bayesgui.topics.bayes.spec import (
    MOST_ACTIONS,
    MOST_HYPOTHESES,
    MOST_OUTCOMES_IN_ALL,
    Action,
    BayesSpec,
    Hypothesis,
    Test,
)

_PRIOR = re.compile(r"(a )?prior[si]?\b.*|prevalence\b.*|base rate\b.*|p\(\s*\w+\s*\)", re.I)
_WORKED = re.compile(r"(joint|posterior|total|sum)s?|prior\s*[×*x]\s*likelihood", re.IGNORECASE)
_LOSS = re.compile(r"(?:loss|cost)(?: of|:) (.+)", re.IGNORECASE)
_CONDITIONAL = re.compile(r"p\(\s*(.+?)\s*(?:\||\bgiven\b).*\)", re.IGNORECASE)
_OPPOSITES = {"yes": "no", "positive": "negative", "pos": "neg", "+": "-", "true": "false"}
_LONGEST = 100_000  # characters
_ROUNDING = Fraction(1, 10**9)  # of a spreadsheet's own digits
_SHAPE = "Copy a table with a row for each hypothesis: its name, its prior, then its likelihoods."

_Chances = dict[str, list[Fraction]]  # of one test: each outcome's, for every hypothesis


def with_pasted(spec: BayesSpec, text: str) -> BayesSpec:
    """Replace the problem. No number is rescaled, except priors that are given as counts."""
    headings, *rows = _headed(_without_working(_cells(text)))
    if not 2 <= len(rows) <= MOST_HYPOTHESES:
        raise InputError(f"{_SHAPE} It takes 2 to {MOST_HYPOTHESES} hypotheses.")
    names = distinct_names(row[0] for row in rows)
    columns = [
        (heading, [exact.rational(words.parse_number(_pointed(row[at]))) for row in rows])
        for at, heading in enumerate(headings[1:], 1)
    ]
    losses = {found[1]: cells for title, cells in columns if (found := _LOSS.fullmatch(title))}
    columns = [column for column in columns if not _LOSS.fullmatch(column[0])]
    prior = next((column for column in columns if _PRIOR.fullmatch(column[0])), None)
    tests = _tests([column for column in columns if column is not prior], names, bool(prior))
    priors = _priors(prior[1] if prior else [Fraction(1)] * len(rows))
    chances = zip(*(column for test in tests.values() for column in test.values()), strict=True)
    outcomes = tuple(outcome for test in tests.values() for outcome in test)
    if len(outcomes) > MOST_OUTCOMES_IN_ALL:
        raise InputError(f"The limit is {MOST_OUTCOMES_IN_ALL} outcomes in all.")
    alone = len(columns) - bool(prior) == 1  # one column is the likelihood of what was seen
    return replace(
        spec.for_another_table(),
        table="",
        likelihood="table",
        hypotheses=tuple(
            Hypothesis(name, float(p), tuple(map(float, row)))
            for name, p, row in zip(names, priors, chances, strict=True)
        ),
        outcomes=outcomes,
        tests=tuple(Test(name, len(test)) for name, test in tests.items() if len(tests) > 1),
        test=0,
        observations=(0,) if alone else (),
        actions=_actions(losses),
        step=END,
    )


def _cells(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if re.search(r"[^\s|:,;-]", line)]
    if not lines or len(text) > _LONGEST or "\0" in text:
        raise InputError(_SHAPE)
    mark = next((mark for mark in "\t;|," if all(mark in line for line in lines)), "")
    if mark in ("|", ""):  # a bar or a space within brackets belongs to P(x | h)
        between = r"(?<!\\)\|" if mark else r"\s+"
        rows = [re.split(rf"{between}(?![^(]*\))", line.strip().strip("|")) for line in lines]
    else:
        rows = list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    rows = [[" ".join(cell.replace("\\|", "|").split()) for cell in row] for row in rows]
    width = max(map(len, rows))
    if len(rows[0]) == width - 1:
        rows[0].insert(0, "")  # the names have no heading
    if any(len(row) != width for row in rows):
        raise InputError("Every row of the table needs the same number of cells.")
    # The empty column and the crosses of this tab's own table are no part of the problem.
    used = [at for at in range(width) if any(row[at] not in ("", "×") for row in rows)]
    if len(used) < 2:
        raise InputError(_SHAPE)
    return [[row[at] for at in used] for row in rows]


def _without_working(rows: list[list[str]]) -> list[list[str]]:
    """Drop the joints, posteriors and totals of a table that has been worked out."""
    if not any(cell.casefold() == "posterior" for row in rows for cell in row):
        return rows
    kept = [at for at, cell in enumerate(rows[0]) if not at or not _WORKED.fullmatch(cell)]
    rows = [rows[0], *(row for row in rows[1:] if not _WORKED.fullmatch(row[0]))]
    return [[row[at] for at in kept] for row in rows]


def _actions(losses: dict[str, list[Fraction]]) -> tuple[Action, ...]:
    if len(losses) == 1 or len(losses) > MOST_ACTIONS:
        raise InputError(f"A loss matrix needs a column for each of 2 to {MOST_ACTIONS} actions.")
    if any(abs(loss) > MOST_COST for column in losses.values() for loss in column):
        raise InputError(f"A loss may be at most {words.number(MOST_COST, 1)} in size.")
    names = distinct_names(name.replace(",", "") for name in losses)
    return tuple(map(Action, names, (tuple(map(float, each)) for each in losses.values())))


def _headed(rows: list[list[str]]) -> list[list[str]]:
    """Return the table with headings above, names on the left and a hypothesis in each row."""
    if any(_PRIOR.fullmatch(row[0]) for row in rows[1:]):
        return [list(column) for column in zip(*rows, strict=True)]
    bare = all(map(_is_number, rows[0][1:]))
    if _PRIOR.fullmatch(rows[0][0]) or (bare and _is_number(rows[0][0]) and len(rows[0]) == 2):
        rows = [[f"h{place + bare}", *row] for place, row in enumerate(rows)]
    if not bare:
        return rows
    count = len(rows[0]) - 2
    outcomes = ["D"] if count == 1 else [f"x{place + 1}" for place in range(count)]
    return [["", "prior", *outcomes], *rows]


def _pointed(cell: str) -> str:
    return cell.replace(",", ".") if re.fullmatch(r"0,\d+|\d+,\d+ ?%", cell) else cell


def _is_number(cell: str) -> bool:
    try:
        words.parse_number(_pointed(cell))
    except InputError:
        return False
    return True


def _priors(weights: list[Fraction]) -> Sequence[Fraction]:
    counts = all(weight.denominator == 1 for weight in weights)
    priors = exact.normalised(weights) if min(weights) >= 0 else None
    if priors is None or not (counts or abs(sum(weights, Fraction(-1))) < _ROUNDING):
        total = words.exact(float(sum(weights)))
        raise InputError(
            f"The priors add up to {total}. They must be probabilities that add up to 1, or counts."
        )
    return priors


def _tests(
    columns: list[tuple[str, list[Fraction]]], names: Sequence[str], has_priors: bool
) -> dict[str, _Chances]:
    """Group columns such as "X-ray=positive" by their test, and complete each test's outcomes.

    Plain columns are one test if they add up to 1 in every row, and yes-or-no features if in none.
    """
    tests: dict[str, _Chances] = {}
    for heading, chances in columns:
        if not 0 <= min(chances) <= max(chances) <= 1:
            raise InputError(f"Under {words.quoted(heading)}, a probability is not from 0 to 1.")
        event = found[1] if (found := _CONDITIONAL.fullmatch(heading)) else heading
        parts = re.split(r"\s*=\s*|:\s+", re.sub("[,;]", "", event), maxsplit=1)
        test, outcome = parts if len(parts) == 2 and all(parts) else ("", "".join(parts))
        if not outcome or outcome in tests.setdefault(test, {}):
            raise InputError("Each column of likelihoods needs a heading of its own.")
        tests[test][outcome] = chances
    if not tests:
        raise InputError(_SHAPE)
    if len(plain := tests.get("", {})) > 1:
        rests = _rests(plain)
        whole = [name for name, down in plain.items() if abs(sum(down, Fraction(-1))) < _ROUNDING]
        if any(rests) and whole and not has_priors:
            raise InputError(
                f"{words.quoted(whole[0])} adds up to 1, as priors or a hypothesis's chances do. "
                "Head the priors' column or row “prior”, or a feature like fever=yes."
            )
        if all(rests):
            del tests[""]
            tests = {name: {"yes": chances} for name, chances in plain.items()} | tests
        elif any(rests):
            name = next(name for name, rest in zip(names, rests, strict=True) if rest)
            raise InputError(
                f"The chances for {words.quoted(name)} do not add up to 1, as others do. If each "
                "column is a feature of its own, head it like fever=yes."
            )
    return {name or "Outcome": _completed(name, test, names) for name, test in tests.items()}


def _rests(test: _Chances) -> list[Fraction]:
    """Return what each hypothesis's chances lack of adding up to 1."""
    rests = (1 - sum(row, Fraction(0)) for row in zip(*test.values(), strict=True))
    return [rest if abs(rest) > _ROUNDING else Fraction(0) for rest in rests]


def _completed(name: str, test: _Chances, names: Sequence[str]) -> _Chances:
    rests = _rests(test)
    if min(rests) < 0:
        whose = words.quoted(names[rests.index(min(rests))])
        raise InputError(f"The chances of {words.quoted(name)} for {whose} add up to more than 1.")
    if len(test) > 1 and not any(rests):
        return test
    first = next(iter(test))
    other = "other" if len(test) > 1 else _OPPOSITES.get(first.casefold(), f"not {first}")
    return test | {distinct_names([*test, other])[-1]: rests}
