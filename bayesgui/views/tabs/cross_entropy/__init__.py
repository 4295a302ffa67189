"""The Cross entropy tab: its controls."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import Result
from bayesgui.topics import inputs, levels
from bayesgui.topics.cross_entropy import fit, labels
from bayesgui.topics.cross_entropy.constant import ConstantResult
from bayesgui.topics.cross_entropy.curve import CurveResult
from bayesgui.topics.cross_entropy.descent import DescentResult
from bayesgui.topics.cross_entropy.plane import PlaneResult
from bayesgui.topics.cross_entropy.spec import (
    FURTHEST_START,
    GUESSES,
    MOST_STEPS,
    RATES,
    SIGMAS,
    CrossEntropySpec,
)
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.cross_entropy.constant import ConstantPage
from bayesgui.views.tabs.cross_entropy.curve import CurvePage
from bayesgui.views.tabs.cross_entropy.descent import DescentPage
from bayesgui.views.tabs.cross_entropy.plane import PlanePage
from bayesgui.views.widgets.controls import Binding, Controls, field

AnyResult = Result[CrossEntropySpec]

_MODES = {
    "curve": "One input",
    "map": "Several inputs",
    "constant": "A constant guess",
    "descent": "Descent",
}
_PAGES: dict[type, Callable[[AnyPageModel], Page[Any]]] = {
    CurveResult: CurvePage,
    PlaneResult: PlanePage,
    ConstantResult: ConstantPage,
    DescentResult: DescentPage,
}


class Tab(TopicTab[CrossEntropySpec, AnyResult]):
    def __init__(self, model: TopicModel[CrossEntropySpec, AnyResult]) -> None:
        super().__init__(model)
        controls = self.controls
        self.add_mode_chooser(_MODES, field("mode", _afresh))
        self.add_table_chooser()
        label = Binding(
            lambda spec: getattr(labels.find(spec, model.table), "key", ""),
            lambda spec, key: _afresh(spec, label=key, positive=""),
        )
        controls.choice("Label", self._labels, label)
        positive = Binding(
            lambda spec: labels.positive(spec, tuple(self._levels())),
            field("positive", _afresh).write,
        )
        controls.choice("Counts as 1", self._levels, positive)
        single = Binding(
            lambda spec: next(iter(fit.chosen(spec, model.table)), ""),
            field("across", _afresh).write,
        )
        controls.choice("Input", self._inputs, single, lambda s: s.mode in ("curve", "descent"))
        controls.axes(
            self._fitted,
            lambda spec: inputs.plotted(tuple(self._fitted()), spec.across, spec.up),
            when=lambda _: isinstance(model.result, PlaneResult),
        )
        controls.fold("Inputs to fit", self._add_columns, lambda spec: spec.mode == "map")

        controls.heading("Loss")
        controls.choice("Unit", {"bits": "Bits", "nats": "Nats"}, field("unit"))
        controls.switch(
            "Compare with squared loss", field("squared"), lambda s: s.mode in ("curve", "descent")
        )
        self._add_fit(controls.group(lambda spec: spec.mode in ("curve", "map")))
        self._add_constant(controls.group(lambda spec: spec.mode == "constant"))
        _add_descent(controls.group(lambda spec: spec.mode == "descent"))

    def page_for(self, result: AnyResult) -> Callable[[AnyPageModel], Page[AnyResult]]:
        return _PAGES[type(result)]

    def _add_fit(self, controls: Controls) -> None:
        def separated(spec: CrossEntropySpec) -> bool:
            result = self.model.result
            return isinstance(result, fit.ModelResult) and bool(result.model.fit.separation)

        change = self.model.change
        controls.choice("Fit", {False: "ML: no prior", True: "MAP: a prior"}, field("prior"))
        prior = controls.group(lambda spec: spec.prior)
        prior.number("Slopes' σ", SIGMAS, field("sigma"), (0.03, 100), log=True)
        prior.choice("Per", {False: "Standard deviation", True: "Unit"}, field("per_unit"))
        controls.buttons(
            ("Use the MAP fit", lambda: change("Use the MAP fit", prior=True, guess=None)),
            when=separated,
        )
        controls.buttons(
            ("Snap to the best curve", lambda: change("Snap to the best curve", guess=None)),
            when=lambda spec: isinstance(self.model.result, CurveResult) and not separated(spec),
        )

    def _add_constant(self, controls: Controls) -> None:
        def snapped(spec: CrossEntropySpec) -> CrossEntropySpec:
            result = self.model.current()
            assert isinstance(result, ConstantResult)
            return replace(spec, constant=min(max(result.share, GUESSES[0]), GUESSES[1]))

        def snap() -> None:
            self.model.edit("Snap to the best guess", snapped)

        controls.number("Guess, h", GUESSES, field("constant"), (0.01, 0.99))
        controls.buttons(("Snap to the best guess", snap))

    def _add_columns(self, controls: Controls) -> None:
        ticked = Binding(lambda spec: fit.chosen(spec, self.model.table), field("columns").write)
        controls.checklist("Inputs to fit", self._inputs, ticked)

    def _labels(self) -> dict[str, str]:
        return {c.key: c.name for c in labels.candidates(self.model.table)}

    def _levels(self) -> dict[str, str]:
        label = labels.find(self.model.spec, self.model.table)
        return {level: level for level in levels.few(label, labels.MOST_VALUES)}

    def _inputs(self) -> dict[str, str]:
        table = self.model.table
        label = labels.find(self.model.spec, table)
        return {c.key: c.name for c in table.columns if c.kind != "text" and c is not label}

    def _fitted(self) -> dict[str, str]:
        result = self.model.result
        found = result.model.inputs if isinstance(result, PlaneResult) else ()
        return {each.key: each.name for each in found}


def _afresh(spec: CrossEntropySpec, **changes: Any) -> CrossEntropySpec:
    """A curve placed for one problem means nothing in another."""
    return replace(spec, guess=None, step=0, **changes)


def _add_descent(controls: Controls) -> None:
    def add_start(inner: Controls) -> None:
        limits = (-FURTHEST_START, FURTHEST_START)
        level = Binding(lambda s: s.start[0], lambda s, to: replace(s, start=(to, s.start[1])))
        slope = Binding(lambda s: s.start[1], lambda s, to: replace(s, start=(s.start[0], to)))
        inner.number("Log-odds", limits, level)
        inner.number("Slope", limits, slope)
        inner.number("Steps", (1, MOST_STEPS), field("steps"), whole=True)

    surfaces = {False: "Cross entropy", True: "Squared loss"}
    controls.choice("Surface", surfaces, field("squared_surface"), lambda spec: spec.squared)
    controls.number("Learning rate", RATES, field("rate"), (0.03, 30), log=True)
    controls.fold("Start and length", add_start)
