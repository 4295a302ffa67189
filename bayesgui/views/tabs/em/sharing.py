"""How a side view, the table of components and the notices share the side's height."""

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QLayout, QVBoxLayout, QWidget

from bayesgui.views.tabs.em.cards import SideCard
from bayesgui.views.tabs.em.components import ComponentsGrid
from bayesgui.views.widgets.notices import Notices

_TABLE_SHARE = 0.4  # if it could use more than a row for each component


class Sharing(QVBoxLayout):
    """The view comes first, then a row for each component, and then the notices, which scroll."""

    def setGeometry(self, rect: QRect) -> None:
        # Not by `itemAt`, whose wrappers outlive their items.
        side = self.parentWidget()
        assert side is not None
        widgets = (each for each in side.children() if isinstance(each, QWidget))
        cards = sorted(
            (w for w in widgets if self.indexOf(w) >= 0 and not w.isHidden()), key=self.indexOf
        )
        if not cards or not isinstance(cards[0], SideCard):
            super().setGeometry(rect)
            return
        QLayout.setGeometry(self, rect)
        top, room = rect.top(), rect.height() - self.spacing() * (len(cards) - 1)
        for card, height in zip(cards, _heights(room, *cards), strict=True):
            card.setGeometry(rect.left(), top, rect.width(), height)
            top += height + self.spacing()


def _heights(room: int, view: QWidget, table: QWidget, *others: QWidget) -> list[int]:
    grid = table.findChild(ComponentsGrid)
    assert grid is not None
    for_view, least, most = (
        size.height() for size in (view.sizeHint(), table.minimumSizeHint(), table.sizeHint())
    )
    for_table = min(most - grid.sizeHint().height() + grid.block_height, for_view)
    spare = room - for_view - max(for_table, least)
    notices = [
        min(max(spare, each.least_height), each.sizeHint().height())
        for each in others
        if isinstance(each, Notices)
    ]
    room -= sum(notices)
    height = max(min(max(round(_TABLE_SHARE * room), for_table), most, room - for_view), least)
    return [room - height, height, *notices]
