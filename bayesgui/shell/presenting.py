"""How the window looks: its theme, its size of type, and what is tucked away."""

from PySide6.QtCore import QByteArray, QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from bayesgui.models.lesson import LessonModel
from bayesgui.protocol.pose import Pose
from bayesgui.shell.preferences import Preferences
from bayesgui.shell.tabs import Tabs
from bayesgui.views import theme
from bayesgui.views.widgets.card import settle_layouts

_LEAST_ROOM = (1170, 670)  # pixels that the window needs at normal size
_USUAL_ROOM = QSize(1280, 720)
_BOTH_PANELS = 1620  # the width at which the data panel fits beside the controls
_ZOOM_STEP = 1.12


def apply_theme(preferences: Preferences, zoom: float) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    name = preferences.text("theme") or ("dark" if system_dark else "light")
    theme.apply(theme.DARK if name == "dark" else theme.LIGHT, zoom)


class Presenting(QObject):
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
        self.beside_data = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        tabs.switched.connect(self.arrange)
        tabs.built.connect(lambda tab: tab.take_pose(lesson.pose(tab.model.name)))
        lesson.changed.connect(self.arrange)

    @property
    def active(self) -> bool:
        return self._before is not None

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
        self._rebuild(before[1] if before else self._largest_zoom())
        if before:
            window.showNormal()
            window.restoreGeometry(before[0])
        else:
            window.showFullScreen()

    def switch_controls(self) -> None:
        tab = self._tabs.current
        if tab.controls_withheld:
            tab.peek_at_controls()
            return
        self._tucked = not self._tucked or self._offers_controls(tab.pose)
        self._declined = tab.pose
        self.arrange()

    def zoom_by(self, steps: int) -> None:
        self.set_zoom(theme.zoom() * _ZOOM_STEP**steps)

    def set_zoom(self, zoom: float) -> None:
        """As large as asked, if the screen has room."""
        self._rebuild(min(max(zoom, 1.0), self._largest_zoom()))
        window = self._window
        if not self.active and not window.isMaximized() and theme.zoom() > 1:
            room = (_USUAL_ROOM * theme.zoom()).boundedTo(window.screen().availableSize())
            window.resize(window.size().expandedTo(room))

    def arrange(self) -> None:
        """The data panel takes the controls' place in a window too narrow for both."""
        crowded = self.beside_data and self._window.width() < theme.px(_BOTH_PANELS)
        tab, pose = self._tabs.current, self._lesson.pose(self._tabs.name)
        tab.tuck_controls(crowded or (self._tucked and not self._offers_controls(pose)))
        tab.take_pose(pose)

    def geometry(self) -> QByteArray:
        """The window's, for the next launch, which does not start out presenting."""
        return self._before[0] if self._before else self._window.saveGeometry()

    def _rebuild(self, zoom: float) -> None:
        if round(zoom, 2) != theme.zoom():
            with self._tabs.rebuilding():
                apply_theme(self._preferences, round(zoom, 2))
        self.arrange()
        settle_layouts()  # the window's least size must be known before it is resized

    def _offers_controls(self, pose: Pose) -> bool:
        return pose.controls and pose is not self._declined

    def _largest_zoom(self) -> float:
        screen = self._window.screen().size()
        return max(min(screen.width() / _LEAST_ROOM[0], screen.height() / _LEAST_ROOM[1]), 1.0)

    def _follow_system(self) -> None:
        apply_theme(self._preferences, theme.zoom())
