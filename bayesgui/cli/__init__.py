"""The command line. Only the command that was asked for is imported."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from bayesgui import __version__, words
from bayesgui.cli import outputs
from bayesgui.errors import InputError
from bayesgui.progress import Cancelled

# Each is a module here with `add_arguments(parser)` and `run(arguments)`.
COMMANDS = {
    "inspect": "show how a table is read",
    "em": "find groups, by fitting a mixture",
    "naive-bayes": "train, test and apply a naive Bayes classifier",
    "version-space": "find the conjunctions that fit a table",
    "least-squares": "fit a polynomial",
    "cross-entropy": "fit a logistic model",
    "mdl": "find the tree or polynomial with the shortest description",
    "predict": "apply a document's fitted model to a table",
    "export": "write a tab's figure or results to a file, without a display",
    "exercises": "set homework, in numbered variants with a key",
    "desktop": "add bayesgui to the menu of applications, or remove it",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{words.capitalised(message)} (see {self.prog} --help).")

    def _print_message(self, message: str, file: object = None) -> None:
        outputs.write_text(message)  # the help or the version


def main(argv: Sequence[str] | None = None) -> int:
    outputs.use_unicode()
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in COMMANDS else "window"
    try:
        _run(name, words)
    except InputError as error:
        return _refuse(name, str(error))
    except MemoryError:
        return _refuse(name, "There is not enough memory for this.")
    except ModuleNotFoundError as error:
        return _refuse(
            name, f"The Python package {error.name} is missing; install with pip, or use make run."
        )
    except (KeyboardInterrupt, Cancelled):
        return 130
    return 0


def _run(name: str, argv: list[str]) -> None:
    if name in COMMANDS:
        parser = _Parser(f"bayesgui {name}", description=COMMANDS[name].capitalize() + ".")
    else:
        parser = _Parser(
            "bayesgui",
            usage="bayesgui [FILE]\n       bayesgui COMMAND [--help] ...",
            description="See Bayesian learning happen. Without a command, the window opens.",
            epilog="commands:\n"
            + "\n".join(f"  {name:15}{text}" for name, text in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"bayesgui {__version__}")
    command = import_module(f"bayesgui.cli.{name.replace('-', '_')}")
    command.add_arguments(parser)
    arguments = parser.parse_args(_joined(argv))
    from bayesgui.maths.blocks import ONE_BLAS_THREAD

    with ONE_BLAS_THREAD:
        command.run(arguments)


def _joined(argv: list[str]) -> list[str]:
    """Join flags to values that may begin with a minus, as in `--missing -999,NA`."""
    joined: list[str] = []
    for word in argv:
        if joined and joined[-1] in ("--missing", "--derive") and not word.startswith("--"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _refuse(name: str, sentence: str) -> int:
    outputs.tell([sentence])
    if name == "window" and sys.stderr is None:  # a command may be in a script, and must not wait
        from bayesgui.shell.platform import tell_without_console

        tell_without_console(sentence)
    return 2
