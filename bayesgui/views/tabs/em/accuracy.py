"""How many of the withheld labels are predicted: by naive Bayes alone, and after EM."""

import numpy as np

from bayesgui import words
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.em.cards import Model, SideCard

_TITLES = {"naive Bayes": "Naive Bayes on the labelled rows", "EM": "EM on all the rows"}
_PROMPT = "Show fewer labels, and the rest\nwill test the predictions"


class AccuracyCard(SideCard):
    def __init__(self, model: Model) -> None:
        self.bars, self.tags = Bars(0), Tags()
        self.plot = Plot("Accuracy", self.bars, self.tags)
        super().__init__(model, self.plot, hint="On the rows whose labels are withheld")

    def draw(self, result: FitResult) -> None:
        super().draw(result)
        assert result.labels is not None
        boxes, tags, rows = [], [], len(result.labels.withheld)
        for place, (name, right) in enumerate(result.right.items()):
            y, colour = np.array([-1.0 * place]), "accent" if place else "muted"
            boxes.append(
                Boxes(np.zeros(1), np.array([right / rows]), y - 0.2, y + 0.2, colour, 0.4)
            )
            tags.append(Tag(0, 0.2 - place, _TITLES[name], side=(1, 1)))
            tags.append(
                Tag(0, -place, result.report[f"Right by {name}"].text, side=(1, 0), bold=True)
            )
        self.bars.set(boxes)
        self.tags.set(tags or [Tag(0.5, -0.4, _PROMPT, "muted")])
        shares = Axis(spell=lambda share: f"{share:.0%}") if boxes else Axis(names={})
        self.plot.set_axes(shares, Axis(names={}))
        self.plot.frame((-0.03, 1.06), (-1.45, 0.65))
        gain = (result.right["EM"] - result.right["naive Bayes"]) / rows if boxes else 0
        self.figure.setText(
            f"{'+' if gain > 0 else ''}{words.fixed(100 * gain, 1)} points" if gain else ""
        )
