"""The Least squares tab: its controls."""

from collections.abc import Callable

from msgspec.structs import replace

from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import any_of
from bayesgui.topics.least_squares.curve import CURVE
from bayesgui.topics.least_squares.evaluate import EVALUATE
from bayesgui.topics.least_squares.line import LINE, with_line
from bayesgui.topics.least_squares.prior import PRIOR
from bayesgui.topics.least_squares.regression import REGRESSION
from bayesgui.topics.least_squares.spec import MOST_SAMPLES, LeastSquaresSpec
from bayesgui.views.evaluation import add_evaluation
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.least_squares.curve import CurvePage
from bayesgui.views.tabs.least_squares.line import LinePage
from bayesgui.views.tabs.least_squares.prior import PriorPage
from bayesgui.views.tabs.least_squares.regression import RegressionPage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.inputs import Slider

_NOISES = {"gaussian": "Gaussian", "laplace": "Laplace"}
_TESTED = {"curve": "A polynomial", "regression": "Several inputs"}
_POSITIVE = (1e-300, 1e300)


class Tab(TopicTab[LeastSquaresSpec]):
    def __init__(self, model: TopicModel[LeastSquaresSpec]) -> None:
        super().__init__(model)
        self.add_page(LINE, LinePage)
        self.add_page(CURVE, CurvePage)
        self.add_page(PRIOR, PriorPage)
        self.add_page(REGRESSION, RegressionPage)
        controls = self.controls
        self.data.add_table(controls)
        self.data.add_label(controls)
        self.data.add_columns(controls, self._add_terms)

        controls.heading("Model", lambda spec: not REGRESSION.active(spec))
        tested = Binding[LeastSquaresSpec, str](lambda spec: spec.tested, _with_tested)
        controls.choice("Fit", _TESTED, tested, EVALUATE.active)
        curved = any_of(CURVE, EVALUATE)
        polynomial = controls.group(
            lambda spec: (curved(spec) or PRIOR.active(spec)) and not spec.several
        )
        polynomial.count("Degree", 0, MOST_DEGREE, field(lambda spec: spec.degree))
        polynomial.choice("Noise", _NOISES, field(lambda spec: spec.noise), curved)
        noisy = controls.group(any_of(LINE, CURVE, PRIOR))
        self._add_scale(noisy, "Noise σ", field(lambda s: s.sigma), (0.005, 5), self._noise)
        controls.buttons(
            ("Estimate σ from the data", lambda: model.change("Estimate σ", sigma=None)),
            when=any_of(LINE, CURVE),
        )
        controls.buttons(("Snap your line to ML", self._snap), when=LINE.active)
        prior = controls.group(PRIOR.active)
        self._add_scale(
            prior, "Prior slope σ", field(lambda s: s.slope_sd), (0.02, 200), self._prior
        )
        prior.fold("Samples and defaults", self._add_samples)
        add_evaluation(self, EVALUATE)

    def _add_terms(self, controls: Controls[LeastSquaresSpec]) -> None:
        self.data.add_reference(controls, lambda spec: spec.several)
        intercept: Binding[LeastSquaresSpec, bool] = field(lambda spec: spec.intercept)
        tip = "Without one, the fit is 0 where every input is 0"
        controls.switch("Intercept", intercept, any_of(CURVE, REGRESSION, EVALUATE), tip)

    def _add_scale(
        self,
        controls: Controls[LeastSquaresSpec],
        label: str,
        chosen: Binding[LeastSquaresSpec, float | None],
        ratios: tuple[float, float],
        shown: Callable[[], tuple[float, float]],
    ) -> None:
        """Add a size that follows the data until it is set.

        `shown` gives its value in the result, and the unit in which its slider runs over `ratios`.
        """
        model, slider = self.model, Slider(label, *ratios, log=True)

        def read(spec: LeastSquaresSpec) -> float:
            return chosen.read(spec) or float(f"{shown()[0]:.4g}")

        def slide(ratio: float) -> None:
            value = float(f"{ratio * shown()[1]:.3g}")
            model.edit(f"Change {label.lower()}", lambda spec: chosen.write(spec, value), True)

        slider.slid.connect(slide)
        slider.sliderReleased.connect(model.end_gesture)
        controls.number(label, _POSITIVE, Binding(read, chosen.write))
        controls.add(slider, lambda spec: slider.show_value(read(spec) / shown()[1]))

    def _noise(self) -> tuple[float, float]:
        result = self.model.shown(LINE) or self.model.shown(CURVE) or self.model.shown(PRIOR)
        return (result.sigma, result.points.spread) if result else (1.0, 1.0)

    def _prior(self) -> tuple[float, float]:
        result = self.model.shown(PRIOR)
        return (result.slope_sd, result.points.spread / result.points.reach) if result else (1, 1)

    def _add_samples(self, controls: Controls[LeastSquaresSpec]) -> None:
        def estimate() -> None:
            self.model.change("Estimate σ", sigma=None, slope_sd=None)

        controls.count("Samples", 0, MOST_SAMPLES, field(lambda spec: spec.samples))
        controls.count("Seed", 0, 2**32 - 1, field(lambda spec: spec.seed))
        controls.buttons(("Take both σ from the data", estimate))

    def _snap(self) -> None:
        self.model.edit("Snap to ML", lambda spec: with_line(spec, self.model.current(LINE).best))


def _with_tested(spec: LeastSquaresSpec, tested: str) -> LeastSquaresSpec:
    """One x is no choice of several inputs, nor the other way round."""
    return replace(spec, tested=tested, data=replace(spec.data, inputs=None))
