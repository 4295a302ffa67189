"""Every modal question, in one object that tests replace."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

_OPENABLE = (
    "All files (*);;bayesgui documents (*.bayes);;"
    "Tables (*.csv *.tsv *.txt *.dat *.data *.tab *.arff *.xlsx *.xls *.ods *.npy)"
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
        dialog.setDefaultSuffix(next(iter(formats)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        if not self.run(dialog):
            return None
        path = Path(dialog.selectedFiles()[0])
        if path.suffix.lower() in formats:
            return path
        path = path.with_name(path.name + filters[dialog.selectedNameFilter()])
        replace = not path.exists() or self.confirm(f"{path.name} already exists. Replace it?")
        return path if replace else None

    def about_unsaved(self, name: str) -> Literal["save", "discard", "cancel"]:
        box = self._box(
            f"Save the changes to {name}?", _Button.Save | _Button.Discard | _Button.Cancel
        )
        box.setDefaultButton(_Button.Save)
        answer = self.run(box)
        return (
            "save"
            if answer == _Button.Save
            else "discard"
            if answer == _Button.Discard
            else "cancel"
        )

    def confirm(self, question: str) -> bool:
        return self.run(self._box(question, _Button.Yes | _Button.No)) == _Button.Yes

    def about_recovery(self, when: datetime) -> Literal["recover", "discard", "later"]:
        text = f"bayesgui stopped with unsaved work from {when:%d %B at %H:%M}. Recover it?"
        box = self._box(text, _Button.Open | _Button.Discard | _Button.Cancel)
        box.button(_Button.Open).setText("Recover")
        box.button(_Button.Discard).setText("Discard")
        box.button(_Button.Cancel).setText("Later")
        box.setDefaultButton(_Button.Open)
        answer = self.run(box)
        return (
            "recover"
            if answer == _Button.Open
            else "discard"
            if answer == _Button.Discard
            else "later"
        )

    def tell(self, sentence: str, details: str = "") -> None:
        box = self._box(sentence, _Button.Ok)
        box.setDetailedText(details)
        self.run(box)

    def run(self, dialog: QDialog) -> int:
        try:
            return dialog.exec()
        finally:
            dialog.deleteLater()

    def _box(self, text: str, buttons: _Button) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "bayesgui", text, buttons, self._parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        return box
