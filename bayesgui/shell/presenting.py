"""How the window looks: its theme, its size of type, and which panels are folded away."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from bayesgui.models.lesson import LessonModel
from bayesgui.protocol.pose import Pose
from bayesgui.shell.preferences import Preferences
from bayesgui.shell.tabs import Tabs
from bayesgui.views import theme
from bayesgui.views.frame import AnyTab
from bayesgui.views.widgets.card import settle_layouts

if TYPE_CHECKING:
    from bayesgui.shell.panel_buttons import PanelButtons

# Pixels that the window needs at normal size: with every panel out, and with them folded.
_LEAST_ROOM, _FOLDED_ROOM = (1170, 670), (800, 450)
_USUAL_ROOM = QSize(1280, 720)
# The widths at which the main card has room for two panels beside it.
_CONTROLS_AND_DETAILS, _DATA_AND_DETAILS = 1140, 1200
_ALL_PANELS = 1620
_ZOOM_STEP = 1.12


def apply_theme(preferences: Preferences, zoom: float) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    name = preferences.text("theme") or ("dark" if system_dark else "light")
    theme.apply(theme.DARK if name == "dark" else theme.LIGHT, zoom)


class Presenting(QObject):
    data_displaced = Signal()  # the data panel must close, for one that was asked for

    def __init__(
        self, window: QMainWindow, tabs: Tabs, preferences: Preferences, lesson: LessonModel
    ) -> None:
        super().__init__(window)
        self._window, self._tabs, self._preferences, self._lesson = (
            window,
            tabs,
            preferences,
            lesson,
        )
        self._before: tuple[QByteArray, float] | None = None  # the geometry and zoom to return to
        self._tucked = False
        self._declined: Pose | None = None  # one that wanted the controls, which were put away
        self._working: bool | None = None  # whether to show it, if the user has said
        self._buttons: PanelButtons | None = None
        self.beside_data = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        tabs.switched.connect(self.arrange)
        tabs.built.connect(self._adopt)
        lesson.changed.connect(self.arrange)

    @property
    def active(self) -> bool:
        return self._before is not None

    @property
    def narrow(self) -> bool:
        """Whether the controls and the page's side cards must take turns."""
        return self._narrower(_CONTROLS_AND_DETAILS)

    def use_theme(self, name: str) -> None:
        """`name` is "light", "dark", or empty for the system's."""
        self._preferences.set("theme", name)
        self._follow_system()

    def switch_theme(self) -> None:
        self.use_theme("light" if theme.current() is theme.DARK else "dark")

    def switch(self) -> None:
        window, before = self._window, self._before
        self._before = None if before else (window.saveGeometry(), theme.zoom())
        self._tucked = self.active
        window.menuBar().setVisible(not self.active)
        self._rebuild(before[1] if before else self._largest_zoom(_LEAST_ROOM))
        if before:
            window.showNormal()
            window.restoreGeometry(before[0])
        else:
            window.showFullScreen()

    def switch_controls(self) -> None:
        tab = self._tabs.current
        wanted = not tab.shows_controls
        if wanted and self._crowded:
            self.data_displaced.emit()
        self._show_controls(wanted)

    def switch_details(self) -> None:
        """Bring out the page's side cards, or give their place back to the controls."""
        wanted = self._tabs.current.side_folded
        if self._crowded:
            self.data_displaced.emit()
        self._show_controls(not wanted)

    def switch_working(self) -> None:
        tab = self._tabs.current
        if tab.has_working:
            wanted = tab.working.isHidden()
            self._working = None if wanted == tab.working_fits else wanted
            self.arrange()

    def zoom_by(self, steps: int) -> None:
        self.set_zoom(theme.zoom() * _ZOOM_STEP**steps)

    def set_zoom(self, zoom: float) -> None:
        """As large as asked, if the screen has room."""
        self._rebuild(min(max(zoom, 1.0), self._largest_zoom(_FOLDED_ROOM)))
        window = self._window
        if not self.active and not window.isMaximized() and theme.zoom() > 1:
            room = (_USUAL_ROOM * theme.zoom()).boundedTo(window.screen().availableSize())
            window.resize(window.size().expandedTo(room))

    def arrange(self) -> None:
        """Where panels do not all fit, the data comes first, then the controls, then the rest."""
        tab, pose = self._tabs.current, self._lesson.pose(self._tabs.name)
        tab.tuck_controls(self._crowded or (self._tucked and not self._offers_controls(pose)))
        tab.take_pose(pose)
        displaced = self.beside_data and self._narrower(_DATA_AND_DETAILS)
        tab.fold_side(displaced or (self.narrow and tab.shows_controls))
        tab.want_working(self._working)

    def geometry(self) -> QByteArray:
        """The window's, for the next launch, which does not start out presenting."""
        return self._before[0] if self._before else self._window.saveGeometry()

    @property
    def _crowded(self) -> bool:
        return self.beside_data and self._narrower(_ALL_PANELS)

    def _narrower(self, width: int) -> bool:
        return self._window.width() < theme.px(width)

    def _show_controls(self, wanted: bool) -> None:
        tab = self._tabs.current
        if not tab.controls_withheld:
            self._tucked, self._declined = not wanted, tab.pose
        elif wanted != tab.shows_controls:
            tab.peek_at_controls()
        self.arrange()

    def _adopt(self, tab: AnyTab) -> None:
        tab.take_pose(self._lesson.pose(tab.model.name))
        tab.give_way()
        for signal in (tab.folded, tab.model.solved):
            signal.connect(self._offer_panels)

    def _offer_panels(self) -> None:
        """Show the panels' buttons while any is folded, unless it was put away to present."""
        tab = self._tabs.current
        put_away = (self._tucked or self._working is False) and not self.active
        offered = self.narrow or tab.side_folded or not tab.working_fits or put_away
        if offered and not self._buttons:
            from bayesgui.shell.panel_buttons import PanelButtons

            switches = self.switch_controls, self.switch_details, self.switch_working
            self._buttons = PanelButtons(*switches)
            self._window.statusBar().addPermanentWidget(self._buttons)
        if self._buttons:
            self._buttons.setVisible(offered)
            self._buttons.show_tab(tab, self.narrow or tab.side_folded)

    def _rebuild(self, zoom: float) -> None:
        if round(zoom, 2) != theme.zoom():
            with self._tabs.rebuilding():
                apply_theme(self._preferences, round(zoom, 2))
        self.arrange()
        settle_layouts()  # the window's least size must be known before it is resized

    def _offers_controls(self, pose: Pose) -> bool:
        return pose.controls and pose is not self._declined

    def _largest_zoom(self, room: tuple[int, int]) -> float:
        screen = self._window.screen().size()
        return max(min(screen.width() / room[0], screen.height() / room[1]), 1.0)

    def _follow_system(self) -> None:
        """A change of theme restyles every widget, so the tabs that are out of sight go first."""
        self._tabs.drop_unseen(lambda: apply_theme(self._preferences, theme.zoom()))
