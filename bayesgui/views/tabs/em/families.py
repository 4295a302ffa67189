"""The choice of a family of covariance, each with a small picture of two of its components."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from bayesgui.maths.em.families import FAMILIES, PLAIN, Family, FamilyName
from bayesgui.protocol import palette
from bayesgui.topics.em import method
from bayesgui.topics.em.spec import COVARIANCES
from bayesgui.views import theme
from bayesgui.views.widgets.inputs import Choice

_Index = QModelIndex | QPersistentModelIndex
_MEANINGS: dict[FamilyName, str] = {
    "full": "any ellipse for each",
    "tied": "one ellipse for all",
    "diag": "an upright ellipse for each",
    "spherical": "a circle for each",
}
_HEADINGS = ("volume", "shape", "orientation")
# In pixels: the list's width and a row's height, and where its columns start.
_WIDTH, _ROW, _NAME, _TIES, _MODEL = 356, 22, 54, (130, 196, 262), 312


class FamilyChoice(Choice):
    def __init__(self) -> None:
        super().__init__("Covariance")
        self._delegate = _Rows(self)
        self.families: list[Family] = []

    def show_family(self, chosen: FamilyName, columns: int) -> None:
        """In one column the other families add nothing, and are not offered."""
        names = [name for name in FAMILIES if columns != 1 or name in (*PLAIN, chosen)]
        self.families = [FAMILIES[name] for name in names]
        self.show_value({name: COVARIANCES[name] for name in names}, chosen)
        self.setToolTip(f"{FAMILIES[chosen].model}: {method.described(FAMILIES[chosen])}")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.value:
            with QPainter(self) as painter:
                painter.translate(self.width() - theme.px(42), self.height() / 2)
                painter.scale(0.9 * theme.zoom(), 0.9 * theme.zoom())
                _paint_picture(painter, FAMILIES[self.value])


class _Rows(QStyledItemDelegate):
    """Paints the plain families with their meanings, and the rest as a table under headings."""

    def __init__(self, choice: FamilyChoice) -> None:
        super().__init__(choice)
        self._choice = choice

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(theme.px(_WIDTH - 28), theme.px(_ROW * (2 if _headed(index) else 1)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        family, area, zoom = self._choice.families[index.row()], option.rect, theme.zoom()
        width = area.width() / zoom
        painter.save()
        painter.translate(area.topLeft())
        painter.scale(zoom, zoom)
        painter.setFont(theme.font())
        if _headed(index):
            painter.setPen(theme.colour("line"))
            painter.drawLine(8, 2, int(width) - 8, 2)
            for left, heading in zip((_NAME, *_TIES), ("mclust", *_HEADINGS), strict=True):
                _write(painter, left, heading, "muted")
            painter.translate(0, _ROW)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(QRectF(0, 0, width, _ROW), theme.colour("wash"))
        _write(painter, _NAME, COVARIANCES[family.name], "ink")
        if family.name in PLAIN:
            _write(painter, _TIES[0], _MEANINGS[family.name], "muted")
            _write(painter, _MODEL, family.model, "muted")
        else:
            for left, tie in zip(_TIES, method.ties(family), strict=True):
                _write(painter, left, tie, "ink" if tie == "varies" else "muted")
        painter.translate(_NAME / 2, _ROW / 2)
        _paint_picture(painter, family)
        painter.restore()


def _headed(index: _Index) -> bool:
    return index.row() == len(PLAIN)


def _write(painter: QPainter, left: int, text: str, colour: str) -> None:
    painter.setPen(theme.colour(colour))
    painter.drawText(QRectF(left, 0, _WIDTH, _ROW), Qt.AlignmentFlag.AlignVCenter, text)


def _paint_picture(painter: QPainter, family: Family) -> None:
    """Draw two components about the origin, unlike in whatever the family lets vary."""
    sizes = (6.4, 3.8) if family.volume == "V" else (5.2, 5.2)
    stretches = {"I": (1, 1), "E": (1.45, 1.45), "V": (1.2, 1.8)}[family.shape]
    angles = {"I": (90, 90), "E": (-50, -50), "V": (-50, 45)}[family.orientation]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for index, (size, stretch, angle) in enumerate(zip(sizes, stretches, angles, strict=True)):
        painter.save()
        painter.translate(17 * index - 8, 0)
        painter.rotate(angle)
        painter.setPen(theme.pen(palette.colour(index), 1.2))
        painter.setBrush(theme.colour(palette.colour(index), 0.25))
        painter.drawEllipse(QPointF(), size * stretch, size / stretch)
        painter.restore()
