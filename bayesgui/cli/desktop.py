"""bayesgui desktop add|remove"""

from argparse import ArgumentParser, Namespace

from bayesgui.cli import outputs
from bayesgui.shell import desktop


def add_arguments(parser: ArgumentParser) -> None:
    help = "add the entry, with which a double-click opens a .bayes file; or remove it"
    parser.add_argument("action", choices=("add", "remove"), help=help)


def run(arguments: Namespace) -> None:
    outputs.write_text((desktop.add() if arguments.action == "add" else desktop.remove()) + "\n")
