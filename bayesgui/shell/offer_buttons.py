"""The import dialog's choice of what to do with the table."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QPushButton

from bayesgui import catalogue, words
from bayesgui.models.offers import Offer, Offers
from bayesgui.views import theme
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import Choice, button

_PICKED = "QPushButton:checked { border: 2px solid palette(link); color: palette(link); }"


class OfferButtons(Card):
    """A button for each tab that suits, and the column that the chosen tab is to predict.

    The user's picks stand for as long as they are on offer.
    """

    label_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("What would you like to do?")
        self.topic = ""
        self._picked = self._clicked = ""  # by a click or by its column, and by a click
        self._labels: dict[str, str] = {}  # that the user has chosen, by topic
        self._offers: dict[str, Offer] = {}
        self._columns: tuple[str, ...] = ()  # that can be predicted
        self._buttons: list[QPushButton] = []
        self._group, self._row = QButtonGroup(self), QHBoxLayout()
        self._predict, line = Choice("Predict", "Nothing"), QHBoxLayout()
        self._predict.setFixedWidth(theme.px(220))
        line.addWidget(Label("Predict", "muted"))
        line.addWidget(self._predict)
        line.addStretch(1)
        self.column.setSpacing(7)
        self.column.addLayout(self._row)
        self.column.addLayout(line)
        self.setStyleSheet(_PICKED)
        self.hide()
        self._predict.chosen.connect(self._pick_label)

    @property
    def label(self) -> str:
        """Return the name of the column that the user chose for the tab, if it is on offer."""
        chosen, offer = self._labels.get(self.topic, ""), self._offers.get(self.topic)
        return chosen if offer and chosen in offer.labels else ""

    def show_offers(self, offers: Offers | None) -> None:
        while self._buttons:
            old = self._buttons.pop()
            old.hide()
            old.deleteLater()
        self._offers = {offer.topic: offer for offer in offers.tabs} if offers else {}
        kept = self._picked in self._offers
        self.topic = self._picked if kept else offers.first if offers else ""
        self._columns = offers.labels if offers else ()
        for offer in self._offers.values():
            title, label = catalogue.TITLES[offer.topic], self._label_of(offer)
            room = 32 - 5 * len(self._offers)
            detail = f"{title} · {words.clipped(label, room)}" if label else title
            tip = f"Open the table in the {title} tab"
            tip += f", to predict {words.quoted(label)}" if label else ""
            made = button(f"{offer.aim}\n{detail}", partial(self._pick, offer.topic), tip=tip)
            made.setAccessibleName(offer.aim)
            made.setCheckable(True)
            self._group.addButton(made)
            made.setChecked(offer.topic == self.topic)
            self._row.addWidget(made, 1)
            made.show()
            self._buttons.append(made)
        self.setVisible(bool(self._offers))
        self._show_label()

    def _label_of(self, offer: Offer) -> str:
        chosen = self._labels.get(offer.topic, "")
        return chosen if chosen in offer.labels else offer.label

    def _show_label(self) -> None:
        if offer := self._offers.get(self.topic):
            self._predict.show_value({name: name for name in self._columns}, self._label_of(offer))
            self._predict.setEnabled(bool(self._columns))

    def _pick(self, topic: str) -> None:
        self.topic = self._picked = self._clicked = topic
        self._show_label()

    def _pick_label(self, name: str) -> None:
        """Turn to a tab that usually predicts such a column, unless the one clicked can."""
        offers = self._offers[self.topic], *self._offers.values()
        able = (each for each in offers if name in (each.label, *each.labels))
        self.topic = max(able, key=lambda o: (o.topic == self._clicked, name in o.usual)).topic
        self._picked, self._labels = self.topic, {self.topic: name}
        self.label_chosen.emit(name)
