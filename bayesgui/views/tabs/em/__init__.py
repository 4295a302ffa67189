"""The EM tab: its controls."""

from msgspec.structs import replace

from bayesgui.learners.mixture import MOST_COMPONENTS, MOST_ITERATIONS
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.axes import plotted
from bayesgui.topics.em import COINS, GAUSSIANS, fit
from bayesgui.topics.em.coins import with_coins, with_heads
from bayesgui.topics.em.result import EmResult, with_one_sigma, with_start
from bayesgui.topics.em.spec import (
    COVARIANCES,
    MOST_TOSSES,
    SIGMAS,
    STARTS,
    EmSpec,
    Show,
    Start,
    change_model,
    reseeded,
    reset_run,
    restarted,
)
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.em.coins import CoinsPage
from bayesgui.views.tabs.em.mixture import MixturePage
from bayesgui.views.tabs.em.pairs import PairsPage
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls

_SHOWS: dict[Show, str] = {
    "responsibilities": "Responsibility",
    "hard": "Assignment",
    "uncertainty": "Uncertainty",
    "density": "Density",
    "pairs": "Grid of pairs",
}


class Tab(TopicTab[EmSpec]):
    def __init__(self, model: TopicModel[EmSpec]) -> None:
        super().__init__(model)
        self.add_page(GAUSSIANS, PairsPage, lambda result: result.pairs is not None)
        self.add_page(GAUSSIANS, MixturePage)
        self.add_page(COINS, CoinsPage)
        self._add_gaussians(self.controls.group(GAUSSIANS.active))
        _add_coins(self.controls.group(COINS.active))
        self.controls.fold("When to stop", _add_stopping)

    def _add_gaussians(self, controls: Controls[EmSpec]) -> None:
        model = self.model
        self.data.add_table(controls)
        show = Binding(self._show, lambda spec, to: replace(spec, show=to))
        controls.choice("Show", self._shows, show)
        plane = controls.group(lambda spec: self._show(spec) != "pairs")
        pairs = plane.group(lambda spec: len(self._fitted()) > 1 and not self._principal(spec))
        pairs.axes(self._fitted, lambda s: plotted(tuple(self._fitted()), s.across, s.up))
        plane.switch(
            "Principal components",
            field(lambda spec: spec.principal),
            lambda _: len(self._fitted()) > 2,
        )
        self.data.add_columns(controls, _add_incomplete)

        controls.heading("Model")
        controls.count("Components", 1, MOST_COMPONENTS, field(lambda spec: spec.k, restarted))
        controls.choice("Covariance", COVARIANCES, field(lambda spec: spec.covariance, reset_run))

        method = Binding[EmSpec, Start](
            lambda spec: spec.start,
            lambda spec, to: with_start(spec, self._current() if to == "hand" else None, to),
        )
        controls.choice("Start", STARTS, method)
        controls.count(
            "Seed",
            0,
            2**32 - 1,
            field(lambda spec: spec.seed, restarted),
            lambda spec: spec.start != "hand",
        )
        controls.buttons(
            ("New start", lambda: model.edit("New start", reseeded)),
            ("Find best fit", lambda: model.run("Find best fit", fit.best_fit)),
        )
        controls.fold("Locks", self._add_locks)
        apply = ("Apply to another file…", lambda: self.requested.emit("apply"))
        controls.fold("Use the fit", lambda inner: inner.buttons(apply))

    def _add_locks(self, controls: Controls[EmSpec]) -> None:
        locks: dict[str, Binding[EmSpec, bool]] = {
            "weights": field(lambda spec: spec.lock_weights, reset_run),
            "means": field(lambda spec: spec.lock_means, reset_run),
            "covariances": field(lambda spec: spec.lock_covariances, reset_run),
        }
        for part, lock in locks.items():
            controls.switch(f"Lock {part}", lock, tip=f"The M step leaves the {part} as they start")
        known = Binding[EmSpec, bool](
            lambda spec: spec.sigma is not None,
            lambda spec, wanted: with_one_sigma(spec, self._current() if wanted else None, wanted),
        )
        controls.switch("One known σ", known, lambda spec: spec.lock_covariances)
        controls.number(
            "Sigma",
            SIGMAS,
            Binding[EmSpec, float](
                lambda spec: spec.sigma or 1.0, lambda spec, to: change_model(spec, sigma=to)
            ),
            slide=(0.01, 100),
            log=True,
            when=lambda spec: spec.known_sigma is not None,
        )

    def _shows(self) -> dict[Show, str]:
        return {
            key: text for key, text in _SHOWS.items() if key != "pairs" or len(self._fitted()) > 2
        }

    def _show(self, spec: EmSpec) -> Show:
        return spec.show if spec.show in self._shows() else "responsibilities"

    def _fitted(self) -> dict[str, str]:
        shown = self.model.shown(GAUSSIANS)
        return {column.key: column.name for column in shown.dataset.inputs} if shown else {}

    def _current(self) -> EmResult | None:
        return None if self.model.problem else self.model.current(GAUSSIANS)

    def _principal(self, spec: EmSpec) -> bool:
        return spec.principal and len(self._fitted()) > 2


def _add_incomplete(controls: Controls[EmSpec]) -> None:
    tip = "Their missing cells become hidden variables"
    controls.switch("Keep incomplete rows", field(lambda spec: spec.incomplete, reset_run), tip=tip)


def _add_coins(controls: Controls[EmSpec]) -> None:
    controls.heading("Data")
    heads = Binding[EmSpec, str](lambda spec: " ".join(map(str, spec.coins.heads)), with_heads)
    controls.text("Heads", heads)
    controls.count("Out of", 1, MOST_TOSSES, field(lambda spec: spec.coins.tosses, with_coins))
    controls.heading("Model")
    tip = "Otherwise each coin is picked for half of the sets"
    controls.switch(
        "Learn the weights", field(lambda spec: spec.coins.learn_weights, with_coins), tip=tip
    )


def _add_stopping(controls: Controls[EmSpec]) -> None:
    controls.number("Gain per row", (0, 1), field(lambda spec: spec.tolerance))
    controls.number(
        "Iterations", (1, MOST_ITERATIONS), field(lambda spec: spec.most_iterations), whole=True
    )
