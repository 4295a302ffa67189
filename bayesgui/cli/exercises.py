"""bayesgui exercises --topic TOPIC [--kind KIND] --count N [--seed N] -o FILE [--key FILE]"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from bayesgui import catalogue, files, words
from bayesgui.cli import common, outputs, painting
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.exercises import homework
from bayesgui.exercises.drawing import Kind
from bayesgui.exercises.kinds import kinds_of
from bayesgui.exercises.scenes import kinds_in
from bayesgui.shell.exercises.handing_out import FORMATS, KEY_FORMATS, HomeworkJob
from bayesgui.shell.export.style import PAPERS, usual_paper
from bayesgui.writers.text import aligned


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("document", nargs="?", type=Path, metavar="DOCUMENT", help="with scenes that are exercises")
    add(
        "--topic",
        action="extend",
        type=_names,
        default=[],
        help=f"a question of each of its kinds: {', '.join(catalogue.TITLES)}, several, or all",
    )
    add("--kind", action="extend", type=_names, default=[], help="only these kinds, in this order")
    add("--list", action="store_true", help="list the kinds, and write nothing")
    for flag, most, default, text in (
        ("--questions", homework.MOST_QUESTIONS, None, "on a sheet, going round the kinds"),
        ("--count", homework.MOST_VARIANTS, 1, "variants of the sheet (1)"),
    ):
        add(flag, type=common.bounded(1, most), default=default, metavar="N", help=text)
    seeds = common.bounded(0, homework.MOST_SEED)
    add("--seed", type=seeds, default=0, metavar="N", help="which picks the numbers (0)")
    add("-o", "--output", type=Path, metavar="FILE", help=f"ending in {' '.join(FORMATS)}")
    add("--key", type=Path, metavar="FILE", help=f"the answers, ending in {' '.join(KEY_FORMATS)}")
    add("--title", default="", metavar="TEXT", help="of each sheet (Homework)")
    add("--paper", choices=PAPERS, help="by default, your country's")
    common.add_force(parser)


def run(arguments: Namespace) -> None:
    source, output, key = arguments.document, arguments.output, arguments.key
    document = storage.load(source).document if source else Document()
    kinds = _chosen(arguments, kinds_in(document))
    if arguments.list:
        rows = [(kind.topic, kind.key, words.clipped(kind.title, 60)) for kind in kinds]
        outputs.write_text(aligned([("topic", "kind", "asks for"), *rows], [False] * 3) + "\n")
        return
    _check_outputs(output, key)
    for path in (output, key):
        outputs.check_replaceable(path, [source], arguments.force)
    job = HomeworkJob(
        arguments.title.strip() or "Homework",
        list(islice(cycle(kinds), arguments.questions or len(kinds))),
        arguments.count,
        arguments.seed,
        output,
        key,
        arguments.paper or usual_paper(),
        document,
        cache(painting.painter),
    )
    with common.showing_progress() as watch, painting.cancelling(watch):
        outputs.tell(job.write())


def _chosen(arguments: Namespace, own: Sequence[Kind]) -> list[Kind]:
    """Return the kinds that are named, or else the topics', or else the document's own."""
    named = dict.fromkeys(arguments.topic)
    if unknown := [name for name in named if name not in (*catalogue.TITLES, "all")]:
        topics = words.listed(catalogue.TITLES, 9)
        raise InputError(f"There is no topic {words.quoted(unknown[0])}; the topics are {topics}.")
    if not (named or arguments.kind or arguments.list):
        if not arguments.document:
            raise InputError("Say what to ask, with --topic or --kind. --list shows the kinds.")
        if not own:
            raise InputError(
                "None of the document's scenes is an exercise. Choose a scene's answers in "
                "Lessons > Edit the lesson, or name built-in kinds with --topic or --kind."
            )
        return list(own)
    known = {
        kind.key: kind
        for topic in (named if named and "all" not in named else catalogue.TITLES)
        for kind in (*kinds_of(topic), *(each for each in own if each.topic == topic))
    }
    if unknown := [name for name in arguments.kind if name not in known]:
        where = f" in {words.listed(named, 8)}" if named else ""
        raise InputError(
            f"There is no kind {words.quoted(unknown[0])}{where}; the kinds are "
            f"{words.listed(known, 40)}."
        )
    return [known[name] for name in arguments.kind or known]


def _check_outputs(output: Path | None, key: Path | None) -> None:
    if output is None:
        raise InputError("Name the file to write, with -o.")
    for what, path, formats in (("output", output, FORMATS), ("key", key, KEY_FORMATS)):
        if path and path.suffix.lower() not in formats:
            raise InputError(f"The {what}'s name must end in one of {words.listed(formats, 9)}.")
        if path and not path.parent.is_dir():
            raise InputError(f"{path.name} cannot be written: there is no folder {path.parent}.")
    if key and (key.resolve() == output.resolve() or files.same_file(key, output)):
        raise InputError("The key needs a name of its own, or it would replace the questions.")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]
