"""The strip along the bottom: what just happened, in words and with the current numbers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from bayesgui.protocol.report import Working
from bayesgui.views import theme
from bayesgui.views.text import Label, Line
from bayesgui.views.widgets.card import Scroller
from bayesgui.views.widgets.formula import Formula
from bayesgui.views.widgets.inputs import button

WORKING_HEIGHT, _LOW = 104, 86


class WorkingStrip(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.set_low(False)
        self.title, self.text = Line(look="title"), Label(look="muted", wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.formula = Formula()
        self.copy = button("Copy LaTeX", self.copy_latex, "segment")

        heading = QHBoxLayout()
        heading.addWidget(self.title, 1)
        heading.addWidget(self.copy)
        prose = QWidget()
        prose.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = QVBoxLayout(prose)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(1)
        column.addLayout(heading)
        column.addWidget(Scroller(self.text), 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 6, 12, 6)
        layout.setSpacing(14)
        layout.addWidget(prose, 9)
        layout.addWidget(self.formula, 11)

    def show_working(self, working: Working) -> None:
        self.title.setText(working.title)
        self.text.setText(f"{working.text} {working.hint}".strip())
        self.formula.set(working.formula)
        self.copy.setEnabled(bool(working.formula))

    def set_low(self, low: bool) -> None:
        """A low strip has room for three lines of text, not four."""
        self.setFixedHeight(theme.px(_LOW if low else WORKING_HEIGHT))

    def copy_latex(self) -> None:
        QApplication.clipboard().setText(self.formula.latex)
