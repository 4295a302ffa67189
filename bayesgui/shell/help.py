"""A topic on one page, the glossary, and the sheet of shortcuts."""

import re
from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QWidget

from bayesgui import catalogue
from bayesgui.resources import resource
from bayesgui.shell.explaining import Explainer
from bayesgui.views import theme
from bayesgui.views.widgets.card import Card

_GESTURES = {
    "Scroll, or drag the background": "zoom or pan a scatter plot",
    "Rest the pointer on a term": "see what it means",
    "Double-click": "reset the zoom",
    "Shift and drag": "select points",
    "Right-click": "copy or export a plot or a table",
    "Tab, then Enter": "reach a table's cell, and type in it",
}


class Sheet(QDialog):
    """Stays open beside the window, in two columns."""

    def __init__(self, parent: QWidget, title: str, left: str, right: str) -> None:
        from bayesgui.views.widgets.prose import Prose

        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(
            min(theme.px(1100), parent.width() - 40), min(theme.px(660), parent.height() - 40)
        )
        layout = QHBoxLayout(self)
        for markdown in (left, right):
            page = Prose(title)
            page.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            page.show_markdown(markdown)
            layout.addWidget(Card("", page))
        Explainer(self, self.windowTitle)
        self.show()


def show_topic(parent: QWidget, topic: str) -> Sheet:
    text = resource(f"help/{topic}.md").read_text(encoding="utf-8")
    sections = re.split(r"^(?=#+ )", text.replace("$$\n$$", "$$\n\n$$"), flags=re.MULTILINE)
    return Sheet(parent, catalogue.TITLES[topic], "".join(sections[:-2]), "".join(sections[-2:]))


def show_glossary(parent: QWidget, topic: str) -> Sheet:
    """The topic's own terms are on the left, and all the others on the right."""
    from bayesgui.glossary import terms

    sections: dict[str, str] = {}
    for term in terms():
        text = sections.get(term.section, f"## {term.section}\n\n")
        sections[term.section] = f"{text}**{term.name}** · {term.meaning}\n\n"
    own = sections.pop(catalogue.TITLES[topic])
    return Sheet(parent, "Glossary", own, "".join(sections.values()))


def show_shortcuts(parent: QWidget, menus: Mapping[str, Mapping[str, str]]) -> Sheet:
    """`menus` gives, under each menu's name, what each key does."""
    sections = [
        f"## {name}\n\n" + "\n\n".join(f"**{keys}** · {does}" for keys, does in entries.items())
        for name, entries in {**menus, "Plots and tables": _GESTURES}.items()
        if entries
    ]
    return Sheet(parent, "Shortcuts", "\n\n".join(sections[:4]), "\n\n".join(sections[4:]))
