"""The Least squares tab: its controls."""

from collections.abc import Callable

from msgspec.structs import replace

from bayesgui.maths.least_squares.polynomials import MOST_DEGREE
from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import END
from bayesgui.topics.least_squares import unscaled
from bayesgui.topics.least_squares.line import LineResult, with_line
from bayesgui.topics.least_squares.result import FitResult
from bayesgui.topics.least_squares.spec import MOST_SAMPLES, LeastSquaresSpec
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.least_squares.curve import CurvePage
from bayesgui.views.tabs.least_squares.line import LinePage
from bayesgui.views.tabs.least_squares.prior import PriorPage
from bayesgui.views.widgets.controls import Binding, Controls, field
from bayesgui.views.widgets.fitting import add_axis_choices
from bayesgui.views.widgets.inputs import Slider

_MODES = {"line": "Your own line", "curve": "Polynomials", "prior": "Gaussian prior"}
_NOISES = {"gaussian": "Gaussian", "laplace": "Laplace"}
_PAGES: dict[str, Callable[[AnyPageModel], Page[FitResult]]] = {
    "line": LinePage,
    "curve": CurvePage,
    "prior": PriorPage,
}
_POSITIVE = (1e-300, 1e300)


class Tab(TopicTab[LeastSquaresSpec, FitResult]):
    def __init__(self, model: TopicModel[LeastSquaresSpec, FitResult]) -> None:
        super().__init__(model)
        controls = self.controls
        self.add_mode_chooser(_MODES, field("mode", lambda s, **to: replace(s, step=END, **to)))
        self.add_table_chooser()
        add_axis_choices(controls, model, unscaled)

        controls.heading("Model")
        controls.count("Degree", 0, MOST_DEGREE, field("degree"), lambda s: s.mode != "line")
        controls.choice("Noise", _NOISES, field("noise"), lambda spec: spec.mode == "curve")
        self._add_scale(controls, "Noise σ", "sigma", (0.005, 5), lambda _: 1.0)
        controls.buttons(
            ("Estimate σ from the data", lambda: model.change("Estimate σ", sigma=None)),
            when=lambda spec: spec.mode != "prior",
        )
        controls.buttons(
            ("Snap your line to ML", self._snap), when=lambda spec: spec.mode == "line"
        )
        prior = controls.group(lambda spec: spec.mode == "prior")
        self._add_scale(prior, "Prior slope σ", "slope_sd", (0.02, 200), lambda r: r.points.reach)
        prior.fold("Samples and defaults", self._add_samples)

    def page_for(self, result: FitResult) -> Callable[[AnyPageModel], Page[FitResult]]:
        return _PAGES[result.spec.mode]

    def _add_scale(
        self,
        controls: Controls,
        label: str,
        name: str,
        ratios: tuple[float, float],
        per: Callable[[FitResult], float],
    ) -> None:
        """A size that follows the data until it is set. Its slider runs over y's spread `per`."""
        model, slider = self.model, Slider(label, *ratios, log=True)

        def read(spec: LeastSquaresSpec) -> float:
            usual = getattr(model.result, name, 1.0)
            return getattr(spec, name) or float(f"{usual:.4g}")

        def unit() -> float:
            return model.result.points.spread / per(model.result) if model.result else 1.0

        def slide(ratio: float) -> None:
            model.change(f"Change {label.lower()}", True, **{name: float(f"{ratio * unit():.3g}")})

        slider.slid.connect(slide)
        slider.sliderReleased.connect(model.end_gesture)
        controls.number(label, _POSITIVE, Binding(read, field(name).write))
        controls.add(slider, lambda spec: slider.show_value(read(spec) / unit()))

    def _add_samples(self, controls: Controls) -> None:
        controls.count("Samples", 0, MOST_SAMPLES, field("samples"))
        controls.count("Seed", 0, 2**32 - 1, field("seed"))
        controls.buttons(
            ("Take both σ from the data", lambda: self.model.edit("Estimate σ", _estimated))
        )

    def _snap(self) -> None:
        def snapped(spec: LeastSquaresSpec) -> LeastSquaresSpec:
            result = self.model.current()
            return with_line(spec, result.best) if isinstance(result, LineResult) else spec

        self.model.edit("Snap to ML", snapped)


def _estimated(spec: LeastSquaresSpec) -> LeastSquaresSpec:
    return replace(spec, sigma=None, slope_sd=None)
