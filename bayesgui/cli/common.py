"""What the commands share: reading a table, flags' types, progress and answering."""

import time
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import msgspec

from bayesgui import progress, words
from bayesgui.cli import outputs
from bayesgui.data import edits, options
from bayesgui.data.formulas.syntax import split_definition
from bayesgui.data.table import Role, ShownKind, Table
from bayesgui.errors import InputError


def add_table_arguments(parser: ArgumentParser, second: bool = False) -> None:
    """Add TABLE, --json and the import dialog's overrides; for a `second` table, fewer."""
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add = parser.add_argument_group(
        "reading the table (by default, worked out from the file)"
    ).add_argument
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    separators = options.SEPARATORS | {"\\t": "\t"}
    add(
        "--separator",
        type=lambda text: separators.get(text, text),
        metavar="MARK",
        help=f"a character, or {words.listed(options.SEPARATORS, 9)}",
    )
    add("--decimal", type=_one_of(options.DECIMALS), metavar="point|comma")
    add("--quote", type=_one_of(options.QUOTES), metavar="double|single|none")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--missing", type=options.parse_missing, metavar="A,B", help="the words that mean no value")
    add("--dates", choices=options.DATE_ORDERS, help="how to read a date such as 03/04/2024")
    help = 'add a column by a formula, such as "size=log(body)"; may be repeated'
    add("--derive", action="append", default=[], metavar="NAME=EXPRESSION", help=help)
    if second:
        return
    add("--rows", type=_rows, metavar="FIRST:LAST", help="lines of the file, from 1, inclusive")
    add("--sheet", metavar="SHEET", help="a name, or a number from 1")
    for flag, values in (("--kind", get_args(ShownKind)), ("--role", get_args(Role))):
        add(
            flag,
            type=_assignment(values),
            action="append",
            default=[],
            metavar=f"COL={'|'.join(values)}",
        )


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace an input, a read-only file or a document saved from the window",
    )


def shared_options(arguments: Namespace) -> options.Options:
    """The flags that suit a second table too."""
    names = ("encoding", "separator", "decimal", "quote", "header", "missing", "dates")
    return options.Options(**{name: getattr(arguments, name) for name in names})


def read(arguments: Namespace) -> Table:
    from bayesgui.data.reading import read_table

    names = {(name or text.strip()) for name, text in map(split_definition, arguments.derive)}
    chosen = replace(
        shared_options(arguments),
        rows=arguments.rows,
        sheet=arguments.sheet,
        kinds={column: kind for column, kind in arguments.kind if column not in names},
        roles={column: role for column, role in arguments.role if column not in names},
    )
    with showing_progress():
        table = edits.with_definitions(read_table(arguments.table, chosen), arguments.derive)
        for column, role in arguments.role:
            if column in names:
                table = edits.with_role(table, table.find(column).key, role)
    for column, kind in arguments.kind:
        if column in names and kind != table.find(column).kind:
            raise InputError(
                f"{words.quoted(column)} is derived, so its formula decides its kind. bins, cut "
                'and if(condition, "a", "b") give categories.'
            )
    outputs.tell(table.notes)
    return table


def answer(arguments: Namespace, data: dict[str, Any], report: str) -> None:
    """Print one or the other. In JSON, what is not finite becomes null."""
    if arguments.json:
        outputs.write(msgspec.json.encode(data, enc_hook=lambda array: array.tolist()) + b"\n")
    else:
        outputs.write_text(report.replace(words.MINUS, "-") + "\n")


def bounded(low: float, high: float, whole: bool = True) -> Callable[[str], Any]:
    """An argument type: a number within limits."""

    def convert(text: str) -> float:
        try:
            return words.parse_within("it", text, (low, high), whole)
        except InputError as error:
            raise ArgumentTypeError(str(error).removesuffix(".")) from None

    return convert


class _Reporter(progress.Watch):
    """A line on standard error every two seconds, so quick commands stay quiet."""

    def __init__(self) -> None:
        super().__init__()
        self._last = time.monotonic()

    def update(self, text: str, fraction: float | None) -> None:
        if time.monotonic() > self._last + 2:
            self._last = time.monotonic()
            outputs.tell([f"{text}…" if fraction is None else f"{text}… {fraction:.0%}"])


@contextmanager
def showing_progress() -> Iterator[progress.Watch]:
    with progress.watched(watch := _Reporter()):
        yield watch


def _rows(text: str) -> tuple[int, int | None]:
    try:
        return options.parse_rows(text)
    except InputError as error:
        raise ArgumentTypeError(str(error).removesuffix(".")) from None


def _one_of(named: dict[str, str]) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text not in named and text not in named.values():
            raise ArgumentTypeError(f"{words.quoted(text)} is none of {words.listed(named)}")
        return named.get(text, text)

    return convert


def _assignment(values: Sequence[str]) -> Callable[[str], tuple[str, str]]:
    def convert(text: str) -> tuple[str, str]:
        column, _, value = text.rpartition("=")
        if not column or value not in values:
            raise ArgumentTypeError(f"{words.quoted(text)} is not COL={'|'.join(values)}")
        return column, value

    return convert
