"""A plot, under its title, as an image or a page."""

import math
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture

from bayesgui.files import replacing
from bayesgui.views import theme
from bayesgui.views.plots.plot import Plot

FORMATS = {".png": "PNG image", ".pdf": "PDF figure"}

_LAYOUT_AREA = 840 * 560  # whatever its pixels, a figure is laid out at about this size
_MARGIN, _TITLE = 12, 28
_PRINT_DENSITY = 3.0


def image(plot: Plot, size: QSize) -> QImage:
    picture = QImage(size, QImage.Format.Format_RGB32)
    _paint(plot, picture, size, vector=False)
    return picture


def write(plot: Plot, size: QSize, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".png":
        image(plot, size).save(buffer, "PNG", 80)  # type: ignore[call-overload]
    else:
        page = QPdfWriter(buffer)
        page.setTitle(plot.accessibleName())
        # The axes are replayed from a QPicture, which rescales itself on any other resolution.
        page.setResolution(QPicture().logicalDpiX())
        page.setPageSize(
            QPageSize(
                _layout(size),
                QPageSize.Unit.Point,
                matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch,
            )
        )
        page.setPageMargins(QMarginsF())
        _paint(plot, page, size, vector=True)
    with replacing(path) as stream:
        stream.write(buffer.data().data())


def _layout(size: QSize) -> QSizeF:
    return QSizeF(size) * math.sqrt(_LAYOUT_AREA / (size.width() * size.height()))


def _paint(plot: Plot, device: QPaintDevice, size: QSize, vector: bool) -> None:
    layout = _layout(size)
    scale = device.width() / layout.width()
    with QPainter(device) as painter:
        painter.fillRect(0, 0, device.width(), device.height(), theme.colour("card"))
        painter.scale(scale, scale)
        area = QRectF(0, 0, layout.width(), layout.height()).adjusted(
            _MARGIN, _MARGIN, -_MARGIN, -_MARGIN
        )
        painter.setFont(theme.font(15, bold=True))
        painter.setPen(theme.colour("ink"))
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, plot.accessibleName())
        plot.draw_on(
            painter, area.adjusted(0, _TITLE, 0, 0), _PRINT_DENSITY if vector else scale, vector
        )
