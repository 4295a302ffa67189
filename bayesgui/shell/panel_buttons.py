"""The buttons that bring back the panels which a small window folds away."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from bayesgui import words
from bayesgui.views.frame import AnyTab
from bayesgui.views.text import Label
from bayesgui.views.widgets.inputs import button

_Switch = Callable[[], None]


class PanelButtons(QWidget):
    """Each is pressed in while its panel is on show."""

    def __init__(self, controls: _Switch, details: _Switch, working: _Switch) -> None:
        super().__init__()
        self.setAccessibleName("Panels")
        self._line = QHBoxLayout(self)
        self._line.setContentsMargins(0, 0, 0, 0)
        self._line.setSpacing(4)
        self._warnings = Label(look="warning")
        self._line.addWidget(self._warnings)
        self._controls = self._add("Controls", controls, "The modes, data and settings (C)")
        self._details = self._add("Details", details, "The other plots, tables and notices (C)")
        self._working = self._add("Working", working, "The last step, and its formula")

    def show_tab(self, tab: AnyTab, narrow: bool) -> None:
        """Only in a `narrow` window do the details fold."""
        details = tab.page is not None and tab.page.has_side
        self._controls.setChecked(tab.shows_controls)
        self._details.setVisible(narrow)
        self._details.setEnabled(details)
        self._details.setChecked(details and not tab.side_folded)
        self._working.setEnabled(tab.has_working)
        self._working.setChecked(not tab.working.isHidden())
        unseen = sum(notice.warning for notice in tab.notices.notices) if tab.side_folded else 0
        self._warnings.setText(f"{words.counted(unseen, 'warning')} in Details" if unseen else "")

    def _add(self, text: str, switch: _Switch, tip: str) -> QPushButton:
        made = button(text, switch, "panel", tip)
        made.setCheckable(True)
        self._line.addWidget(made)
        return made
