"""The EM tab: its controls."""

from msgspec.structs import replace

from bayesgui.models.topic import TopicModel
from bayesgui.topics.em import fit, scene
from bayesgui.topics.em.result import EmResult, with_start
from bayesgui.topics.em.spec import (
    MOST_COMPONENTS,
    MOST_ITERATIONS,
    EmSpec,
    reseeded,
    restarted,
    rewound,
)
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.em.mixture import MixturePage
from bayesgui.views.widgets.controls import Binding, Controls, field

_COVARIANCES = {"full": "Full", "tied": "Tied", "diag": "Diagonal", "spherical": "Spherical"}
_STARTS = {
    "k-means++": "k-means++",
    "k-means": "k-means",
    "random": "Random rows",
    "hand": "Placed by hand",
}


class Tab(TopicTab[EmSpec, EmResult]):
    def __init__(self, model: TopicModel[EmSpec, EmResult]) -> None:
        super().__init__(model)
        controls = self.controls
        self.add_table_chooser()
        pairs = controls.group(lambda spec: len(self._fitted()) > 1 and not self._principal(spec))
        pairs.choice("Across", self._fitted, self._axis(0))
        pairs.choice("Up", self._fitted, self._axis(1))
        controls.switch(
            "Principal components", field("principal"), lambda _: len(self._fitted()) > 2
        )
        controls.fold("Columns to fit", self._add_columns)

        controls.heading("Model")
        controls.count("Components", 1, MOST_COMPONENTS, field("k", restarted))
        controls.choice("Covariance", _COVARIANCES, field("covariance", rewound))

        controls.heading("Start")
        method = Binding(
            lambda spec: spec.start, lambda spec, to: with_start(spec, model.result, to)
        )
        controls.choice("Method", _STARTS, method)
        controls.count(
            "Seed", 0, 2**32 - 1, field("seed", restarted), lambda spec: spec.start != "hand"
        )
        controls.buttons(
            ("New start", lambda: model.edit("New start", reseeded)),
            ("Find best fit", lambda: model.run("Find best fit", fit.best_fit)),
        )
        controls.fold("When to stop", _add_stopping)

    def page_for(self, result: EmResult) -> type[MixturePage]:
        return MixturePage

    def _add_columns(self, controls: Controls) -> None:
        def numeric() -> dict[str, str]:
            return {c.key: c.name for c in self.model.table.columns if c.kind == "number"}

        ticked = Binding(
            lambda spec: tuple(column.key for column in fit.wanted(self.model.table, spec.columns)),
            lambda spec, keys: restarted(spec, columns=keys),
        )
        controls.checklist("Columns to fit", numeric, ticked)

    def _fitted(self) -> dict[str, str]:
        columns = self.model.result.fitted.columns if self.model.result else ()
        return {column.key: column.name for column in columns}

    def _principal(self, spec: EmSpec) -> bool:
        return spec.principal and len(self._fitted()) > 2

    def _axis(self, axis: int) -> Binding:
        def shown(spec: EmSpec) -> tuple[str, ...]:
            return scene.shown_keys(tuple(self._fitted()), spec.across, spec.up)

        def write(spec: EmSpec, key: str) -> EmSpec:
            old, other = shown(spec)[axis], shown(spec)[1 - axis]
            pair = [key, old if key == other else other]  # choosing the other axis's swaps them
            return replace(spec, across=pair[axis], up=pair[1 - axis])

        return Binding(lambda spec: shown(spec)[axis], write)


def _add_stopping(controls: Controls) -> None:
    controls.number("Gain per row", (0, 1), field("tolerance"))
    controls.number("Iterations", (1, MOST_ITERATIONS), field("most_iterations"), whole=True)
