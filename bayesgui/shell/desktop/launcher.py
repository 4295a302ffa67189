"""What every system's entry needs: the command that opens the window, and the icon."""

import sys
from pathlib import Path

from bayesgui.resources import FROZEN, resource

SUMMARY = "See Bayesian learning happen"
DOCUMENT = "bayesgui document"
MEDIA_TYPE = "application/x-bayesgui"
ICON = resource("icons/bayesgui.svg")
WINDOWED = "bayesgui-window"  # the program that opens no console on Windows


def command() -> list[str]:
    """Return the words that start this copy of bayesgui, with no console."""
    program = Path(sys.executable)
    if sys.platform == "win32":
        program = program.with_stem(WINDOWED if FROZEN else "pythonw")
    # Without -P, a script beside the double-clicked file would be imported in a module's place.
    return [str(program)] if FROZEN else [str(program), "-P", "-m", "bayesgui"]


def write_icon(path: Path) -> None:
    """Write the icon at each size of the format that the ending names, .ico or .icns."""
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    side = 1024
    picture = QImage(side, side, QImage.Format.Format_RGBA8888)
    picture.fill(0)
    with QPainter(picture) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (side, side), bytes(picture.constBits())).save(path)
