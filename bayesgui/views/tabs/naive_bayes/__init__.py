"""The Naive Bayes tab: its controls."""

from collections.abc import Sequence

from msgspec.structs import replace

from bayesgui.data.limits import MOST_ROWS
from bayesgui.data.table import Column
from bayesgui.datasets import defaults
from bayesgui.learners.naive_bayes import LEAST_M, MOST_M, NEEDS
from bayesgui.models.topic import TopicModel
from bayesgui.topics.naive_bayes import EVALUATE, EXPLAIN, REGIONS, case
from bayesgui.topics.naive_bayes.regions import plottable, shown_places
from bayesgui.topics.naive_bayes.spec import MOST_FOLDS, NaiveSpec
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.naive_bayes.evaluate import EvaluatePage
from bayesgui.views.tabs.naive_bayes.explain import ExplainPage
from bayesgui.views.tabs.naive_bayes.priors import MODES, PriorGrid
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
        self.add_page(EVALUATE, EvaluatePage)
        controls = self.controls
        self.data.add_table(controls)
        self.data.add_label(controls)
        self._add_regions(controls.group(REGIONS.active))
        self._add_row(controls.group(EXPLAIN.active))
        self.data.add_columns(controls)
        self._add_model(controls)
        self._add_testing(controls.group(EVALUATE.active))

    def _add_regions(self, controls: Controls[NaiveSpec]) -> None:
        def keys(spec: NaiveSpec) -> list[str]:
            return [column.key for column in self._plotted(spec)]

        controls.axes(self._axes, keys, when=lambda _: len(self._axes()) > 1)
        others = controls.group(lambda _: len(self._inputs()) > min(len(self._axes()), 2))
        rest = {False: "Left out", True: "Held at a row"}
        others.choice("The rest", rest, field(lambda spec: spec.hold))
        others.count("Row", 1, MOST_ROWS, self._row(), lambda spec: spec.hold)
        controls.switch(
            "Compare full covariances",
            field(lambda spec: spec.full),
            lambda spec: [column.kind for column in self._plotted(spec)] == ["number", "number"],
            "Also draw the boundary of Gaussians that may slant",
        )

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
                priors.show_classes(result, result.classes())

        controls.heading("Model")
        controls.choice("Smoothing", _SMOOTHINGS, field(lambda spec: spec.smoothing))
        m_estimate = controls.group(lambda spec: spec.smoothing == "m")
        m_estimate.number("m", (LEAST_M, MOST_M), field(lambda spec: spec.m), (0.1, 100), True)
        controls.choice("Text", _TEXTS, field(lambda spec: spec.text), has_text)
        controls.choice("Priors", _PRIORS, field(lambda spec: spec.priors))
        priors = PriorGrid(self.model)
        controls.add(
            priors, show_priors, when=lambda s: s.priors == "typed" and not REGIONS.active(s)
        )

    def _add_testing(self, controls: Controls[NaiveSpec]) -> None:
        controls.heading("Test")
        methods = {False: "Stratified k-fold", True: "Leave-one-out"}
        controls.choice("Method", methods, field(lambda spec: spec.leave_one_out))
        folded = controls.group(lambda spec: not spec.leave_one_out)
        folded.count("Folds", 2, MOST_FOLDS, field(lambda spec: spec.folds))
        folded.count("Seed", 0, 2**32 - 1, field(lambda spec: spec.seed))
        controls.switch("Keep an id’s rows together", field(lambda s: s.grouped), self._has_groups)
        self.data.add_positive(controls, "Curves for", EVALUATE.active)
        controls.buttons(("Apply to another file…", lambda: self.requested.emit("apply")))

    def _has_groups(self, spec: NaiveSpec) -> bool:
        result = self.model.shown(EVALUATE)
        return not spec.grouped or result is None or result.dataset.group is not None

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
