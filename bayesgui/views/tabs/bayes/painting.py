"""Text for the layers that lay themselves out in pixels."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from bayesgui.views import theme
from bayesgui.views.text import elided


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str = "ink",
    pixels: int = theme.TEXT_PIXELS,
    bold: bool = False,
    right: bool = False,
) -> float:
    """Paint one line, cut to fit its box, and return its width."""
    painter.setFont(theme.font(pixels, bold))
    painter.setPen(theme.colour(colour))
    text = elided(painter.fontMetrics(), text, box.width())
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
    return painter.drawText(box, flags | Qt.TextFlag.TextDontClip, text).width()
