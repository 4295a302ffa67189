"""Light and dark. Whatever paints asks for colours by name as it does, so they switch live."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from string import Template

from msgspec import Struct
from msgspec.structs import asdict
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from bayesgui.resources import resource

TEXT_PIXELS = 13


class Theme(Struct, frozen=True):
    window: str
    card: str
    field: str
    wash: str  # behind what is hovered or selected
    line: str
    edge: str
    faint: str  # what is disabled
    muted: str
    ink: str
    accent: str
    primary: str  # under white text
    warning: str


LIGHT = Theme(
    window="#F3F5F9",
    card="#FFFFFF",
    field="#FFFFFF",
    wash="#E8EEFB",
    line="#E0E4EB",
    edge="#C9CFDA",
    faint="#949CAB",
    muted="#566072",
    ink="#1B2230",
    accent="#2457C5",
    primary="#2457C5",
    warning="#9A4A00",
)
DARK = Theme(
    window="#101319",
    card="#191D25",
    field="#212631",
    wash="#2A3550",
    line="#2C323E",
    edge="#414959",
    faint="#6B7486",
    muted="#A3ACBC",
    ink="#E9ECF2",
    accent="#8AB0FF",
    primary="#3568D8",
    warning="#F2B36B",
)

_applied: list[tuple[Theme, float]] = []
_exporting: list[bool] = []


def current() -> Theme:
    return _applied[0][0] if _applied else LIGHT


def of_window() -> Theme:
    """Return the theme that widgets are styled in, whichever is being used to paint."""
    return _applied[-1][0] if _applied else LIGHT


def zoom() -> float:
    """Return how much larger than normal everything is. Tabs are rebuilt when it changes."""
    return _applied[0][1] if _applied else 1.0


def px(pixels: float) -> int:
    """Scale a widget's length by the zoom. Layers need not: a plot is scaled as a whole."""
    return round(pixels * zoom())


def ui_font(pixels: int = TEXT_PIXELS, bold: bool = False, tabular: bool = False) -> QFont:
    """Return `font` for a widget, at the current zoom."""
    return font(px(pixels), bold, tabular)


def colour(name: str, opacity: float = 1.0) -> QColor:
    """Return a field of the theme, such as "ink", or a literal "#RRGGBB". It is shared."""
    return _colour(name if name.startswith("#") else getattr(current(), name), opacity)


@lru_cache(1024)
def _colour(code: str, opacity: float) -> QColor:
    found = QColor(code)
    found.setAlphaF(opacity)
    return found


def pen(name: str, width: float = 1.0, opacity: float = 1.0, dashed: bool = False) -> QPen:
    made = QPen(colour(name, opacity), width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashed:
        made.setDashPattern([4, 3])
    return made


def font(pixels: int = TEXT_PIXELS, bold: bool = False, tabular: bool = False) -> QFont:
    """Return the bundled face. `tabular` gives digits one width, so changing numbers hold still."""
    return _font(pixels, bold, tabular and not _exporting)


@contextmanager
def plain_digits() -> Iterator[None]:
    """Do without tabular digits meanwhile, which a PDF's reader cannot search or copy."""
    _exporting.append(True)
    try:
        yield
    finally:
        _exporting.pop()


@cache
def _font(pixels: int, bold: bool, tabular: bool) -> QFont:
    made = QFont(_family())
    made.setPixelSize(pixels)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setFeature(QFont.Tag("calt"), 0)  # or a user's "->" would turn into an arrow
    if tabular:
        made.setFeature(QFont.Tag("tnum"), 1)
    return made


def struck_out() -> QFont:
    made = QFont(ui_font())
    made.setStrikeOut(True)
    return made


@cache
def _family() -> str:
    for face in resource("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(face))
    return "Inter"


def apply(theme: Theme, factor: float = 1.0) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if _applied == [(theme, factor)]:
        return
    if not _applied:
        application.setStyle("Fusion")
    _applied[:] = [(theme, factor)]
    application.setStyleSheet("")  # replacing a sheet restyles each widget once per ancestor
    if application.font() != ui_font():
        application.setFont(ui_font())
    application.setPalette(_palette(theme))
    application.setStyleSheet(_sheet(theme))
    _drop_desktop_fonts(application)


def _drop_desktop_fonts(application: QApplication) -> None:
    """Each change of style brings back any fonts that the desktop has for some kinds of widget."""
    kinds = ("QLabel", "QPushButton", "QMenu")
    if any(application.font(kind) != ui_font() for kind in kinds):  # type: ignore[call-overload]
        application.setFont(ui_font())  # which drops them, but tells nobody: it is no new font
        for widget in application.allWidgets():
            application.sendEvent(widget, QEvent(QEvent.Type.ApplicationFontChange))


@contextmanager
def using(theme: Theme) -> Iterator[None]:
    """Have whatever paints meanwhile take this theme's colours. The window must not repaint."""
    _applied.insert(0, (theme, zoom()))
    try:
        yield
    finally:
        del _applied[0]


def dress(widget: QWidget, theme: Theme) -> None:
    """Style one widget and its children in a theme other than the window's."""
    widget.setStyleSheet(f"QWidget {{ color: {theme.ink}; }}\n{_sheet(theme)}")
    widget.setPalette(_palette(theme))


def _sheet(theme: Theme) -> str:
    text = resource("style.qss").read_text(encoding="utf-8")
    sheet = Template(re.sub(r"\b(?!1px)(\d+)px", lambda size: f"{px(int(size[1]))}px", text))
    return sheet.substitute(asdict(theme), icons=resource("icons").as_posix())


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.field), QColor(theme.window))
    for name, roles in (
        (theme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.primary, (role.Highlight, role.Accent)),
        ("#FFFFFF", (role.HighlightedText,)),
        (theme.accent, (role.Link,)),
        (theme.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette
