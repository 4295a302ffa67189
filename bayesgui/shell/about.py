"""Help > About: the version, and each part's credit or licence."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QListWidget, QTextEdit, QWidget

from bayesgui import __version__
from bayesgui.shell import licences
from bayesgui.views import theme
from bayesgui.views.text import Line
from bayesgui.views.widgets.card import Card

_PURPOSE = "See Bayesian learning happen, after chapter 6 of Mitchell's Machine Learning."


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About bayesgui")
        self.resize(
            min(theme.px(900), parent.width() - 40), min(theme.px(560), parent.height() - 40)
        )
        texts = licences.texts()
        self.parts, self.text = QListWidget(), QTextEdit(readOnly=True)
        self.parts.setAccessibleName("Parts")
        self.parts.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setAccessibleName("Credit or licence")
        self.parts.addItems(list(texts))
        self.parts.currentTextChanged.connect(lambda name: self.text.setPlainText(texts[name]))
        self.parts.setCurrentRow(0)
        grid = QGridLayout(self)
        grid.addWidget(Card(f"bayesgui {__version__}", Line(_PURPOSE)), 0, 0, 1, 2)
        grid.addWidget(Card("Made with", self.parts), 1, 0)
        grid.addWidget(Card("", self.text), 1, 1)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 3)
