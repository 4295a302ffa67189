"""bayesgui export [DOCUMENT] (--topic TOPIC | --lesson handout|key|slides) -o FILE"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from bayesgui import catalogue, words
from bayesgui.cli import common, outputs, painting
from bayesgui.data.writing import write_csv
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.shell.export.solving import check_revealed, solution_of
from bayesgui.shell.export.style import AIDS, EDITIONS, LECTURE, PAPERS, Style, usual_paper
from bayesgui.writers.files import FORMATS, write_blocks

_ENDINGS = (".png", ".pdf", ".svg", ".gif", ".md", ".tex", ".csv")
_FOR_FIGURES = ("plot", "size", "steps", "dark", "no-legend", "results", "at-step")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "document",
        nargs="?",
        type=Path,
        metavar="DOCUMENT",
        help="by default, the opening example or the built-in lecture",
    )
    add("--topic", choices=catalogue.TITLES, help="the tab; with --lesson, only its scenes")
    add("--lesson", choices=EDITIONS, help="the whole lesson, as .pdf, .md or .tex")
    add("--solution", action="store_true", help="for .pdf: the worked solution, not a figure")
    add("--paper", choices=PAPERS, help="of a lesson or a solution; by default, your country's")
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
    add("--title", metavar="TEXT", help='of a figure, where "" is none, or of a lesson')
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
    _check_flags(arguments, ending)
    outputs.check_replaceable(arguments.output, [arguments.document], arguments.force)
    with common.showing_progress() as watch, painting.cancelling(watch):
        saved = storage.load(arguments.document) if arguments.document else None
        document, tab = (saved.document, saved.tab) if saved else (Document(), "")
        if arguments.lesson:
            outputs.tell(_write_lesson(document, arguments))
            return
        untouched = arguments.topic not in document.specs
        if tab not in ("", arguments.topic) and untouched:
            outputs.tell([f"That tab is at its opening example; the document was saved on {tab}."])
        if ending == ".csv":
            _write_results(document, arguments)
        elif ending in FORMATS or arguments.solution:
            outputs.tell(_write_solution(document, arguments))
        else:
            _draw(document, arguments)


def _check_flags(arguments: Namespace, ending: str) -> None:
    """Refuse a flag that would have no effect on a lesson or a solution."""
    if not (arguments.topic or arguments.lesson):
        raise InputError("Say what to export: a tab with --topic, or the lesson with --lesson.")
    kind = "--lesson" if arguments.lesson else "--solution" if arguments.solution else ""
    if kind and ending not in (".pdf", *FORMATS):
        raise InputError(f"With {kind}, the output's name must end in .pdf, .md or .tex.")
    given = {
        "--solution": arguments.lesson and arguments.solution,
        "--title": not arguments.lesson and arguments.title is not None,
        "--with": arguments.kept,
        **{f"--{name}": vars(arguments)[name.replace("-", "_")] for name in _FOR_FIGURES},
    }
    if kind and (unused := next((flag for flag, value in given.items() if value), "")):
        raise InputError(f"{unused} does not go with {kind}.")


def _draw(document: Document, arguments: Namespace) -> None:
    runner = painting.painter(arguments.dark)
    from PySide6.QtCore import QSize

    from bayesgui.shell.export import jobs

    ending = arguments.output.suffix.lower()
    size = QSize(*(arguments.size or ((1280, 720) if ending == ".gif" else (1920, 1080))))
    plot = None if arguments.plot is None else arguments.plot - 1
    style = Style(arguments.title, not arguments.no_legend, arguments.kept)
    job = jobs.Job(document, arguments.topic, arguments.output, runner, size, plot, style)
    if ending == ".gif" or arguments.steps:
        job.animation()
    else:
        job.figure()


def _write_lesson(document: Document, arguments: Namespace) -> list[str]:
    runner, source = painting.painter(), arguments.document
    from bayesgui.shell.export.lesson import LessonJob

    title = (arguments.title or "").strip() or (source.stem if source else LECTURE)
    document = document if source else Document(scenes=catalogue.lecture())
    edition, path = arguments.lesson, arguments.output
    return LessonJob(
        document, edition, title, path, runner, arguments.paper, arguments.topic
    ).write()


def _write_solution(document: Document, arguments: Namespace) -> list[str]:
    """Only a PDF needs Qt."""
    blocks, path = solution_of(document, arguments.topic), arguments.output
    if path.suffix.lower() in FORMATS:
        return write_blocks(blocks, path, arguments.paper or usual_paper())
    runner = painting.painter()
    from bayesgui.shell.export.publishing import publish

    return publish(catalogue.TITLES[arguments.topic], blocks, path, runner, arguments.paper)


def _write_results(document: Document, arguments: Namespace) -> None:
    check_revealed(document)
    topic, spec = catalogue.topic(arguments.topic), document.spec(arguments.topic)
    solve = topic.solve if arguments.at_step else topic.finished
    write_csv(solve(spec, document.table(spec.table)).exported(arguments.results), arguments.output)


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
