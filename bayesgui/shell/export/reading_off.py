"""A tab's settings and tables, in the words that it shows them in."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from bayesgui.views.frame import AnyTab
from bayesgui.views.widgets.grid import Grid
from bayesgui.writers.solution import Listing

_MOST_ROWS = 60


def settings(tab: AnyTab) -> list[tuple[str, str]]:
    tab.controls.unfold()
    found = []
    for widget in tab.controls.findChildren(QWidget):
        if not widget.isVisibleTo(tab.controls):
            continue
        if isinstance(widget, QComboBox):
            found.append((widget.accessibleName(), widget.currentText()))
        elif isinstance(widget, QLineEdit):
            found.append((widget.accessibleName(), widget.text()))
        elif isinstance(widget, QCheckBox) and widget.isChecked():
            found.append((widget.text().replace("&&", "&"), "yes"))
    return [(name, value) for name, value in found if value]


def grids(tab: AnyTab) -> list[Listing]:
    return [
        Listing(grid.accessibleName(), grid.texts(_MOST_ROWS), len(grid.cells.rows))
        for grid in tab.findChildren(Grid)
        if grid.isVisibleTo(tab) and grid.cells.rows
    ]
