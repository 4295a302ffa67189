"""bayesgui inspect TABLE"""

from argparse import ArgumentParser, Namespace

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.summary import summarise
from bayesgui.writers.text import aligned


def add_arguments(parser: ArgumentParser) -> None:
    common.add_table_arguments(parser)


def run(arguments: Namespace) -> None:
    table = common.read(arguments)
    columns, lines = [], [["column", "kind", "role", "missing", ""]]
    for column in table.columns:
        summary = summarise(column)
        first, last = summary.ends or (None, None)
        detail = {
            "date": {"first": first, "last": last},
            "number": {"mean": summary.mean},
            "category": {"categories": column.levels},
            "text": {},
        }
        described = {
            "name": column.name,
            "kind": column.shown_kind,
            "role": column.role,
            "missing": summary.missing,
        }
        columns.append(described | detail[column.shown_kind])  # type: ignore[operator]
        lines.append(
            [
                words.clipped(column.name),
                column.shown_kind,
                column.role,
                f"{summary.missing:,}",
                summary.text,
            ]
        )
    shape = f"{words.counted(table.rows, 'row')}, {words.counted(len(table.columns), 'column')}"
    common.answer(
        arguments,
        {"rows": table.rows, "columns": columns, "notes": table.notes},
        f"{shape}\n\n{aligned(lines, [False] * 5)}",
    )
