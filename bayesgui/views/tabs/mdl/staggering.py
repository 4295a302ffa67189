"""A layout for trees that are too large for a column per depth, in pixels.

Each box is as wide as its own words. A leaf has its line to itself, so it may run on to the right.
A question has at least two lines, for its answer and its name. If need be, branches are tucked
under their parent's box wherever they are clear of it, so that depth costs little width.
"""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QRectF

from bayesgui.maths.mdl.trees import Path
from bayesgui.topics.mdl.drawing import Box
from bayesgui.views.text import face

PADDING, SYMBOL, BUTTON = 5, 14, 8
TWIG = 8  # from a trunk to its boxes
_INDENT = 10  # from a box's left to its trunk
_APART = 10  # from an ancestor's box, or a box would seem to be its child
_BAR = 4  # the height of the classes' bar, with its margins
_MOST_STRETCH = 2.5
_WHOLE = 300  # pixels, which few names reach
# In order of preference: the type, whether branches are tucked, and where names are cut.
_STYLES = (
    *((pixels, tucked, _WHOLE) for tucked in (False, True) for pixels in (12, 11)),
    *((10, True, longest) for longest in (_WHOLE, 140, 100, 70, 50, 35)),
)


class Staggered(Struct, frozen=True):
    pixels: int
    longest: int  # the width at which names are cut
    detailed: bool  # every box has a line for its rows
    areas: dict[Path, QRectF]  # from the root's left, and the first leaf's middle
    stacked: set[Path]  # whose answer is over the text, and not before it

    def answer(self, box: Box) -> str:
        """A category may be cut short, but not a threshold."""
        return box.answer if box.bounded else face(self.pixels).elided(box.answer, self.longest)

    def text(self, box: Box) -> str:
        return face(self.pixels).elided(box.text, self.longest)


def staggered(boxes: Sequence[Box], width: float, pitch: float) -> Staggered | None:
    """Return the most legible layout that fits, if any does. `pitch` is from leaf to leaf."""
    for pixels, tucked, longest in _STYLES:
        if pixels + 3 > pitch:
            continue
        layout = Staggered(pixels, longest, pitch >= 3 * (pixels + 2) + 2 * _BAR, {}, set())
        _measure(layout, boxes, pitch)
        _pack(layout.areas, boxes, tucked)
        if max(area.right() for area in layout.areas.values()) + BUTTON <= width:
            _stretch(layout, boxes, width - BUTTON)
            return layout
    return None


def _stretch(layout: Staggered, boxes: Sequence[Box], width: float) -> None:
    """Spread the boxes over the width, but leave room for the counts that follow the leaves."""
    stretch = _MOST_STRETCH
    for box in boxes[1:]:
        area, followed = layout.areas[box.path], box.symbol and not layout.detailed
        counts = face(layout.pixels).width(box.detail) + PADDING if followed else 0
        stretch = min(stretch, (width - area.width() - counts) / area.left())
    for area in layout.areas.values():
        area.moveLeft(area.left() * max(stretch, 1))


def _measure(layout: Staggered, boxes: Sequence[Box], pitch: float) -> None:
    measure, line = face(layout.pixels).width, layout.pixels + 2
    parents = {box.path[:-1] for box in boxes if box.path}
    for box in boxes:
        room = pitch * (2 if box.path in parents else 1) - 2
        answer = measure(layout.answer(box))
        rows = [measure(layout.text(box)) + SYMBOL * bool(box.symbol)]
        if box.path and (box.path in parents or room >= 2 * line + _BAR):
            layout.stacked.add(box.path)
            rows.append(answer)
        elif box.path:
            rows[0] += answer + PADDING
        if layout.detailed:
            rows.append(measure(box.detail))
        height = min(len(rows) * line + _BAR + 2, room + 1)
        width = max(rows) + PADDING + (BUTTON + 3 if box.action else PADDING)
        layout.areas[box.path] = QRectF(0, box.line * pitch - height / 2, width, height)


def _pack(areas: dict[Path, QRectF], boxes: Sequence[Box], tucked: bool) -> None:
    """Move each family of boxes, with its trunk, as far left as its ancestors allow."""
    families: dict[Path, list[QRectF]] = {}
    for box in boxes[1:]:
        families.setdefault(box.path[:-1], []).append(areas[box.path])
    for path, children in families.items():  # in preorder, so their ancestors are placed
        parent, top, bottom = areas[path], children[0].top(), children[-1].bottom()
        trunk = parent.left() + _INDENT
        if not tucked or any(_level(parent, child.top(), child.bottom()) for child in children):
            trunk = parent.right() + 3
        for depth in range(len(path)):
            if _level(above := areas[path[:depth]], top - _APART, bottom + _APART):
                trunk = max(trunk, above.right() + BUTTON + 3)
        for child in children:
            child.moveLeft(trunk + TWIG)


def _level(area: QRectF, top: float, bottom: float) -> bool:
    return area.top() < bottom + 1 and top - 1 < area.bottom()
