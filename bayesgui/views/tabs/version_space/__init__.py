"""The Version space tab: its controls."""

from bayesgui.learners.concept import MOST_NOISE
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import any_of
from bayesgui.topics.version_space.conjunctions import MODE as CONJUNCTIONS
from bayesgui.topics.version_space.edits import declared
from bayesgui.topics.version_space.numbers import MODE as NUMBERS
from bayesgui.topics.version_space.numbers import with_numbers
from bayesgui.topics.version_space.rectangles import MODE as RECTANGLES
from bayesgui.topics.version_space.rectangles import typed_points, with_grid, with_points
from bayesgui.topics.version_space.spec import WIDEST_GRID, VersionSpaceSpec
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.version_space.conjunctions import ConjunctionPage
from bayesgui.views.tabs.version_space.numbers import NumberPage
from bayesgui.views.tabs.version_space.rectangles import RectanglePage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.inputs import Entry

_PRIORS = {False: "Plausible first", True: "Uniform"}
_CHARTS = {"posterior": "The posterior", "size": "Size by example"}


class Tab(TopicTab[VersionSpaceSpec]):
    def __init__(self, model: TopicModel[VersionSpaceSpec]) -> None:
        super().__init__(model)
        self.add_page(CONJUNCTIONS, ConjunctionPage)
        self.add_page(RECTANGLES, RectanglePage)
        self.add_page(NUMBERS, NumberPage)
        controls = self.controls
        self.data.add_table(controls)
        self.data.add_label(controls)
        self.data.add_columns(controls, self._add_declaring)
        _add_rectangles(controls.group(RECTANGLES.active))
        _add_numbers(controls.group(NUMBERS.active))
        noisy, limits = controls.group(any_of(CONJUNCTIONS, RECTANGLES)), (0, MOST_NOISE)
        noisy.number("Label noise", limits, field(lambda spec: spec.noise), slide=limits)
        noisy.fold("Other views", _add_views, lambda spec: not spec.noise)

    def _add_declaring(self, controls: Controls[VersionSpaceSpec]) -> None:
        entry = Entry("Declare a value", "Wind=Gusty")
        entry.entered.connect(
            lambda text: self.model.edit_table("Declare a value", lambda t: declared(t, text))
        )
        controls.add(entry, label="Declare")
        controls.switch(
            "Allow other values",
            field(lambda spec: spec.other_values),
            tip="An attribute that shows only one value can take another",
        )


def _add_views(controls: Controls[VersionSpaceSpec]) -> None:
    controls.choice("Side plot", _CHARTS, field(lambda spec: spec.chart))
    controls.switch("Find-S, in place of S and G", field(lambda s: s.find_s), CONJUNCTIONS.active)


def _add_rectangles(controls: Controls[VersionSpaceSpec]) -> None:
    controls.heading("Points, in order")
    typed = Binding(typed_points, with_points)
    controls.text("Points", typed, placeholder="4,4+ 1,3-", bare=True)
    controls.count("Grid up to", 1, WIDEST_GRID, Binding(lambda spec: spec.grid, with_grid))


def _add_numbers(controls: Controls[VersionSpaceSpec]) -> None:
    controls.heading("Examples, in order")
    typed = Binding(lambda spec: " ".join(map(str, spec.numbers)), with_numbers)
    controls.text("Numbers", typed, placeholder="16 8 2 64", bare=True)
    controls.choice("Prior", _PRIORS, field(lambda spec: spec.uniform))
