"""Reading the table to predict. It may be a few rows, so the model's columns settle its layout."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bayesgui import words
from bayesgui.data.options import Options
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.topics.naive_bayes import matching
from bayesgui.topics.naive_bayes.data import Data


def read_queries(path: Path, options: Options, data: Data) -> Table:
    from bayesgui.data.reading import Source, read
    from bayesgui.data.reading.header import USUAL_NAME

    source, options = Source.from_path(path), replace(options, empty_rows=True)
    messages = [column.kind for column in data.columns] == ["text"] and options.separator is None
    with suppress(InputError):
        guessed = read(source, options).table
        found = matching.counterparts(data, guessed)
        if found and not (messages and _splits_messages(data, guessed)):
            return guessed
    if not messages:
        header = not matching.unnamed(data.table) if options.header is None else options.header
        table = read(source, replace(options, header=header)).table
        note = f"{words.quoted(table.name)} is read without a header, like the first table."
        return replace(
            table, notes=(*table.notes, *[note] * (not header and options.header is None))
        )
    ours, lines = data.columns[0], replace(options, separator="", kinds={"1": "text"})
    table = read(source, replace(lines, header=bool(options.header))).table
    first = table.columns[0].cell(0)
    if options.header is None and (first == ours.name or USUAL_NAME.fullmatch(first)):
        table = read(source, replace(lines, header=True)).table
    return replace(table, columns=(replace(table.columns[0], key=ours.key, name=ours.name),))


def _splits_messages(data: Data, guessed: Table) -> bool:
    """Whether the file may be a message per line: its other columns are not shown to be real."""
    if not matching.unnamed(guessed):
        return len(guessed.columns) == 1 or [c.name for c in guessed.columns] == [
            "column 1",
            data.columns[0].name,
        ]
    label = matching.counterparts(data, guessed).get(data.label.key)
    return label is None or not set(label.as_category.levels) <= set(data.classes)
