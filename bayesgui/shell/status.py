"""The status bar: the table in use, and any slow work with a way to cancel it."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from bayesgui import words
from bayesgui.data.table import Table
from bayesgui.models.runner import Runner
from bayesgui.views import theme
from bayesgui.views.text import Line
from bayesgui.views.widgets.inputs import button, row


class Status(QStatusBar):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.setSizeGripEnabled(False)
        self.setContentsMargins(8, 0, 8, 2)
        self.summary, self.message, self._task = Line(look="muted"), Line(), Line(look="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self.cancel = button("Cancel", runner.cancel, "segment", "Stop the running work (Esc)")
        self.work = row(self._task, self._bar, self.cancel)
        self.addWidget(self.summary, 1)
        self.addPermanentWidget(self.message)
        self.addPermanentWidget(self.work)
        self.work.hide()
        self._forget = QTimer(self, singleShot=True, interval=5000)
        self._forget.timeout.connect(self.message.clear)
        self._poll = QTimer(self, interval=150)  # work that is done by then is never mentioned
        self._poll.timeout.connect(self._show_progress)
        runner.busy_changed.connect(self._follow)

    def minimumSizeHint(self) -> QSize:
        """As tall as with a button in it, so that the plots hold still when one comes."""
        return QSize(0, theme.px(26))

    def announce(self, text: str) -> None:
        self.message.setText(text)
        self._forget.start()

    def show_table(self, table: Table) -> None:
        shape = words.counted(table.rows, "row"), words.counted(len(table.columns), "column")
        parts = [words.clipped(table.name, 60), *shape, table.credit] if table.columns else []
        self.summary.setText(" · ".join(filter(None, parts)))

    def _follow(self) -> None:
        if not self._runner.busy():
            self._poll.stop()
            self.work.hide()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        text, fraction = self._runner.status()
        self._task.setText(text)
        self._bar.setRange(0, 0 if fraction is None else 100)
        self._bar.setValue(round(100 * (fraction or 0)))
        self.work.show()
