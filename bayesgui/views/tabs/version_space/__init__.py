"""The Version space tab: its controls."""

from collections.abc import Callable

from msgspec.structs import replace

from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.topics.version_space import edits, problem
from bayesgui.topics.version_space.learned import Learned
from bayesgui.topics.version_space.numbers import with_numbers
from bayesgui.topics.version_space.rectangles import typed_points, with_grid, with_points
from bayesgui.topics.version_space.spec import MOST_NOISE, WIDEST_GRID, VersionSpaceSpec, with_mode
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.version_space.conjunctions import ConjunctionPage
from bayesgui.views.tabs.version_space.numbers import NumberPage
from bayesgui.views.tabs.version_space.rectangles import RectanglePage
from bayesgui.views.widgets.controls import Binding, Controls, field
from bayesgui.views.widgets.inputs import Entry

Model = TopicModel[VersionSpaceSpec, Learned]

_MODES = {"conjunctions": "Conjunctions", "rectangles": "Rectangles", "numbers": "The number game"}
_PAGES: dict[str, Callable[[AnyPageModel], Page[Learned]]] = {
    "conjunctions": ConjunctionPage,
    "rectangles": RectanglePage,
    "numbers": NumberPage,
}
_PRIORS = {False: "Plausible first", True: "Uniform"}
_MOST_LEVELS = 200


class Tab(TopicTab[VersionSpaceSpec, Learned]):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        controls = self.controls
        self.add_mode_chooser(_MODES, field("mode", with_mode))
        self._add_conjunctions(controls.group(lambda spec: spec.mode == "conjunctions"))
        _add_rectangles(controls.group(lambda spec: spec.mode == "rectangles"))
        _add_numbers(controls.group(lambda spec: spec.mode == "numbers"))
        noisy = controls.group(lambda spec: spec.mode != "numbers")
        noisy.number("Label noise", (0, MOST_NOISE), field("noise"), slide=(0, MOST_NOISE))

    def page_for(self, result: Learned) -> Callable[[AnyPageModel], Page[Learned]]:
        return _PAGES[result.spec.mode]

    def _add_conjunctions(self, controls: Controls) -> None:
        def label(spec: VersionSpaceSpec) -> str:
            column = problem.label_of(spec, self.model.table)
            return column.key if column else ""

        def positive(spec: VersionSpaceSpec) -> str:
            column = problem.label_of(spec, self.model.table)
            return problem.positive_of(spec, column) if column else ""

        def levels() -> dict[str, str]:
            column = problem.label_of(self.model.spec, self.model.table)
            found = column.as_category.levels[:_MOST_LEVELS] if column else ()
            return {level: level for level in (*found, positive(self.model.spec)) if level}

        self.add_table_chooser(controls)
        relabel = Binding(label, lambda spec, key: replace(spec, label=key, positive=""))
        controls.choice("Label", self._columns, relabel)
        controls.choice("Positive", levels, Binding(positive, field("positive").write))
        controls.fold("Attributes and values", self._add_attributes)

    def _add_attributes(self, controls: Controls) -> None:
        model = self.model

        def others() -> dict[str, str]:
            label = problem.label_of(model.spec, model.table)
            return {k: name for k, name in self._columns().items() if not label or k != label.key}

        ticked = Binding(
            lambda spec: tuple(column.key for column in problem.wanted(spec, model.table)),
            field("columns").write,
        )
        controls.checklist("Attributes", others, ticked)
        declare = Entry("Declare a value", "Wind=Gusty")
        declare.entered.connect(
            lambda text: model.edit_table("Declare a value", lambda t: edits.declared(t, text))
        )
        controls.add(declare, label="Declare")

    def _columns(self) -> dict[str, str]:
        return {c.key: c.name for c in self.model.table.columns if c.kind != "text"}


def _add_rectangles(controls: Controls) -> None:
    controls.heading("Points, in order")
    typed = Binding(typed_points, with_points)
    controls.text("Points", typed, placeholder="4,4+ 1,3-", bare=True)
    controls.count("Grid up to", 1, WIDEST_GRID, field("grid", with_grid))


def _add_numbers(controls: Controls) -> None:
    controls.heading("Examples, in order")
    typed = Binding(lambda spec: " ".join(map(str, spec.numbers)), with_numbers)
    controls.text("Numbers", typed, placeholder="16 8 2 64", bare=True)
    controls.choice("Prior", _PRIORS, field("uniform"))
