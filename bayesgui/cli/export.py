"""bayesgui export [DOCUMENT] --topic TOPIC -o FILE"""

import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bayesgui import catalogue, words
from bayesgui.cli import common, outputs
from bayesgui.data.writing import write_csv
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.progress import Watch
from bayesgui.shell.export.style import AIDS, Style
from bayesgui.shell.platform import start_qt
from bayesgui.writers.files import FORMATS, write_blocks
from bayesgui.writers.solution import worked_solution

_ENDINGS = (".png", ".pdf", ".svg", ".gif", ".md", ".tex", ".csv")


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
        help=f"ending in {' '.join(_ENDINGS)}",
    )
    add(
        "--plot",
        type=common.bounded(1, 99),
        metavar="N",
        help="one plot, not the whole tab; 1 is the main one",
    )
    add("--size", type=_size, metavar="WxH", help="in pixels (1920x1080; 1280x720 for a GIF)")
    add("--title", metavar="TEXT", help='a figure\'s title; "" for none')
    add("--no-legend", action="store_true", help="leave out a figure's legend")
    add(
        "--with",
        dest="kept",
        type=_aids,
        default=frozenset(),
        metavar="A,B",
        help=f"keep in a figure any of {', '.join(AIDS)}; or all",
    )
    add("--steps", action="store_true", help="for .pdf: a page per step")
    add("--dark", action="store_true", help="use the dark theme")
    add("--results", metavar="NAME", help="for .csv: which of the tab's tables")
    add("--at-step", action="store_true", help="for .csv: the saved step, not the finished run")
    common.add_force(parser)


def run(arguments: Namespace) -> None:
    ending = arguments.output.suffix.lower()
    if ending not in _ENDINGS:
        raise InputError(f"The output's name must end in one of {words.listed(_ENDINGS, 9)}.")
    if arguments.steps and ending in (".png", ".svg", ".csv"):
        raise InputError("A page per step needs an output that ends in .pdf.")
    outputs.check_replaceable(arguments.output, [arguments.document], arguments.force)
    with common.showing_progress() as watch, _cancelling(watch):
        saved = storage.load(arguments.document) if arguments.document else None
        document, tab = (saved.document, saved.tab) if saved else (Document(), "")
        untouched = arguments.topic not in document.specs
        if tab not in ("", arguments.topic) and untouched:
            outputs.tell([f"That tab is at its opening example; the document was saved on {tab}."])
        (_write_text if ending in (".csv", *FORMATS) else _draw)(document, arguments)


@contextmanager
def _cancelling(watch: Watch) -> Iterator[None]:
    """Have Ctrl-C stop the work at its next check. An exception in mid-paint would crash Qt."""
    usual = signal.signal(signal.SIGINT, lambda *_: watch.cancel())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _draw(document: Document, arguments: Namespace) -> None:
    start_qt(offscreen=True)
    from PySide6.QtCore import QSize

    from bayesgui.models.runner import Runner
    from bayesgui.shell.export import jobs
    from bayesgui.views import theme

    theme.apply(theme.DARK if arguments.dark else theme.LIGHT)
    ending = arguments.output.suffix.lower()
    size = QSize(*(arguments.size or ((1280, 720) if ending == ".gif" else (1920, 1080))))
    plot = None if arguments.plot is None else arguments.plot - 1
    style = Style(arguments.title, not arguments.no_legend, arguments.kept)
    runner = Runner(synchronous=True)
    job = jobs.Job(document, arguments.topic, arguments.output, runner, size, plot, style)
    if ending == ".gif" or arguments.steps:
        job.animation()
    else:
        job.figure()


def _write_text(document: Document, arguments: Namespace) -> None:
    """Results and worked solutions come from the report, and need no Qt."""
    topic, spec = catalogue.topic(arguments.topic), document.spec(arguments.topic)
    table, path = document.table(spec.table), arguments.output
    if path.suffix.lower() in FORMATS:
        write_blocks(worked_solution(catalogue.TITLES[arguments.topic], topic, spec, table), path)
    else:
        result = (topic.solve if arguments.at_step else topic.finished)(spec, table)
        write_csv(result.exported(arguments.results), path)


def _aids(text: str) -> frozenset[str]:
    names = frozenset(AIDS if text == "all" else (name.strip() for name in text.split(",")))
    if unknown := sorted(names - set(AIDS)):
        raise ArgumentTypeError(f"{words.quoted(unknown[0])} is none of {', '.join(AIDS)} or all")
    return names


def _size(text: str) -> tuple[int, int]:
    width, cross, height = text.lower().partition("x")
    if not cross:
        raise ArgumentTypeError(f"{words.quoted(text)} is not a size such as 1920x1080")
    pixels = common.bounded(200, 8000)
    return pixels(width), pixels(height)
