"""The Naive Bayes tab: its controls."""

from collections.abc import Sequence

from msgspec.structs import replace

from bayesgui.data.limits import MOST_ROWS
from bayesgui.data.table import Column
from bayesgui.datasets import defaults
from bayesgui.learners.naive_bayes import LEAST_M, MOST_LEAST_COUNT, MOST_M, NEEDS
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import any_of
from bayesgui.topics.naive_bayes import EVALUATE, EXPLAIN, RANKING, REGIONS, case
from bayesgui.topics.naive_bayes.regions import plottable, shown_places
from bayesgui.topics.naive_bayes.result import class_listing
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.views.evaluation import add_evaluation
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.naive_bayes.explain import ExplainPage
from bayesgui.views.tabs.naive_bayes.priors import MODES, PriorGrid
from bayesgui.views.tabs.naive_bayes.ranking import RankingPage
from bayesgui.views.tabs.naive_bayes.regions import RegionsPage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_SMOOTHINGS = {
    "none": "None",
    "laplace": "Laplace (+1)",
    "weka": "Weka (+1, prior too)",
    "m": "m-estimate",
}
_TEXTS = {"multinomial": "Multinomial", "bernoulli": "Bernoulli"}
_PRIORS = {"data": "From the data", "uniform": "Uniform", "typed": "Typed"}


class Tab(TopicTab[NaiveSpec]):
    def __init__(self, model: TopicModel[NaiveSpec]) -> None:
        super().__init__(model)
        self.add_page(REGIONS, RegionsPage)
        self.add_page(EXPLAIN, ExplainPage)
        self.add_page(RANKING, RankingPage)
        controls = self.controls
        self.data.add_table(controls)
        self.data.add_label(controls)
        self._add_axes(controls.group(REGIONS.active))
        self._add_row(controls.group(EXPLAIN.active))
        self.data.add_columns(controls)
        self._add_model(controls)
        controls.fold("Other views", self._add_views, self._has_views)
        add_evaluation(self, EVALUATE, any_of(REGIONS, EXPLAIN))

    def _add_axes(self, controls: Controls[NaiveSpec]) -> None:
        def keys(spec: NaiveSpec) -> list[str]:
            return [column.key for column in self._plotted(spec)]

        controls.axes(self._axes, keys, when=lambda _: len(self._axes()) > 1)

    def _add_views(self, controls: Controls[NaiveSpec]) -> None:
        others = controls.group(self._has_rest)
        rest = {False: "Left out", True: "Held at a row"}
        others.choice("The rest", rest, field(lambda spec: spec.hold))
        others.count("Row", 1, MOST_ROWS, self._row(), lambda spec: spec.hold)
        controls.switch(
            "Compare full covariances",
            field(lambda spec: spec.full),
            self._may_slant,
            "Also draw the boundary of Gaussians that may slant",
        )

    def _has_views(self, spec: NaiveSpec) -> bool:
        return REGIONS.active(spec) and (self._has_rest(spec) or self._may_slant(spec))

    def _has_rest(self, _: NaiveSpec) -> bool:
        return len(self._inputs()) > min(len(self._axes()), 2)

    def _may_slant(self, spec: NaiveSpec) -> bool:
        return [column.kind for column in self._plotted(spec)] == ["number", "number"]

    def _add_row(self, controls: Controls[NaiveSpec]) -> None:
        def use_selected() -> None:
            if len(rows := self.model.selection):
                self.model.edit("Pick a row", lambda spec: case.with_row(spec, int(rows[0])))
            else:
                self.model.refused.emit("No row is selected. Click one in a plot or in the data.")

        source = Binding[NaiveSpec, bool](lambda spec: spec.query is not None, self._with_source)
        controls.choice("Explain", {False: "A row", True: "A typed query"}, source)
        by_row = controls.group(lambda spec: spec.query is None)
        by_row.count("Row", 1, MOST_ROWS, self._row())
        by_row.buttons(("Use the selected row", use_selected))

    def _add_model(self, controls: Controls[NaiveSpec]) -> None:
        def has_text(_: NaiveSpec) -> bool:
            return any(column.kind == "text" for column in self._inputs())

        def show_priors(_: NaiveSpec) -> None:
            if result := self.model.shown(*MODES):
                priors.show_classes(result, class_listing(result.model))

        controls.heading("Model")
        controls.choice("Smoothing", _SMOOTHINGS, field(lambda spec: spec.smoothing))
        m_estimate = controls.group(lambda spec: spec.smoothing == "m")
        m_estimate.number("m", (LEAST_M, MOST_M), field(lambda spec: spec.m), (0.1, 100), True)
        controls.choice("Text", _TEXTS, field(lambda spec: spec.text), has_text)
        controls.fold("Words", _add_words, has_text)
        controls.choice("Priors", _PRIORS, field(lambda spec: spec.priors))
        priors = PriorGrid(self.model)
        controls.add(
            priors, show_priors, when=lambda s: s.priors == "typed" and not REGIONS.active(s)
        )

    def _inputs(self) -> list[Column]:
        return defaults.inputs_of(self.model.table, self.model.spec.data, NEEDS)[0]

    def _fitted_inputs(self) -> Sequence[Column]:
        """Return the inputs as the model reads them, or as they are chosen if there is none."""
        result = self.model.shown(*MODES)
        return result.dataset.inputs if result else self._inputs()

    def _axes(self) -> dict[str, str]:
        return {column.key: column.name for column in self._fitted_inputs() if plottable(column)}

    def _plotted(self, spec: NaiveSpec) -> list[Column]:
        columns = self._fitted_inputs()
        return [columns[place] for place in shown_places(spec, columns)]

    def _row(self) -> Binding[NaiveSpec, int]:
        def within(row: int) -> int:
            return max(min(row, self.model.table.rows - 1), 0)

        return Binding(
            lambda spec: within(spec.row) + 1, lambda spec, to: case.with_row(spec, within(to - 1))
        )

    def _with_source(self, spec: NaiveSpec, typed: bool) -> NaiveSpec:
        """Turn to a query, which starts as a copy of the row, or back to the row."""
        row, columns = self._row().read(spec) - 1, self._inputs() if self.model.table.rows else []
        cells = tuple((column.key, column.cell(row)) for column in columns)
        return replace(spec, query=cells if typed else None)


def _add_words(controls: Controls[NaiveSpec]) -> None:
    tip = "English words of grammar, such as “the” and “of”"
    controls.switch("Leave out stop words", field(lambda spec: spec.stop_words), tip=tip)
    controls.count("Least count", 1, MOST_LEAST_COUNT, field(lambda spec: spec.least_count))
