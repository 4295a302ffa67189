"""How a widget reaches the tab that it is in, without being handed it."""

from typing import TypeVar

from PySide6.QtWidgets import QWidget

T = TypeVar("T")


def enclosing(widget: QWidget, kind: type[T]) -> T | None:
    """Return the nearest of the widget's ancestors that is of this kind."""
    parent = widget.parentWidget()
    while parent is not None and not isinstance(parent, kind):
        parent = parent.parentWidget()
    return parent
