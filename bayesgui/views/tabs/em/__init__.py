"""The EM tab: its controls."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from bayesgui.models.page import AnyPageModel
from bayesgui.models.topic import TopicModel
from bayesgui.topics import inputs
from bayesgui.topics.em import fit, with_mode
from bayesgui.topics.em.coins import with_coins, with_heads
from bayesgui.topics.em.result import EmResult, with_one_sigma, with_start
from bayesgui.topics.em.spec import (
    COVARIANCES,
    MOST_COMPONENTS,
    MOST_ITERATIONS,
    MOST_TOSSES,
    SIGMAS,
    EmSpec,
    reseeded,
    restarted,
    revised,
    rewound,
)
from bayesgui.topics.em.stepping import Stepped
from bayesgui.views.frame import Page, TopicTab
from bayesgui.views.tabs.em.coins import CoinsPage
from bayesgui.views.tabs.em.mixture import MixturePage
from bayesgui.views.tabs.em.pairs import PairsPage
from bayesgui.views.widgets.controls import Binding, Controls, field

_MODES = {"gaussians": "Gaussian mixture", "coins": "Two coins"}
_SHOWS = {
    "shares": "Responsibility",
    "hard": "Assignment",
    "uncertainty": "Uncertainty",
    "density": "Density",
    "pairs": "Grid of pairs",
}
_STARTS = {
    "k-means++": "k-means++",
    "k-means": "k-means",
    "random": "Random rows",
    "hand": "Placed by hand",
}


class Tab(TopicTab[EmSpec, Stepped[Any]]):
    def __init__(self, model: TopicModel[EmSpec, Stepped[Any]]) -> None:
        super().__init__(model)
        self.add_mode_chooser(_MODES, Binding(lambda spec: spec.mode, with_mode))
        self._add_gaussians(self.controls.group(lambda spec: spec.mode == "gaussians"))
        _add_coins(self.controls.group(lambda spec: spec.mode == "coins"))
        self.controls.fold("When to stop", _add_stopping)

    def page_for(self, result: Stepped[Any]) -> Callable[[AnyPageModel], Page[Any]]:
        if not isinstance(result, EmResult):
            return CoinsPage
        return PairsPage if result.pairs else MixturePage

    def _add_gaussians(self, controls: Controls) -> None:
        model = self.model
        self.add_table_chooser(controls)
        show = Binding(self._show, lambda spec, to: replace(spec, show=to))
        controls.choice("Show", self._shows, show)
        plane = controls.group(lambda spec: self._show(spec) != "pairs")
        pairs = plane.group(lambda spec: len(self._fitted()) > 1 and not self._principal(spec))
        pairs.axes(self._fitted, lambda s: inputs.plotted(tuple(self._fitted()), s.across, s.up))
        plane.switch("Principal components", field("principal"), lambda _: len(self._fitted()) > 2)
        controls.fold("Columns to fit", self._add_columns)

        controls.heading("Model")
        controls.count("Components", 1, MOST_COMPONENTS, field("k", restarted))
        controls.choice("Covariance", COVARIANCES, field("covariance", rewound))

        method = Binding(
            lambda spec: spec.start,
            lambda spec, to: with_start(spec, self._current() if to == "hand" else None, to),
        )
        controls.choice("Start", _STARTS, method)
        controls.count(
            "Seed", 0, 2**32 - 1, field("seed", restarted), lambda spec: spec.start != "hand"
        )
        controls.buttons(
            ("New start", lambda: model.edit("New start", reseeded)),
            ("Find best fit", lambda: model.run("Find best fit", fit.best_fit)),
        )
        controls.fold("Locks", self._add_locks)
        apply = ("Apply to another file…", lambda: self.requested.emit("apply"))
        controls.fold("Use the fit", lambda inner: inner.buttons(apply))

    def _add_locks(self, controls: Controls) -> None:
        for part in ("weights", "means", "covariances"):
            tip = f"The M step leaves the {part} as they start"
            controls.switch(f"Lock {part}", field(f"lock_{part}", rewound), tip=tip)
        known = Binding(
            lambda spec: spec.sigma is not None,
            lambda spec, wanted: with_one_sigma(spec, self._current() if wanted else None, wanted),
        )
        controls.switch("One known σ", known, lambda spec: spec.lock_covariances)
        controls.number(
            "Sigma",
            SIGMAS,
            field("sigma", revised),
            slide=(0.01, 100),
            log=True,
            when=lambda spec: spec.known_sigma is not None,
        )

    def _shows(self) -> dict[str, str]:
        return {
            key: text for key, text in _SHOWS.items() if key != "pairs" or len(self._fitted()) > 2
        }

    def _show(self, spec: EmSpec) -> str:
        return spec.show if spec.show in self._shows() else "shares"

    def _add_columns(self, controls: Controls) -> None:
        def numeric() -> dict[str, str]:
            return {c.key: c.name for c in self.model.table.columns if c.kind == "number"}

        ticked = Binding(
            lambda spec: tuple(column.key for column in fit.wanted(self.model.table, spec.columns)),
            lambda spec, keys: restarted(spec, columns=keys),
        )
        controls.checklist("Columns to fit", numeric, ticked)
        tip = "Their missing cells become hidden variables"
        controls.switch("Keep incomplete rows", field("incomplete", rewound), tip=tip)

    def _fitted(self) -> dict[str, str]:
        shown = self.model.result
        return {c.key: c.name for c in shown.fitted.columns} if isinstance(shown, EmResult) else {}

    def _current(self) -> EmResult | None:
        shown = None if self.model.problem else self.model.current()
        return shown if isinstance(shown, EmResult) else None

    def _principal(self, spec: EmSpec) -> bool:
        return spec.principal and len(self._fitted()) > 2


def _add_coins(controls: Controls) -> None:
    def part(name: str) -> Binding:
        return Binding(
            lambda spec: getattr(spec.coins, name),
            lambda spec, value: with_coins(spec, **{name: value}),
        )

    controls.heading("Data")
    heads = Binding(lambda spec: " ".join(map(str, spec.coins.heads)), with_heads)
    controls.text("Heads", heads)
    controls.count("Out of", 1, MOST_TOSSES, part("tosses"))
    controls.heading("Model")
    tip = "Otherwise each coin is picked for half of the sets"
    controls.switch("Learn the weights", part("learn_weights"), tip=tip)


def _add_stopping(controls: Controls) -> None:
    controls.number("Gain per row", (0, 1), field("tolerance"))
    controls.number("Iterations", (1, MOST_ITERATIONS), field("most_iterations"), whole=True)
