"""Every modal question, in one object that tests replace."""

from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

T = TypeVar("T", bound=str)

_OPENABLE = (
    "All files (*);;bayesgui documents (*.bayes);;"
    "Tables (*.csv *.tsv *.txt *.dat *.data *.tab *.arff *.xlsx *.xls *.ods *.npy "
    "*.sav *.zsav *.dta *.parquet *.json *.jsonl *.ndjson *.gz *.zip)"
)
_Button = QMessageBox.StandardButton


class Dialogs:
    def __init__(self, parent: QWidget) -> None:
        self._parent = parent

    def path_to_open(self, folder: Path) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._parent, "Open", str(folder), _OPENABLE)
        return Path(name) if name else None

    def path_to_save(self, title: str, suggestion: Path, formats: dict[str, str]) -> Path | None:
        """`formats` names each allowed ending; the path returned has one of them."""
        filters = {f"{name} (*{ending})": ending for ending, name in formats.items()}
        dialog = QFileDialog(self._parent, title, str(suggestion), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # No default suffix: GNOME's dialog would ask about replacing before Qt added it.
        if not self.run(dialog):
            return None
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() in formats:
            return path
        path = path.with_name(
            path.name + filters.get(dialog.selectedNameFilter(), next(iter(formats)))
        )
        replace = not path.exists() or self.confirm(f"{path.name} already exists. Replace it?")
        return path if replace else None

    def about_unsaved(self, name: str) -> Literal["save", "discard", "cancel"]:
        return self._ask(
            f"Save the changes to {name}?",
            ("save", "Save"),
            ("discard", "Discard"),
            ("cancel", "Cancel"),
        )

    def about_changed_file(self, name: str) -> Literal["save as", "replace", "cancel"]:
        return self._ask(
            f"{name} has been changed by another window or program since this one read it. "
            "Replacing it loses those changes.",
            ("save as", "Save as…"),
            ("replace", "Replace"),
            ("cancel", "Cancel"),
        )

    def about_recovery(self, name: str, when: datetime) -> Literal["recover", "discard", "later"]:
        work = f"unsaved work on {name}" if name else "unsaved work"
        return self._ask(
            f"bayesgui stopped with {work} from {when:%d %B at %H:%M}. Recover it?",
            ("recover", "Recover"),
            ("discard", "Discard"),
            ("later", "Later"),
        )

    def confirm(self, question: str) -> bool:
        return self.run(self._box(question, _Button.Yes | _Button.No)) == _Button.Yes

    def tell(self, sentence: str, details: str = "") -> None:
        box = self._box(sentence, _Button.Ok)
        box.setDetailedText(details)
        self.run(box)

    def run(self, dialog: QDialog) -> int:
        try:
            return dialog.exec()
        finally:
            dialog.deleteLater()

    def _ask(self, text: str, safe: tuple[T, str], losing: tuple[T, str], out: tuple[T, str]) -> T:
        """Each answer comes with its button's label. Enter gives `safe`, and Esc `out`."""
        answers = {_Button.Save: safe, _Button.Discard: losing, _Button.Cancel: out}
        box = self._box(text, _Button.Save | _Button.Discard | _Button.Cancel)
        for button, (_, label) in answers.items():
            box.button(button).setText(label)
        box.setDefaultButton(_Button.Save)
        return answers.get(_Button(self.run(box)), out)[0]

    def _box(self, text: str, buttons: _Button) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "bayesgui", text, buttons, self._parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box
