"""An entry in the menu of applications, which also opens double-clicked documents.

Each system's module has `is_added`, `add` and `remove`, and keeps to the user's own folders.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import metadata
from typing import TYPE_CHECKING

from bayesgui import files
from bayesgui.errors import InputError
from bayesgui.resources import FROZEN

if sys.platform == "win32":
    from bayesgui.shell.desktop import windows as _system
elif sys.platform == "darwin":
    from bayesgui.shell.desktop import macos as _system
else:
    from bayesgui.shell.desktop import freedesktop as _system

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMenu

    from bayesgui.shell.dialogs import Dialogs


def add() -> str:
    """Make the entry, or point it at this copy of bayesgui. Returns what to tell the user."""
    if not (FROZEN or any(metadata.distributions(name="bayesgui"))):
        raise InputError("The desktop cannot start a copy of bayesgui that is not installed.")
    with _explaining("added to"):
        _system.add()
    return f"bayesgui is now in {_system.PLACE}, and opens .bayes files."


def remove() -> str:
    """Take away all that `add` made. Returns what to tell the user."""
    added = _system.is_added()
    with _explaining("removed from"):
        _system.remove()  # in any case, since an add that failed may have left a part
    return f"bayesgui {'is no longer' if added else 'was not'} in {_system.PLACE}."


def fill_menu(dialogs: "Dialogs", menu: "QMenu") -> None:
    def run(act: Callable[[], str]) -> None:
        try:
            dialogs.tell(act())
        except InputError as error:
            dialogs.tell(str(error))

    menu.addAction(f"&Add bayesgui to {_system.PLACE}", lambda: run(add))
    menu.addAction("&Remove it", lambda: run(remove)).setEnabled(_system.is_added())


@contextmanager
def _explaining(done: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"bayesgui could not be {done} {_system.PLACE}: {files.reason(error)}."
        ) from error
