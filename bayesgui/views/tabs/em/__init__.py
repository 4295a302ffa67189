"""The EM tab: its controls."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from bayesgui.learners.mixture import MOST_ITERATIONS, measured
from bayesgui.maths.em.families import FamilyName
from bayesgui.maths.em.search import MOST_COMPONENTS
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.topic import END, any_of
from bayesgui.topics.em import COINS, LABELS, MIXTURE, fit
from bayesgui.topics.em.coins import with_coins, with_heads
from bayesgui.topics.em.fit_result import FitResult
from bayesgui.topics.em.result import find_groups, with_one_sigma, with_start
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
from bayesgui.views.page import Page
from bayesgui.views.tabs.em.cards import Model
from bayesgui.views.tabs.em.categories import CategoriesPage
from bayesgui.views.tabs.em.coins import CoinsPage
from bayesgui.views.tabs.em.families import FamilyChoice
from bayesgui.views.tabs.em.mixture import MixturePage
from bayesgui.views.tabs.em.pairs import PairsPage
from bayesgui.views.tabs.em.profiles import ProfilesPage
from bayesgui.views.tabs.em.words import WordsPage
from bayesgui.views.text import Label
from bayesgui.views.widgets.binding import Binding, field
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.inputs import button, row

_FIND = "Find the groups"
_PRINCIPAL = ""  # among the axes on offer, since it is no column's key
_SHOWS: dict[Show, str] = {
    "responsibilities": "Responsibility",
    "hard": "Assignment",
    "uncertainty": "Uncertainty",
    "density": "Density",
    "pairs": "Grid of pairs",
    "profiles": "Profiles",
    "categories": "Categories",
    "words": "Words",
}
# Each is given only the kind of result that its picture is solved as.
_Page = Callable[[Model], Page[Any]]
_PAGES: dict[Show, _Page] = {
    "pairs": PairsPage,
    "profiles": ProfilesPage,
    "categories": CategoriesPage,
    "words": WordsPage,
}
_SCATTER: _Page = MixturePage


class Tab(TopicTab[EmSpec]):
    def __init__(self, model: TopicModel[EmSpec]) -> None:
        super().__init__(model)
        for mode in (MIXTURE, LABELS):
            for show, page in _PAGES.items():
                self.add_page(mode, page, partial(_shows, show))
            self.add_page(mode, _SCATTER)
        self.add_page(COINS, CoinsPage)
        mixtures = self.controls.group(any_of(MIXTURE, LABELS))
        self._add_data(mixtures)
        self._add_model(mixtures.group(MIXTURE.active))
        self._add_labels(mixtures.group(LABELS.active))
        _add_coins(self.controls.group(COINS.active))
        self.controls.fold("When to stop", _add_stopping, any_of(LABELS, COINS))

    def _add_data(self, controls: Controls[EmSpec]) -> None:
        self.data.add_table(controls)
        self.data.add_label(controls)
        show = Binding(self._show, lambda spec, to: replace(spec, show=to))
        controls.choice("Show", self._shows, show, lambda _: len(self._shows()) > 1)
        controls.later(
            self._add_axes, lambda spec: self._on_plane(spec) and len(self._fitted()) > 2
        )
        self.data.add_columns(controls, self._add_to_columns)

    def _add_axes(self, controls: Controls[EmSpec]) -> None:
        def options() -> dict[str, str]:
            return self._fitted() | {_PRINCIPAL: "Principal components"}

        def chosen(spec: EmSpec, across: str, up: str) -> EmSpec:
            if _PRINCIPAL in (across, up):
                return replace(spec, principal=True)
            return replace(spec, principal=False, across=across, up=up)

        def from_principal(spec: EmSpec, across: str) -> EmSpec:
            return chosen(
                spec, across, next(key for key in self._axes(spec)[::-1] if key != across)
            )

        controls.axes(options, self._axes, chosen, lambda spec: not spec.principal)
        principal = Binding[EmSpec, str](lambda _: _PRINCIPAL, from_principal)
        controls.choice("Across", options, principal, lambda spec: spec.principal)

    def _add_to_columns(self, controls: Controls[EmSpec]) -> None:
        """With two columns the axes can only be swapped, which need not be in sight."""
        pair = controls.group(lambda spec: self._on_plane(spec) and len(self._fitted()) == 2)
        pair.axes(self._fitted, self._axes)
        tip = "Their missing cells become hidden variables"
        kept: Binding[EmSpec, bool] = field(lambda spec: spec.incomplete, reset_run)
        controls.switch("Keep incomplete rows", kept, MIXTURE.active, tip)

    def _add_labels(self, controls: Controls[EmSpec]) -> None:
        controls.heading("Labels")
        shown = Binding[EmSpec, float](
            self._labels_shown, lambda spec, to: change_model(spec, labels_shown=int(to))
        )
        controls.number(
            "Shown to EM", (0, END), shown, slide=self._labels_range, log=True, whole=True
        )
        controls.buttons(("Show other rows", lambda: self.model.edit("Show other rows", reseeded)))

    def _add_model(self, controls: Controls[EmSpec]) -> None:
        model = self.model
        tip = "Search every number of components and every family, and load the best by BIC"
        find = button(_FIND, lambda: model.run(_FIND, find_groups, repeat=True), tip=tip)
        heading = Label("Model", "title")
        heading.setFixedWidth(theme.px(82))  # as the controls' labels are
        top = row(heading, find, spacing=4)
        top.setContentsMargins(0, 4, 0, 0)
        controls.add(top)
        controls.count("Components", 1, MOST_COMPONENTS, field(lambda spec: spec.k, restarted))
        families = FamilyChoice()
        families.chosen.connect(self._choose_family)
        controls.add(
            families,
            lambda spec: families.show_family(spec.covariance, len(self._fitted())),
            "Covariance",
            self._measured,
        )
        controls.fold("Start and stop", self._add_start)
        controls.fold("Noise and locks", self._add_noise_and_locks, self._measured)

    def _add_start(self, controls: Controls[EmSpec]) -> None:
        model = self.model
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
        _add_stopping(controls)

    def _add_noise_and_locks(self, controls: Controls[EmSpec]) -> None:
        tip = "A uniform component takes the rows that fit no group"
        controls.switch("Noise for stray rows", field(lambda spec: spec.noise, reset_run), tip=tip)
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
        shown = self._fit()
        return {show: _SHOWS[show] for show in (shown.shows if shown else ())}

    def _starts(self) -> dict[Start, str]:
        spec = self.model.spec
        unoffered = ("found",) if self._measured(spec) else ("found", "hand")
        return {
            key: text for key, text in STARTS.items() if key == spec.start or key not in unoffered
        }

    def _choose_family(self, name: FamilyName) -> None:
        if name != self.model.spec.covariance:
            self.model.edit("Change covariance", lambda spec: reset_run(spec, covariance=name))

    def _show(self, spec: EmSpec) -> Show:
        shows = self._shows()
        return spec.show if spec.show in shows else next(iter(shows), "responsibilities")

    def _fit(self) -> FitResult | None:
        return self.model.shown(LABELS if self.model.spec.labelled else MIXTURE)

    def _fitted(self) -> dict[str, str]:
        """Return the fitted measurements' names, by their keys."""
        shown = self._fit()
        return {c.key: c.name for c in measured(shown.dataset.inputs)} if shown else {}

    def _measured(self, _: EmSpec) -> bool:
        """Say whether the Gaussians' controls apply, as they may to a fit that was refused."""
        return bool(self._fitted()) or self._fit() is None

    def _labels_range(self) -> tuple[float, float]:
        """Return the fewest and the most labels that can be shown."""
        shown = self._fit()
        if shown is None or shown.labels is None:
            return 1, 2
        most = int(np.count_nonzero(shown.labels.truth >= 0))
        return min(shown.k, most - 1), most

    def _labels_shown(self, spec: EmSpec) -> float:
        least, most = self._labels_range()
        return most if spec.labels_shown is None else min(max(spec.labels_shown, least), most)

    def _current(self) -> FitResult | None:
        return None if self.model.problem else self.model.current(MIXTURE)

    def _on_plane(self, spec: EmSpec) -> bool:
        return self._show(spec) not in _PAGES

    def _axes(self, spec: EmSpec) -> Sequence[str]:
        return plotted(tuple(self._fitted()), spec.across, spec.up)


def _shows(show: Show, result: FitResult) -> bool:
    return result.show == show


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
