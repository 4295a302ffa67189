"""bayesgui [FILE]"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bayesgui import files
from bayesgui.errors import InputError
from bayesgui.shell.platform import start_qt


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table or a .bayes document"
    )
    help = 'add a column to the table by a formula, such as "size=log(body)"'
    parser.add_argument(
        "--derive", action="append", default=[], metavar="NAME=EXPRESSION", help=help
    )


def run(arguments: Namespace) -> None:
    if arguments.file and not arguments.file.exists():
        raise InputError(f"{arguments.file} is neither a file nor a command (see bayesgui --help).")
    if arguments.derive and (not arguments.file or files.is_document(arguments.file)):
        raise InputError("--derive needs a table to open. In a document, use the data panel.")
    start_qt()
    from bayesgui.shell.application import run_window

    run_window(arguments.file, arguments.derive)
