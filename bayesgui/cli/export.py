"""bayesgui export [DOCUMENT] --topic TOPIC -o FILE"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from bayesgui import words
from bayesgui.cli import common
from bayesgui.data.writing import write_csv
from bayesgui.errors import InputError
from bayesgui.shell.platform import start_qt
from bayesgui.topics import catalogue, storage
from bayesgui.topics.document import Document

_FIGURES = (".png", ".pdf")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "document", nargs="?", type=Path, metavar="DOCUMENT", help="by default, the opening example"
    )
    add("--topic", choices=catalogue.TITLES, required=True)
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="its ending picks the format",
    )
    add(
        "--plot",
        type=common.bounded(1, 99),
        default=1,
        metavar="N",
        help="which plot; 1 is the main one",
    )
    add("--size", type=_size, default=(1800, 1200), metavar="WxH", help="in pixels (1800x1200)")
    add("--dark", action="store_true", help="use the dark theme")
    add("--results", metavar="NAME", help="for .csv: which of the topic's tables")


def run(arguments: Namespace) -> None:
    ending = arguments.output.suffix.lower()
    if ending not in (*_FIGURES, ".csv"):
        raise InputError(
            f"The output's name must end in one of {words.listed((*_FIGURES, '.csv'), 9)}."
        )
    document = storage.load(arguments.document)[0] if arguments.document else Document()
    if ending == ".csv":
        _write_results(document, arguments)
        return
    start_qt(offscreen=True)
    from bayesgui.shell.offstage import export_figure

    export_figure(
        document,
        arguments.topic,
        arguments.output,
        arguments.plot - 1,
        arguments.size,
        arguments.dark,
    )


def _write_results(document: Document, arguments: Namespace) -> None:
    topic, spec = catalogue.topic(arguments.topic), document.spec(arguments.topic)
    table = document.table(spec.table)
    with common.showing_progress():
        result = topic.solve(spec, table)
        sheets = {sheet.name: sheet for sheet in topic.sheets if sheet.when(result)}
        name = arguments.results or next(iter(sheets), "")
        if name not in sheets:
            raise InputError(
                f"The tables that this tab can export are: {words.listed(sheets) or 'none'}."
            )
        write_csv(sheets[name].make(result, table), arguments.output)


def _size(text: str) -> tuple[int, int]:
    width, cross, height = text.lower().partition("x")
    if not cross:
        raise ArgumentTypeError(f"{words.quoted(text)} is not a size such as 1920x1080")
    pixels = common.bounded(200, 8000)
    return pixels(width), pixels(height)
