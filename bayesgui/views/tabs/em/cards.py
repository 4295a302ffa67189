"""The side views' common ground: a card whose title is the choice of which view to show."""

from typing import Any

from PySide6.QtWidgets import QWidget

from bayesgui.models.page import PageModel
from bayesgui.topics.em.spec import EmSpec, Side
from bayesgui.views import theme
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.inputs import Choice

Model = PageModel[EmSpec, Any]  # a card may serve every picture of a mixture, and the coins

_TITLES: dict[Side, str] = {
    "accuracy": "Accuracy",
    "likelihood": "Log-likelihood",
    "bound": "Lower bound",
    "surface": "Surface",
    "bic": "Choose by BIC",
    "labels": "Cross-table",
    "unlikely": "Least likely",
}


class SideCard(Card):
    def __init__(self, model: Model, *contents: QWidget, hint: str = "") -> None:
        super().__init__("", *contents, hint=hint)
        self._model, self.views = model, Choice("Side view")
        self.views.setFixedWidth(theme.px(130))
        self.views.setStyleSheet("font-weight: 600")
        self.views.chosen.connect(lambda side: model.live.change("Change side view", side=side))
        self.header.insertWidget(0, self.views)
        self.figure.show()

    def draw(self, result: Any) -> None:
        self.views.show_value({side: _TITLES[side] for side in result.sides}, result.side)
