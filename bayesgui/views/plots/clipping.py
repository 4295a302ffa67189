"""Clipping that survives export to SVG.

Qt's SVG writer puts clip paths in the wrong place. So it is told of none: each clip is drawn as a
pair of marks, which `apply_marks` then turns into a real one.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPaintEngine, QPainter

_SVG = "http://www.w3.org/2000/svg"
_NOT_XML = bytes(code for code in range(32) if code not in b"\t\n\r")
# Plain ASCII, since Qt splits a text wherever it falls back on another font.
_MARK = "clip-6f1c0b9e4d:"


@contextmanager
def clipped(painter: QPainter, area: QRectF) -> Iterator[None]:
    painter.save()
    _mark(painter, area.x(), area.y(), area.width(), area.height())
    painter.setClipRect(area)
    try:
        yield
    finally:
        painter.restore()
        _mark(painter)


def _mark(painter: QPainter, *numbers: float) -> None:
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        painter.save()
        painter.setPen("#000001")  # a state of its own gives the mark a group of its own
        painter.drawText(QPointF(), _MARK + ",".join(map(str, numbers)))
        painter.restore()


def apply_marks(drawing: bytes) -> bytes:
    from xml.etree import ElementTree

    ElementTree.register_namespace("", _SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    root = ElementTree.fromstring(drawing.translate(None, _NOT_XML))
    root.set("version", "1.1")
    root.attrib.pop("baseProfile", None)
    (outer,) = root.findall(f"{{{_SVG}}}g")
    groups, open_groups = list(outer), [outer]
    outer[:] = []
    for number, group in enumerate(groups):
        text = "".join(group.itertext()).strip()
        if text == _MARK:
            open_groups.pop()
        elif text.startswith(_MARK):
            clip = ElementTree.SubElement(outer, f"{{{_SVG}}}clipPath", id=f"clip{number}")
            sides = dict(
                zip(("x", "y", "width", "height"), text.removeprefix(_MARK).split(","), strict=True)
            )
            ElementTree.SubElement(
                clip, f"{{{_SVG}}}rect", sides, transform=group.attrib["transform"]
            )
            within = {"clip-path": f"url(#clip{number})"}
            open_groups.append(ElementTree.SubElement(open_groups[-1], f"{{{_SVG}}}g", within))
        elif len(group):
            open_groups[-1].append(group)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
