"""What is remembered between launches."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

_MOST_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "bayesgui", "bayesgui"
        )

    def text(self, key: str) -> str:
        return str(self._settings.value(key, ""))

    def data(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def set(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)

    def recent(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        self.set("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))

    def folder(self) -> Path:
        return next((path.parent for path in self.recent()), Path.cwd())
