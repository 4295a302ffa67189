"""A worked solution: the whole problem, every step, and the whole answer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.data import derived, edits
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.protocol.report import Fact, Listing, Working
from bayesgui.protocol.steps import Steps
from bayesgui.protocol.topic import AnyResult, AnyTopic, Spec
from bayesgui.writers.blocks import (
    Block,
    Facts,
    Formula,
    Heading,
    Note,
    Paragraph,
    Rows,
    Text,
    rows_of,
)

MOST_STEPS = 5000
_SMALL = 60  # rows that could be worked by hand; a longer table shows only half as many
_MOST_STEP_ROWS = 3000  # in all the steps' tables together
_MOST_ANSWER_ROWS = 1000
_DERIVED_DIGITS = 6


def worked_solution(title: str, topic: AnyTopic, spec: Spec, table: Table) -> list[Block]:
    steps = Steps(topic, spec, table, MOST_STEPS)
    last = topic.finished(spec, table)
    report = last.report
    blocks = [*set_problem(title, last), Heading("The working", 2)]
    blocks += derivation(last, _MOST_ANSWER_ROWS)
    room = _MOST_STEP_ROWS if is_small(last.dataset) else 0
    cut = False
    for result in steps.results("Working out the steps"):
        blocks += worked(result)
        for listing in (each for each in result.report.tables if each.part == "step"):
            cut |= room <= 0
            if room > 0:
                room -= (made := listing.make()).rows
                blocks += rows_of(listing, made, _MOST_ANSWER_ROWS)
    blocks += [Heading("The answer", 2), Facts(report.answers)]
    blocks += listings(last, "answer", _MOST_ANSWER_ROWS)
    notes = [*steps.notes, *(n.text for n in last.notices if n.kind != "teaching")]
    notes += ["This example is too long for every step to have its table."] if cut else []
    return [*blocks, *map(Paragraph, notes)]


def set_problem(title: str, result: AnyResult, question: str = "") -> list[Block]:
    """Return the problem with none of its answers, under a `question` in Markdown."""
    report, dataset = result.report, result.dataset
    return [
        Heading(f"{title}: {report.question}", 1),
        *([Note(question)] if question else []),
        Heading("The problem", 2),
        Facts([*about(dataset), *report.givens]),
        *(data_rows(dataset, _SMALL) if dataset else ()),
        *listings(result, "problem", _MOST_ANSWER_ROWS),
    ]


def is_small(dataset: Dataset | None) -> bool:
    return dataset is None or len(dataset.rows) <= _SMALL


def derivation(result: AnyResult, most: int, level: int = 3) -> Iterator[Block]:
    """Yield the working that belongs to no one step, with up to `most` rows of each table."""
    for part in result.report.derivation():
        if isinstance(part, Working):
            yield from _worked("", part, level)
        elif is_small(result.dataset) or part.part != "step":
            yield from rows_of(part, part.make(), most)


def worked(result: AnyResult, level: int = 3) -> Iterator[Text]:
    """Yield a step's heading, its sentence and its formula."""
    return _worked(result.timeline.caption if result.timeline else "", result.working, level)


def about(dataset: Dataset | None) -> list[Fact]:
    """Return the givens that every fit to a table has."""
    if dataset is None:
        return []
    facts = [Fact("Table", dataset.table.name), Fact("Rows", len(dataset.rows))]
    if dataset.inputs:
        listed = words.listed((words.clipped(column.name) for column in dataset.inputs), 30)
        facts.append(Fact("Input" if len(dataset.inputs) == 1 else "Inputs", listed))
    if dataset.target is not None:
        facts.append(Fact("Predicted" if dataset.inputs else "Observed", dataset.label.name))
    if dataset.needs.label == "positive":
        facts.append(Fact("Positive", dataset.positive))
    keys = (column.key for column in (*dataset.inputs, dataset.target) if column)
    for column in derived.ancestry(dataset.table, keys):
        if column.formula and column.name != derived.default_name(dataset.table, column.formula):
            facts.append(Fact(f"Formula of {column.name}", derived.shown(dataset.table, column)))
    return facts


def listings(result: AnyResult, part: str, most: int) -> Iterator[Rows]:
    for listing in result.report.tables:
        if listing.part == part:
            table = listing.make()
            yield from rows_of(listing, table, table.rows if listing.whole else most)


def data_rows(dataset: Dataset, whole: int) -> Iterator[Rows]:
    """Yield the rows in use or, of more than `whole`, half as many.

    One that counts as several is listed once, with its count.
    """
    table = dataset.table
    rows = np.unique(dataset.rows) if table.weight else dataset.rows
    most = len(rows) if len(rows) <= whole else whole // 2
    columns = (*dataset.inputs, *filter(None, (dataset.target, table.weight)))
    used = edits.taken(replace(table, columns=columns), rows[:most])
    numbered = edits.numbered(used, rows[:most])
    exactly = {column.name: words.exact for column in numbered.columns}
    exactly |= {column.name: _derived_cell for column in columns if column.formula}
    listing = Listing("the data", lambda: numbered, formats=exactly)
    yield from rows_of(listing, numbered, most, len(rows))


def _derived_cell(value: float) -> str:
    """Round what a formula gave, since the formula states it exactly. Whole digits all stay."""
    digits = max(_DERIVED_DIGITS, len(f"{abs(value):.0f}") + 2)
    return words.exact(float(f"{value:.{digits}g}"))


def _worked(caption: str, working: Working, level: int) -> Iterator[Text]:
    said = working.title.casefold() in caption.casefold()
    yield Heading(caption if said else " · ".join(filter(None, (caption, working.title))), level)
    yield Paragraph(working.text)
    if working.formula:
        yield Formula(working.formula)
