"""A worked solution: the whole problem, every step, and the whole answer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.protocol.report import Fact, Listing, Working
from bayesgui.protocol.steps import Steps
from bayesgui.protocol.topic import AnyResult, AnyTopic, Spec
from bayesgui.writers.blocks import Block, Facts, Formula, Heading, Paragraph, rows_of

MOST_STEPS = 5000
_SMALL = 60  # rows that could be worked by hand; a longer table shows only half as many
_MOST_STEP_ROWS = 3000  # in all the steps' tables together
_MOST_ANSWER_ROWS = 1000


def worked_solution(title: str, topic: AnyTopic, spec: Spec, table: Table) -> list[Block]:
    steps = Steps(topic, spec, table, MOST_STEPS)
    last = topic.finished(spec, table)
    report = last.report
    blocks: list[Block] = [Heading(f"{title}: {report.question}", 1), Heading("The problem", 2)]
    blocks += [Facts([*about(last.dataset), *report.givens]), *_data(last.dataset)]
    blocks += listings(last, "problem", _MOST_ANSWER_ROWS)
    blocks.append(Heading("The working", 2))
    room = _MOST_STEP_ROWS if last.dataset is None or len(last.dataset.rows) <= _SMALL else 0
    for part in report.derivation():
        if isinstance(part, Working):
            blocks += _worked("", part)
        elif room or part.part != "step":
            blocks += rows_of(part, part.make(), _MOST_ANSWER_ROWS)
    cut = False
    for result in steps.results("Working out the steps"):
        blocks += _worked(result.timeline.caption if result.timeline else "", result.working)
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
    return facts


def listings(result: AnyResult, part: str, most: int) -> Iterator[Block]:
    for listing in result.report.tables:
        if listing.part == part:
            table = listing.make()
            yield from rows_of(listing, table, table.rows if listing.whole else most)


def _data(dataset: Dataset | None) -> Iterator[Block]:
    """Yield the rows in use. One that counts as several is listed once, with its count."""
    if dataset is not None:
        table = dataset.table
        rows = np.unique(dataset.rows) if table.weight else dataset.rows
        most = len(rows) if len(rows) <= _SMALL else _SMALL // 2
        columns = (*dataset.inputs, *filter(None, (dataset.target, table.weight)))
        used = edits.taken(replace(table, columns=columns), rows[:most])
        numbered = edits.numbered(used, rows[:most])
        exactly = {column.name: words.exact for column in numbered.columns}
        listing = Listing("the data", lambda: numbered, formats=exactly)
        yield from rows_of(listing, numbered, most, len(rows))


def _worked(caption: str, working: Working) -> Iterator[Block]:
    said = working.title.casefold() in caption.casefold()
    yield Heading(caption if said else " · ".join(filter(None, (caption, working.title))), 3)
    yield Paragraph(working.text)
    if working.formula:
        yield Formula(working.formula)
