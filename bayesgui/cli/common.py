"""What the commands share: reading a table, reporting, and saving a document."""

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
from bayesgui.data import options
from bayesgui.data.table import Kind, Role, Table
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.protocol.topic import Result, checked


def add_table_arguments(parser: ArgumentParser, topic: bool = True) -> None:
    """TABLE, --json and the import dialog's overrides; for a `topic`, --save too."""
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    if topic:
        parser.add_argument(
            "--save",
            type=_document_path,
            metavar="DOC.bayes",
            help="keep the result for the window",
        )
        add_force(parser)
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
    add(
        "--rows",
        type=options.parse_rows,
        metavar="FIRST:LAST",
        help="lines of the file, from 1, inclusive",
    )
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--sheet", metavar="SHEET", help="a name, or a number from 1")
    add("--missing", type=options.parse_missing, metavar="A,B", help="the words that mean no value")
    for flag, values in (("--kind", get_args(Kind)), ("--role", get_args(Role))):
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
    names = ("encoding", "separator", "decimal", "quote", "header", "missing")
    return options.Options(**{name: getattr(arguments, name) for name in names})


def read(arguments: Namespace) -> Table:
    from bayesgui.data.reading import read_table

    for name in ("save", "output"):
        inputs = arguments.table, getattr(arguments, "predict", None)
        outputs.check_replaceable(
            getattr(arguments, name, None), inputs, "force" in arguments and arguments.force
        )
    chosen = replace(
        shared_options(arguments),
        rows=arguments.rows,
        sheet=arguments.sheet,
        kinds=dict(arguments.kind),
        roles=dict(arguments.role),
    )
    with showing_progress():
        table = read_table(arguments.table, chosen)
    outputs.tell(table.notes)
    return table


def column_keys(table: Table, references: str | None) -> tuple[str, ...] | None:
    """The keys of `--columns a,b`; None, for every usable column, if it was not given."""
    if references is None:
        return None
    whole = any(column.name == references for column in table.columns)  # a name with a comma
    return tuple(
        table.find(part).key for part in ([references] if whole else references.split(","))
    )


def finish(
    arguments: Namespace,
    topic: str,
    table: Table,
    result: Result[Any],
    data: dict[str, Any],
    report: str,
) -> None:
    """End a topic's command: its notices, the document if asked for, then `data` or `report`."""
    if arguments.save:
        document, key = Document().with_table(table)
        spec = checked(msgspec.structs.replace(result.spec, table=key))
        storage.save(document.with_spec(topic, spec), topic, arguments.save, "command")
    outputs.tell(notice.text for notice in result.notices)
    answer(arguments, data, report)


def answer(arguments: Namespace, data: dict[str, Any], report: str) -> None:
    """Print one or the other. In JSON, what is not finite becomes null."""
    if arguments.json:
        outputs.write(msgspec.json.encode(data, enc_hook=lambda array: array.tolist()) + b"\n")
    else:
        outputs.write_text(report.replace(words.MINUS, "-") + "\n")


def aligned(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Rows as columns of text, the first `left` of them aligned left."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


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


def _document_path(text: str) -> Path:
    if not text.lower().endswith(storage.SUFFIX):
        raise ArgumentTypeError(f"a document's name must end in {storage.SUFFIX}")
    return Path(text)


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
