"""Hypotheses in rows from S down to G, joined where one is a step more general than another."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from msgspec import Struct
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.protocol import palette
from bayesgui.views import theme
from bayesgui.views.plots.layer import Hover, Layer, View
from bayesgui.views.text import elided

SPECIFIC, GENERAL = palette.colour(2), palette.colour(3)

_GAP, _PADDING, _DOT, _HEIGHT, _LINE = 6, 7, 4.5, 22, 15
_LEAST_HEIGHT, _LEAST_DOT = 13, 4  # of a label, and across a dot
_CENTRED = Qt.AlignmentFlag.AlignCenter

_Laid = tuple[list[str], list[float], float]  # a row's labels, their widths and its height


class Node(Struct, frozen=True):
    text: str
    hypothesis: Conjunction | None = None  # None for a remark
    boundary: str = ""  # "S", "G" or both, or the step at which Find-S came to it


class Lattice(Layer):
    """A row whose labels do not fit is drawn as dots, which say what they are when hovered."""

    def __init__(
        self, describe: Callable[[Conjunction], str], clicked: Callable[[Conjunction], None]
    ) -> None:
        super().__init__()
        self._describe, self._clicked = describe, clicked
        self.rows: Sequence[Sequence[Node]] = ()
        self._links: Sequence[tuple[int, int]] = ()
        self._picked: Conjunction | None = None
        self._named = (0, -1)

    def set(
        self,
        rows: Sequence[Sequence[Node]],
        links: Sequence[tuple[int, int]],
        picked: Conjunction | None,
        named: tuple[int, int] = (0, -1),
    ) -> None:
        """Show rows of nodes. `links` number the nodes through all the rows in order.

        Two rows are `named` even where the others have room only for dots.
        """
        self.rows, self._links, self._picked, self._named = rows, links, picked, named
        self.changed()

    def boxes(self, view: View) -> list[tuple[Node, QRectF, str]]:
        """Return each node, where it lies, and its label, which is empty for a dot."""
        area, found = view.rect.adjusted(2, 1, -2, -1), []
        # A row may take the height that the others leave, so that a long S is shown whole.
        pitch = area.height() / max(len(self.rows), 1)
        most = area.height() - (len(self.rows) - 1) * (_HEIGHT + 2)
        if all(node.hypothesis is None for nodes in self.rows for node in nodes):
            most = pitch
        laid = [_row(nodes, area.width(), min(_HEIGHT, pitch - 2), most) for nodes in self.rows]
        if pitch - 2 < _LEAST_HEIGHT and len(self.rows) > 2:
            laid = self._two_named(area, laid)
        leading = (area.height() - sum(height for _, _, height in laid)) / max(len(laid), 1)
        top = area.top() + leading / 2
        for nodes, (texts, widths, height) in zip(self.rows, laid, strict=True):
            spare = area.width() - sum(widths)
            gap = min(max(spare / (len(nodes) + 1), min(_GAP, spare / max(len(nodes) - 1, 1))), 44)
            first = area.left() + (spare - gap * (len(nodes) - 1)) / 2
            lefts = accumulate((width + gap for width in widths), initial=first)
            found += [
                (node, QRectF(left, top, width, height), text)
                for node, left, width, text in zip(nodes, lefts, widths, texts, strict=False)
            ]
            top += height + leading
        return found

    def _two_named(self, area: QRectF, dots: list[_Laid]) -> list[_Laid]:
        """Label two rows where there is no room to label them all, and shrink the others' dots."""
        height = _LEAST_HEIGHT + 4
        dot = min((area.height() - 2 * height) / (len(dots) - 2) - 2, 2 * _DOT)
        if dot < _LEAST_DOT:
            return dots
        laid = [([""] * len(row), [dot] * len(row), dot) for row in self.rows]
        for at in self._named:
            laid[at] = _row(self.rows[at], area.width(), height, height)
        return laid

    def paint(self, painter: QPainter, view: View) -> None:
        boxes = self.boxes(view)
        tops = [QPointF(box.center().x(), box.top()) for _, box, _ in boxes]
        feet = [QPointF(box.center().x(), box.bottom()) for _, box, _ in boxes]
        painter.setPen(theme.pen("faint", 1, 0.9 if len(self._links) < 40 else 0.45))
        painter.drawLines([QLineF(feet[upper], tops[lower]) for upper, lower in self._links])
        painter.setFont(theme.font(12))
        for node, box, text in boxes:
            if node.hypothesis is not None:
                colour = {"": palette.colour(0), "G": GENERAL}.get(node.boundary, SPECIFIC)
                picked = node.hypothesis == self._picked
                painter.setPen(theme.pen("ink", 2) if picked else theme.pen(colour, 1))
                painter.setBrush(theme.colour(colour, 0.13 if text else 1))
                painter.drawRoundedRect(box, 5, 5)
            if text:
                painter.setPen(theme.colour("muted" if node.hypothesis is None else "ink"))
                painter.drawText(
                    box.adjusted(4, 0, -4, 0), _CENTRED | Qt.TextFlag.TextWordWrap, text
                )

    def click(self, view: View, position: QPointF) -> bool:
        hypothesis = self._under(view, position)
        if hypothesis is not None:
            self._clicked(hypothesis)
        return hypothesis is not None

    def hover(self, view: View, position: QPointF) -> Hover | None:
        hypothesis = self._under(view, position)
        if hypothesis is None:
            return None
        return Hover(self._describe(hypothesis), Qt.CursorShape.PointingHandCursor)

    def _under(self, view: View, position: QPointF) -> Conjunction | None:
        near = (
            n for n, box, _ in self.boxes(view) if box.adjusted(-3, -3, 3, 3).contains(position)
        )
        return next((node.hypothesis for node in near), None)


def _row(nodes: Sequence[Node], width: float, height: float, most_height: float) -> _Laid:
    metrics = QFontMetricsF(theme.font(12))
    texts = [f"{node.boundary}:  {node.text}" if node.boundary else node.text for node in nodes]
    widths = [metrics.horizontalAdvance(text) + 2 * _PADDING for text in texts]
    if len(nodes) == 1 and widths[0] > width:
        line = 0.88 * width  # wrapping leaves a ragged edge
        lines = min(widths[0] // line + 1, max((most_height - 8) // _LINE, 1))
        whole = texts[0].replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        text = elided(metrics, whole, lines * line)
        return [text], [width], _LINE * lines + 6
    if sum(widths) + _GAP * (len(nodes) - 1) > width or height < _LEAST_HEIGHT:
        return [""] * len(nodes), [2 * _DOT] * len(nodes), 2 * _DOT
    return texts, widths, height
