"""The coefficients as log-odds and odds ratios, with their intervals."""

from typing import Any

from bayesgui import words
from bayesgui.models.page import PageModel
from bayesgui.topics.cross_entropy.fit import FitResult, LogOddsResult
from bayesgui.topics.cross_entropy.regions import RegionsResult
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec
from bayesgui.views.page import Page
from bayesgui.views.text import Label
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.coefficients import FactsCard, IntervalsCard, show_coefficients

_HEADINGS = {
    "class": "class",
    "term": "term",
    "coefficient": "log-odds",
    "standard error": "std. error",
    "p-value": "p-value",
    "odds ratio": "odds ratio",
    "odds interval": "its 95% interval",
}


class CoefficientsPage(Page[LogOddsResult]):
    """`left` is the number of the table's columns that name its rows."""

    left = 1

    def __init__(self, model: PageModel[CrossEntropySpec, Any]) -> None:
        self.intervals, self.facts = IntervalsCard(self.left), FactsCard("The fit")
        self.reading = Label(wrap=True)
        reading = Card("How to read it")
        reading.column.addWidget(self.reading)
        reading.column.addStretch(1)
        super().__init__(self.intervals, self.facts, (reading, 1))

    def draw(self, result: LogOddsResult, stepped: bool) -> None:
        report, classes = result.report, result.fit.model.classes
        label = result.dataset.label.name
        if isinstance(result, RegionsResult):
            change = f"log-odds against {label} = {classes[0]}"
            codes = result.fit.codes[1:].tolist()
            self.intervals.show_effects(result.effects, label, change, codes, classes[1:])
        elif isinstance(result, FitResult):
            change = f"log-odds of {label} = {classes[1]}"
            self.intervals.show_effects(result.effects, label, change, result.labels.places[1:])
        show_coefficients(self.intervals.table, report.table("coefficients"), _HEADINGS)
        self.facts.show_facts(report.answers)
        givens = [fact for fact in report.givens if fact.name == "Reference values"]
        references = [f"A category is compared with {words.clipped(f.text, 200)}." for f in givens]
        self.reading.setText("\n\n".join([*result.reading(), *references]))


class ClassCoefficientsPage(CoefficientsPage):
    left = 2
