"""The import dialog's choice of what to do with the table."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QPushButton

from bayesgui import catalogue, words
from bayesgui.models.offers import Offers
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import button

_PICKED = "QPushButton:checked { border: 2px solid palette(link); color: palette(link); }"


class OfferButtons(Card):
    """A button for each tab that suits. The user's pick stands for as long as it is on offer."""

    def __init__(self) -> None:
        super().__init__("What would you like to do?")
        self.topic = ""
        self._picked = ""
        self._buttons: list[QPushButton] = []
        self._group, self._row = QButtonGroup(self), QHBoxLayout()
        self.column.setSpacing(7)
        self.column.addLayout(self._row)
        self.setStyleSheet(_PICKED)
        self.hide()

    def show_offers(self, offers: Offers | None) -> None:
        while self._buttons:
            old = self._buttons.pop()
            old.hide()
            old.deleteLater()
        tabs = offers.tabs if offers else ()
        kept = any(offer.topic == self._picked for offer in tabs)
        self.topic = self._picked if kept else offers.first if offers else ""
        for offer in tabs:
            title = catalogue.TITLES[offer.topic]
            detail = (
                f"{title} · {words.clipped(offer.label, 32 - 5 * len(tabs))}"
                if offer.label
                else title
            )
            tip = f"Open the table in the {title} tab"
            tip += f", to predict {words.quoted(offer.label)}" if offer.label else ""
            made = button(f"{offer.aim}\n{detail}", partial(self._pick, offer.topic), tip=tip)
            made.setAccessibleName(offer.aim)
            made.setCheckable(True)
            self._group.addButton(made)
            made.setChecked(offer.topic == self.topic)
            self._row.addWidget(made, 1)
            made.show()
            self._buttons.append(made)
        self.setVisible(bool(tabs))

    def _pick(self, topic: str) -> None:
        self.topic = self._picked = topic
