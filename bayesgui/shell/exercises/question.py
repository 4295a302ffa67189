"""The card that sets a problem: its words, its data, and perhaps its tab's plot of them."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from bayesgui.documents.document import Document
from bayesgui.exercises.problem import Problem
from bayesgui.shell.export import figures
from bayesgui.shell.export.stage import Stage
from bayesgui.views import theme
from bayesgui.views.widgets.card import Card, Scroller
from bayesgui.views.widgets.problem import stated_facts, stated_table
from bayesgui.views.widgets.tall_prose import TallProse
from bayesgui.writers.blocks import Facts, Rows

_PLOT_HEIGHT = 250


class QuestionCard(Card):
    def __init__(self) -> None:
        self.scroller = Scroller(QWidget())
        super().__init__("Question", self.scroller)
        self.title.setFont(theme.ui_font(15, bold=True))
        self.column.setContentsMargins(*map(theme.px, (16, 12, 8, 10)))

    def show_problem(self, problem: Problem, document: Document) -> None:
        """`document` has any sample that the problem uses."""
        body, prose = QWidget(), TallProse("The question", 15, 8)
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, theme.px(8), 0)
        column.setSpacing(theme.px(10))
        prose.show_markdown(problem.question)
        column.addWidget(prose)
        for block in problem.data:
            if isinstance(block, Facts):
                column.addLayout(stated_facts(block.facts))
            else:
                column.addWidget(_table(block))
        if problem.plot:
            column.insertWidget(1 if len(problem.data) > 1 else -1, _Plot(problem, document))
        column.addStretch()
        self.title.setText(problem.scene.title)
        self.scroller.setWidget(body)
        body.setAutoFillBackground(False)


def _table(rows: Rows) -> QWidget:
    """A table of few, short columns is kept narrow, so that the eye can follow a row."""
    table = stated_table(rows.caption, rows.cells)
    table.setMaximumWidth(theme.px(sum(8 * width + 36 for width in rows.widths())))
    return table


class _Plot(QWidget):
    """A picture, since the live plot would let a student drag or hover the answer out of it."""

    def __init__(self, problem: Problem, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Plot of the data")
        self.setFixedHeight(theme.px(_PLOT_HEIGHT))
        self._problem, self._document, self._image = problem, document, QImage()
        self._stale = QTimer(self, singleShot=True, interval=0)
        self._stale.timeout.connect(self._draw)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._stale.start(0 if self._image.isNull() else 100)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._stale.start(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self._image)

    def _draw(self) -> None:
        assert self._problem.plot
        scene, (result, pose) = self._problem.scene, self._problem.plot
        stage = Stage(self._document, scene.topic)
        try:
            stage.show(result, pose, self._document.at_scene(scene, result.spec))
            if plots := stage.tab.plots():
                part = stage.isolate("plots", self.size() / theme.zoom())
                drawn = figures.of_part(stage.tab, part, scene.title)
                self._image = figures.image(drawn, self.size() * self.devicePixelRatioF())
            self.setVisible(bool(plots))
        finally:
            stage.close()
        self.update()
