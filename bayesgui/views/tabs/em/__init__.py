"""The EM tab: its controls."""

from msgspec.structs import replace

from bayesgui.learners.mixture import MOST_ITERATIONS
from bayesgui.maths.em.families import FamilyName
from bayesgui.maths.em.search import MOST_COMPONENTS
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.axes import plotted
from bayesgui.topics.em import COINS, GAUSSIANS, fit
from bayesgui.topics.em.coins import with_coins, with_heads
from bayesgui.topics.em.result import EmResult, find_groups, shows, with_one_sigma, with_start
from bayesgui.topics.em.spec import (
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
from bayesgui.views import theme
from bayesgui.views.frame import TopicTab
from bayesgui.views.tabs.em.coins import CoinsPage
from bayesgui.views.tabs.em.families import FamilyChoice
from bayesgui.views.tabs.em.mixture import MixturePage
from bayesgui.views.tabs.em.pairs import PairsPage
from bayesgui.views.tabs.em.profiles import ProfilesPage
from bayesgui.views.text import Label
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.inputs import button, row

_FIND = "Find the groups"
_SHOWS: dict[Show, str] = {
    "responsibilities": "Responsibility",
    "hard": "Assignment",
    "uncertainty": "Uncertainty",
    "density": "Density",
    "pairs": "Grid of pairs",
    "profiles": "Profiles",
}


class Tab(TopicTab[EmSpec]):
    def __init__(self, model: TopicModel[EmSpec]) -> None:
        super().__init__(model)
        self.add_page(GAUSSIANS, PairsPage, lambda result: result.pairs is not None)
        self.add_page(GAUSSIANS, ProfilesPage, lambda result: result.profiles is not None)
        self.add_page(GAUSSIANS, MixturePage)
        self.add_page(COINS, CoinsPage)
        self._add_gaussians(self.controls.group(GAUSSIANS.active))
        _add_coins(self.controls.group(COINS.active))
        self.controls.fold("When to stop", _add_stopping)

    def _add_gaussians(self, controls: Controls[EmSpec]) -> None:
        model = self.model
        controls.tighten()
        self.data.add_table(controls)
        show = Binding(self._show, lambda spec, to: replace(spec, show=to))
        controls.choice("Show", self._shows, show)
        plane = controls.group(lambda spec: self._show(spec) not in ("pairs", "profiles"))
        pairs = plane.group(lambda spec: len(self._fitted()) > 1 and not self._principal(spec))
        pairs.axes(self._fitted, lambda s: plotted(tuple(self._fitted()), s.across, s.up))
        plane.switch(
            "Principal components",
            field(lambda spec: spec.principal),
            lambda _: len(self._fitted()) > 2,
        )
        self.data.add_columns(controls, _add_incomplete)

        tip = "Search every number of components and every family, and load the best by BIC"
        find = button(_FIND, lambda: model.run(_FIND, find_groups, repeat=True), "link", tip)
        find.setFixedHeight(theme.px(26))
        heading = Label("Model", "title")
        heading.setFixedWidth(theme.px(82))  # as the controls' labels are
        controls.add(row(heading, find, spacing=4))
        controls.count("Components", 1, MOST_COMPONENTS, field(lambda spec: spec.k, restarted))
        families = FamilyChoice()
        families.chosen.connect(self._choose_family)
        controls.add(
            families,
            lambda spec: families.show_family(spec.covariance, len(self._fitted())),
            "Covariance",
        )
        tip = "A uniform component takes the rows that fit no group"
        controls.switch("Noise for stray rows", field(lambda spec: spec.noise, reset_run), tip=tip)

        method = Binding[EmSpec, Start](
            lambda spec: spec.start,
            lambda spec, to: with_start(spec, self._current() if to == "hand" else None, to),
        )
        controls.choice("Start", self._starts, method)
        controls.count(
            "Seed",
            0,
            2**32 - 1,
            field(lambda spec: spec.seed, restarted),
            lambda spec: spec.start not in ("hand", "found"),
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
        return {show: _SHOWS[show] for show in shows(len(self._fitted()))}

    def _starts(self) -> dict[Start, str]:
        active = self.model.spec.start
        return {
            start: text for start, text in STARTS.items() if start == active or start != "found"
        }

    def _choose_family(self, name: FamilyName) -> None:
        if name != self.model.spec.covariance:
            self.model.edit("Change covariance", lambda spec: reset_run(spec, covariance=name))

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
