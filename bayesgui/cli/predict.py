"""bayesgui predict DOC.bayes TABLE"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bayesgui import catalogue, files
from bayesgui.cli import common, fitting, outputs
from bayesgui.documents import storage
from bayesgui.errors import InputError
from bayesgui.writers.text import as_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("document", type=Path, metavar="DOC.bayes")
    common.add_table_arguments(parser, second=True)
    help = "the tab whose finished fit is used; by default, the one that the document opens on"
    parser.add_argument("--topic", choices=catalogue.TITLES, help=help)
    fitting.add_output(parser)


def run(arguments: Namespace) -> None:
    inputs = arguments.document, arguments.table
    outputs.check_replaceable(arguments.output, inputs, arguments.force)
    if files.is_document(arguments.table) and not files.is_document(arguments.document):
        raise InputError("The document comes first: bayesgui predict DOC.bayes TABLE.")
    with common.showing_progress():
        result = storage.load(arguments.document).finished(arguments.topic)
    fitting.tell([notice for notice in result.notices if notice.warning])
    data, blocks = fitting.predict(arguments, result, arguments.table, arguments.derive)
    if arguments.json or blocks:
        common.answer(arguments, data, as_text(blocks))
