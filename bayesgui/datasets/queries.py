"""Reading a table to predict. It may be a few rows, so the model's columns settle its layout."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bayesgui import words
from bayesgui.data.options import Options
from bayesgui.data.reading import Source, read
from bayesgui.data.reading.header import USUAL_NAME
from bayesgui.data.table import Column, ShownKind, Table
from bayesgui.datasets.schema import Field, Schema
from bayesgui.errors import InputError


def read_queries(path: Path, options: Options, schema: Schema) -> Table:
    """Keep empty rows, so that the answers line up with the file."""
    source, options = Source.from_path(path), replace(options, empty_rows=True)
    messages = [field.kind for field in schema.inputs] == ["text"] and options.separator is None
    guessed = None
    with suppress(InputError):
        guessed = read(source, options).table
        if schema.counterparts(guessed) and not (messages and _splits_messages(schema, guessed)):
            return _in_our_kinds(guessed, source, options, schema)
    if messages:
        return _messages(source, options, schema)
    if options.header is None:
        with suppress(InputError):
            bare = read(source, replace(options, header=False)).table
            is_row = schema.could_be_cells([column.cell(0) for column in bare.columns])
            if schema.unnamed and is_row and schema.counterparts(bare):
                note = f"{words.quoted(bare.name)} is read without a header, like the first table."
                return replace(bare, notes=(*bare.notes, note))
            guessed = guessed or (bare if is_row else None)
            named = read(source, replace(options, header=True)).table
            if not schema.unnamed and schema.counterparts(named):
                return named
    return guessed or read(source, options).table  # matching it, or reading it, says what is wrong


def _in_our_kinds(guessed: Table, source: Source, options: Options, schema: Schema) -> Table:
    """Read columns again in the model's kinds if that saves cells, as it may among a few rows."""
    theirs = schema.counterparts(guessed)

    def lost(field: Field, column: Column) -> int:
        return int(field.read(column).missing.sum())

    unlike = {
        field: theirs[field.key]
        for field in schema.inputs
        if field.key in theirs
        and theirs[field.key].kind == "number"
        and theirs[field.key].shown_kind != _kind(field)
        and lost(field, theirs[field.key]) > theirs[field.key].missing.sum()
    }
    if not unlike:
        return guessed
    kinds = {column.name: _kind(field) for field, column in unlike.items()}
    again = read(source, replace(options, kinds={**options.kinds, **kinds})).table
    if all(lost(f, again.column(c.key)) >= lost(f, c) for f, c in unlike.items()):
        return guessed
    listed = words.listed(f"{words.quoted(name)} is a {kind}" for name, kind in kinds.items())
    return replace(again, notes=(*again.notes, f"As in the first table, {listed}."))


def _kind(field: Field) -> ShownKind:
    return "date" if field.dated else field.kind


def _messages(source: Source, options: Options, schema: Schema) -> Table:
    """Read a message from each line."""
    ours, lines = schema.inputs[0], replace(options, separator="", kinds={"1": "text"})
    table = read(source, replace(lines, header=bool(options.header))).table
    first = table.columns[0].cell(0)
    if options.header is None and (first == ours.name or USUAL_NAME.fullmatch(first)):
        table = read(source, replace(lines, header=True)).table
    return replace(table, columns=(replace(table.columns[0], key=ours.key, name=ours.name),))


def _splits_messages(schema: Schema, guessed: Table) -> bool:
    """Say whether the file may be a message per line: nothing shows other columns to be real."""
    found = [column.name for column in guessed.columns]
    if not guessed.unnamed:
        return len(found) == 1 or found == ["column 1", schema.inputs[0].name]
    label = schema.counterparts(guessed).get(schema.label.key) if schema.label else None
    known = set(schema.label.levels if schema.label else ())
    return label is None or not set(label.as_category.levels) <= known
