"""A few labelled fields, which are checked before the dialog closes."""

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from bayesgui.errors import InputError
from bayesgui.views.text import Label
from bayesgui.views.widgets.inputs import button, row


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str, *fields: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.refusal = Label(look="warning", wrap=True)
        go = button(verb, self.accept, "primary")
        go.setDefault(True)
        form = QFormLayout(self)
        for field in fields:
            form.addRow(Label(field.accessibleName(), "muted"), field)
        form.addRow(self.refusal)
        form.addRow("", row(button("Cancel", self.reject), go))

    def value(self) -> object:
        """What was chosen. Raises `InputError` if it will not do."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.value()
        except InputError as error:
            self.refusal.setText(str(error))
        else:
            super().accept()
