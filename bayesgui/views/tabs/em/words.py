"""Each component's most telling words, and its most typical texts."""

import numpy as np
from PySide6.QtCore import QEvent, QObject

from bayesgui import words
from bayesgui.protocol import palette
from bayesgui.topics.em import components
from bayesgui.topics.em.outcomes import MOST_WORDS
from bayesgui.topics.em.result import WordsResult
from bayesgui.views import theme
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.page import FitPage
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid

_HINT = "The most telling words come first · click a text for its working"
_MOST_ACROSS = 6
_LONGEST_TEXT, _LINE_PIXELS = 72, 19


class WordsPage(FitPage[WordsResult]):
    def __init__(self, model: Model) -> None:
        self.bars, self.tags, self._across = Bars(0), Tags(), 1
        self.plot = Plot("Telling words", self.bars, self.tags)
        self.plot.set_axes(Axis(names={}), Axis(names={}))
        self.documents = Grid("Typical documents")
        self.documents.cell_clicked.connect(self._pick_document)
        card = Card("Words", self.plot, hint=_HINT)
        card.column.addWidget(self.documents)
        super().__init__(model, card)
        self.plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._frame()
        return False

    def _frame(self) -> None:
        """Show as many words as there is height for."""
        lines = min(self.plot.height() // theme.px(_LINE_PIXELS) - 2, MOST_WORDS)
        self.plot.frame((0, self._across), (0.5 - max(lines, 1), 1.7))

    def draw(self, result: WordsResult, stepped: bool) -> None:
        mixture, labels = result.run.mixture, components.labels(result.run.mixture)
        shown = np.sort(np.argsort(-mixture.weights, kind="stable")[:_MOST_ACROSS]).tolist()
        longest = max(result.subjects[j].telling.max(initial=0) for j in shown) or 1
        boxes, tags, letters = [], [], 72 // len(shown)
        for place, j in enumerate(shown):
            subject, colour = result.subjects[j], palette.colour(j)
            y = -np.arange(len(subject.words), dtype=float)
            ends = place + 0.92 * np.sqrt((subject.telling / longest).clip(0))
            boxes.append(Boxes(np.array(float(place)), ends, y - 0.42, y + 0.42, colour, 0.3))
            title = f"{words.clipped(labels[j], letters - 6)} ({words.percent(mixture.weights[j])})"
            tags.append(Tag(place, 1.1, title, colour, (1, 0), bold=True))
            spelled = (words.clipped(result.names.of(word)[1], letters) for word in subject.words)
            tags += [Tag(place, at, text, side=(1, 0)) for at, text in zip(y, spelled, strict=True)]
        self.bars.set(boxes)
        self.tags.set(tags)
        self._across = len(shown)
        self._frame()
        self.plot.animate(stepped)
        more = f"The {_MOST_ACROSS} largest components · click a text for its working"
        self.main.hint.setText(more if len(shown) < result.k else _HINT)

        listing = result.report.table("typical documents")
        each = zip(listing.texts(listing.make())[1:], self._places(result), strict=True)
        self.documents.set(
            ["most typical texts"],
            [
                [_document(labels.index(label), row, text, place == result.picked)]
                for (label, row, text), place in each
            ],
        )
        super().draw(result, stepped)

    @staticmethod
    def _places(result: WordsResult) -> list[int]:
        return [int(place) for subject in result.subjects for place in subject.documents]

    def _pick_document(self, line: int) -> None:
        result: WordsResult = self._model.result
        self.pick(int(result.dataset.rows[self._places(result)[line]]))


def _document(component: int, row: str, text: str, picked: bool) -> Cell:
    symbol, tip = (component, palette.colour(component)), f"Row {row}: {text}"
    return Cell(words.clipped(text, _LONGEST_TEXT), symbol=symbol, bold=picked, tip=tip)
