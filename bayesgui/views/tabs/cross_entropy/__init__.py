"""The Cross entropy tab: its pages and its controls."""

from msgspec.structs import replace

from bayesgui.data import levels
from bayesgui.datasets import defaults
from bayesgui.learners.logistic import NEEDS, SIGMAS
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.topic import any_of
from bayesgui.topics.cross_entropy import CONSTANT, CURVE, DESCENT, MAP
from bayesgui.topics.cross_entropy.curve import CurveResult
from bayesgui.topics.cross_entropy.evaluate import EVALUATE
from bayesgui.topics.cross_entropy.fit import LogOddsResult, axis_choices
from bayesgui.topics.cross_entropy.regions import RegionsResult
from bayesgui.topics.cross_entropy.spec import (
    FURTHEST_START,
    GUESSES,
    MOST_STEPS,
    RATES,
    CrossEntropySpec,
)
from bayesgui.views.evaluation import add_evaluation
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.cross_entropy.coefficients import ClassCoefficientsPage, CoefficientsPage
from bayesgui.views.tabs.cross_entropy.constant import ConstantPage
from bayesgui.views.tabs.cross_entropy.curve import CurvePage
from bayesgui.views.tabs.cross_entropy.descent import DescentPage
from bayesgui.views.tabs.cross_entropy.probability_map import MapPage
from bayesgui.views.tabs.cross_entropy.regions import RegionsPage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls


class Tab(TopicTab[CrossEntropySpec]):
    def __init__(self, model: TopicModel[CrossEntropySpec]) -> None:
        super().__init__(model)
        self.add_page(CURVE, CurvePage)
        self.add_page(
            MAP, ClassCoefficientsPage, lambda r: r.spec.shows_coefficients and _softmax(r)
        )
        self.add_page(MAP, CoefficientsPage, lambda result: result.spec.shows_coefficients)
        self.add_page(MAP, RegionsPage, _softmax)
        self.add_page(MAP, CurvePage, lambda result: len(result.fit.features) == 1)
        self.add_page(MAP, MapPage)
        self.add_page(CONSTANT, ConstantPage)
        self.add_page(DESCENT, DescentPage)

        controls = self.controls
        self.data.add_table(controls)
        self.data.add_label(controls)
        several = controls.group(any_of(MAP, EVALUATE))
        self.data.add_positive(several, "Positive", lambda s: not s.pooled and not self._many(s))
        ways = {False: "Each, by softmax", True: "One against the rest"}
        several.choice("Classes", ways, field(lambda spec: spec.pooled), self._many)
        views = {"map": "Probabilities", "coefficients": "Odds ratios"}
        controls.choice("Show", views, field(lambda spec: spec.show), MAP.active)
        controls.axes(
            self._terms,
            lambda spec: plotted(tuple(self._terms()), spec.across, spec.up),
            when=lambda spec: len(self._terms()) > 1 and not spec.shows_coefficients,
        )
        self.data.add_columns(controls, self.data.add_reference)

        controls.heading("Model")
        self._add_fit(controls.group(any_of(CURVE, MAP, EVALUATE)))
        self._add_constant(controls.group(CONSTANT.active))
        _add_descent(controls.group(DESCENT.active))
        controls.fold("Other views", _add_views, lambda spec: not EVALUATE.active(spec))
        add_evaluation(
            self, EVALUATE, lambda s: any_of(MAP, EVALUATE)(s) and not s.shows_coefficients
        )

    def _add_fit(self, controls: Controls[CrossEntropySpec]) -> None:
        def separated(_: CrossEntropySpec) -> bool:
            result = self._shown_fit()
            return result is not None and result.fit.separation is not None

        change = self.model.change
        methods = {False: "ML: no prior", True: "MAP: a prior"}
        controls.choice("Fit", methods, field(lambda spec: spec.prior))
        prior = controls.group(lambda spec: spec.prior)
        prior.number("Slopes' σ", SIGMAS, field(lambda spec: spec.sigma), (0.03, 100), log=True)
        scales = {False: "Standard deviation", True: "Unit"}
        prior.choice("Per", scales, field(lambda spec: spec.per_unit))
        controls.buttons(
            ("Use the MAP fit", lambda: change("Use the MAP fit", prior=True, guess=None)),
            when=separated,
        )
        controls.buttons(
            ("Snap to the best curve", lambda: change("Snap to the best curve", guess=None)),
            when=lambda spec: self._shows_curve(spec) and not separated(spec),
        )

    def _add_constant(self, controls: Controls[CrossEntropySpec]) -> None:
        def snapped(spec: CrossEntropySpec) -> CrossEntropySpec:
            best = self.model.current(CONSTANT).proportion
            return replace(spec, constant=min(max(best, GUESSES[0]), GUESSES[1]))

        snap = "Snap to the best guess"
        controls.number("Guess, h", GUESSES, field(lambda spec: spec.constant), (0.01, 0.99))
        controls.buttons((snap, lambda: self.model.edit(snap, snapped)))

    def _many(self, spec: CrossEntropySpec) -> bool:
        """Say whether the label has more than two values."""
        label = defaults.label_of(self.model.table, spec.data, NEEDS)
        return label is not None and levels.count(label, 2) is None

    def _shown_fit(self) -> LogOddsResult | None:
        return self.model.shown(CURVE, MAP)

    def _shows_curve(self, spec: CrossEntropySpec) -> bool:
        return isinstance(self._shown_fit(), CurveResult) and not spec.shows_coefficients

    def _terms(self) -> dict[str, str]:
        result = self._shown_fit()
        return axis_choices(result.fit) if result else {}


def _add_views(controls: Controls[CrossEntropySpec]) -> None:
    controls.choice("Unit", {"bits": "Bits", "nats": "Nats"}, field(lambda spec: spec.unit))
    controls.switch(
        "Compare with squared loss", field(lambda spec: spec.squared), any_of(CURVE, DESCENT)
    )


def _add_descent(controls: Controls[CrossEntropySpec]) -> None:
    def add_start(inner: Controls[CrossEntropySpec]) -> None:
        limits = (-FURTHEST_START, FURTHEST_START)
        level = Binding[CrossEntropySpec, float](
            lambda spec: spec.start[0], lambda spec, to: replace(spec, start=(to, spec.start[1]))
        )
        slope = Binding[CrossEntropySpec, float](
            lambda spec: spec.start[1], lambda spec, to: replace(spec, start=(spec.start[0], to))
        )
        inner.number("Log-odds", limits, level)
        inner.number("Slope", limits, slope)
        inner.number("Steps", (1, MOST_STEPS), field(lambda spec: spec.steps), whole=True)

    surfaces = {False: "Cross entropy", True: "Squared loss"}
    controls.choice(
        "Surface", surfaces, field(lambda spec: spec.squared_surface), lambda spec: spec.squared
    )
    controls.number("Learning rate", RATES, field(lambda spec: spec.rate), (0.03, 30), log=True)
    controls.fold("Start and length", add_start)


def _softmax(result: LogOddsResult) -> bool:
    return isinstance(result, RegionsResult)
