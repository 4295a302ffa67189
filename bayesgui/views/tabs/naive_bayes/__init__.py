"""The Naive Bayes tab: its controls."""

from collections.abc import Callable

from msgspec.structs import replace

from bayesgui.data.limits import MOST_ROWS
from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.topics import inputs
from bayesgui.topics.naive_bayes import case, data
from bayesgui.topics.naive_bayes.evaluate import Evaluated
from bayesgui.topics.naive_bayes.regions import Mapped, plottable, shown_places
from bayesgui.topics.naive_bayes.spec import LEAST_M, MOST_FOLDS, MOST_M, NaiveSpec
from bayesgui.topics.naive_bayes.training import NaiveResult
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.naive_bayes.evaluate import EvaluatePage
from bayesgui.views.tabs.naive_bayes.explain import ExplainPage
from bayesgui.views.tabs.naive_bayes.priors import PriorGrid
from bayesgui.views.tabs.naive_bayes.regions import RegionsPage
from bayesgui.views.widgets.controls import Binding, Controls, field

Model = TopicModel[NaiveSpec, NaiveResult]

_MODES = {
    "regions": "Decision regions",
    "explain": "Explain one prediction",
    "evaluate": "Is it any good?",
}
_SMOOTHINGS = {
    "none": "None",
    "laplace": "Laplace (+1)",
    "weka": "Weka (+1, prior too)",
    "m": "m-estimate",
}
_TEXTS = {"multinomial": "Multinomial", "bernoulli": "Bernoulli"}
_PRIORS = {"data": "From the data", "uniform": "Uniform", "typed": "Typed"}


class Tab(TopicTab[NaiveSpec, NaiveResult]):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        controls = self.controls
        self.add_mode_chooser(_MODES, field("mode"))
        self.add_table_chooser()
        controls.choice("Label", self._all_columns, Binding(self._label, _with_label))
        self._add_regions(controls.group(lambda spec: spec.mode == "regions"))
        self._add_row(controls.group(lambda spec: spec.mode == "explain"))
        controls.fold("Columns to use", self._add_columns)

        controls.heading("Model")
        controls.choice("Smoothing", _SMOOTHINGS, field("smoothing"))
        controls.number(
            "m", (LEAST_M, MOST_M), field("m"), (0.1, 100), True, when=lambda s: s.smoothing == "m"
        )
        controls.choice("Text", _TEXTS, field("text"), self._has_text)
        controls.choice("Priors", _PRIORS, field("priors"))
        priors = PriorGrid(model)
        controls.add(
            priors,
            lambda _: priors.show_classes(model.result.trained) if model.result else None,
            when=lambda spec: spec.priors == "typed" and spec.mode != "regions",
        )
        self._add_testing(controls.group(lambda spec: spec.mode == "evaluate"))

    def page_for(self, result: NaiveResult) -> Callable[[AnyPageModel], Page[NaiveResult]]:
        if isinstance(result, Mapped):
            return RegionsPage
        return EvaluatePage if isinstance(result, Evaluated) else ExplainPage

    def _add_regions(self, controls: Controls) -> None:
        controls.axes(self._axes, self._plotted, when=lambda _: len(self._axes()) > 1)
        others = controls.group(lambda _: len(self._used()) > min(len(self._axes()), 2))
        others.choice("The rest", {False: "Left out", True: "Held at a row"}, field("hold"))
        others.count("Row", 1, MOST_ROWS, self._row(), lambda spec: spec.hold)
        controls.switch(
            "Compare full covariances",
            field("full"),
            self._both_numeric,
            "Also draw the boundary of Gaussians that may slant",
        )

    def _add_row(self, controls: Controls) -> None:
        def use_selected() -> None:
            if len(rows := self.model.selection):
                self.model.edit("Pick a row", lambda spec: case.with_row(spec, int(rows[0])))
            else:
                self.model.refused.emit("No row is selected. Click one in a plot or in the data.")

        source = Binding(lambda spec: spec.query is not None, self._with_source)
        controls.choice("Explain", {False: "A row", True: "A typed query"}, source)
        by_row = controls.group(lambda spec: spec.query is None)
        by_row.count("Row", 1, MOST_ROWS, self._row())
        by_row.buttons(("Use the selected row", use_selected))

    def _add_testing(self, controls: Controls) -> None:
        def classes() -> dict[str, str]:
            result = self.model.result
            return {name: name for name in result.trained.data.classes} if result else {}

        def positive(_: NaiveSpec) -> str:
            result = self.model.result
            shown = isinstance(result, Evaluated) and result.trained.data.classes[result.positive]
            return shown or ""

        controls.heading("Test")
        methods = {False: "Stratified k-fold", True: "Leave-one-out"}
        controls.choice("Method", methods, field("leave_one_out"))
        folded = controls.group(lambda spec: not spec.leave_one_out)
        folded.count("Folds", 2, MOST_FOLDS, field("folds"))
        folded.count("Seed", 0, 2**32 - 1, field("seed"))
        controls.choice("Curves for", classes, Binding(positive, field("positive").write))
        controls.buttons(("Apply to another file…", lambda: self.requested.emit("apply")))

    def _add_columns(self, controls: Controls) -> None:
        def others() -> dict[str, str]:
            label = self._label(self.model.spec)
            return {key: name for key, name in self._all_columns().items() if key != label}

        ticked = Binding(lambda _: tuple(self._used()), field("columns").write)
        controls.checklist("Columns to use", others, ticked)

    def _all_columns(self) -> dict[str, str]:
        return {column.key: column.name for column in self.model.table.columns}

    def _label(self, spec: NaiveSpec) -> str:
        label = inputs.label_column(self.model.table, spec.label)
        return label.key if label else ""

    def _used(self) -> list[str]:
        spec = self.model.spec
        return [c.key for c in data.wanted(self.model.table, self._label(spec), spec.columns)[0]]

    def _has_text(self, _: NaiveSpec) -> bool:
        return any(self.model.table.column(key).kind == "text" for key in self._used())

    def _axes(self) -> dict[str, str]:
        columns = (self.model.table.column(key) for key in self._used())
        if result := self.model.result:
            columns = (column for column in result.trained.data.columns)
        return {column.key: column.name for column in columns if plottable(column)}

    def _plotted(self, spec: NaiveSpec) -> list[str]:
        if self.model.result is None:
            return [spec.across, spec.up]
        found = self.model.result.trained.data
        return [found.columns[place].key for place in shown_places(spec, found)]

    def _both_numeric(self, spec: NaiveSpec) -> bool:
        columns = map(self.model.table.by_key.get, self._plotted(spec))
        return [column and column.kind for column in columns] == ["number", "number"]

    def _row(self) -> Binding:
        def within(row: int) -> int:
            return max(min(row, self.model.table.rows - 1), 0)

        return Binding(
            lambda spec: within(spec.row) + 1, lambda spec, to: case.with_row(spec, within(to - 1))
        )

    def _with_source(self, spec: NaiveSpec, typed: bool) -> NaiveSpec:
        """A query starts as a copy of the row."""
        table, row = self.model.table, self._row().read(spec) - 1
        cells = tuple((key, table.column(key).cell(row)) for key in self._used() if table.rows)
        return replace(spec, query=cells if typed else None)


def _with_label(spec: NaiveSpec, key: str) -> NaiveSpec:
    priors = "data" if spec.priors == "typed" else spec.priors
    return replace(spec, label=key, priors=priors, weights=(), positive="")
