"""What a mixture's result holds, whichever picture shows it."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from msgspec.structs import replace

from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.defaults import THE_LABEL
from bayesgui.datasets.omissions import column_notices
from bayesgui.learners.mixture import MixtureModel, measured, model_at
from bayesgui.learners.mixture_notices import holes, of_search, outliers
from bayesgui.learners.semi_supervised import PartlyLabelled
from bayesgui.maths.em.assessment import Certainty, certainty
from bayesgui.maths.em.mixture import Mixture
from bayesgui.maths.em.observations import Observations
from bayesgui.maths.em.run import Trace
from bayesgui.notices import Notice, Remedy
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.report import Report, Working
from bayesgui.protocol.topic import END
from bayesgui.topics.em import (
    components,
    diagnoses,
    fit,
    product,
    ranking,
    reading,
    report,
    stepping,
    sweep,
    working,
)
from bayesgui.topics.em.outcomes import Names, names_of
from bayesgui.topics.em.spec import EmSpec, Placement, Show, Side, go_to, reset_run, restarted


@dataclass(frozen=True, eq=False, kw_only=True)
class FitResult(stepping.Stepped[Mixture]):
    dataset: Dataset
    model: MixtureModel
    data: Observations
    names: Names
    start: Placement
    shows: tuple[Show, ...]  # the pictures that suit the columns
    picked: int | None  # the point whose working is shown
    summary: components.Summary
    comparison: sweep.Comparison
    certainty: Certainty | None  # once the run is finished
    cross_table: reading.CrossTable | None  # the same, or while it is on show
    labels: PartlyLabelled | None
    right: dict[str, int]  # of the withheld labels, by whose prediction
    # Each only while it is on show:
    bic_lines: list[ranking.Line]
    unlikely: reading.Unlikely | None

    @property
    def k(self) -> int:
        return len(self.run.mixture.weights)

    @property
    def show(self) -> Show:
        return self.spec.show if self.spec.show in self.shows else self.shows[0]

    @property
    def icl(self) -> float | None:
        return self.model.bic + 2 * self.certainty.doubt if self.certainty else None

    def describe(self) -> Report:
        return report.describe(self)


_RUN = ("start", "placement", "step", "reached", "moves", "leaps", "earlier")  # of a spec
_certainty, _named_outliers = remembered()(certainty), remembered()(outliers)
_right = remembered(2)(PartlyLabelled.right)


def solve(spec: EmSpec, table: Table) -> FitResult:
    dataset = fit.dataset_for(spec, table)
    data, labels = fit.observed(spec, dataset), fit.labels(spec, dataset)
    run, moved = fit.trace(spec, dataset), tuple(sorted(fit.moves(spec, dataset)))
    timeline, mixture, names = (
        stepping.timeline(spec, run, moved),
        run.mixture,
        names_of(dataset, data),
    )
    against, plain = reading.label_columns(dataset), data.outcomes is None
    offered: dict[Side, bool] = {
        "accuracy": labels is not None,
        "likelihood": True,
        "bound": True,
        "surface": plain and data.columns == 1 and spec.k == 2 and not spec.noise,
        "bic": labels is None,
        "labels": bool(against),
        "unlikely": True,
    }
    side, cross_table, right = spec.side if offered[spec.side] else None, None, {}
    if against and (side == "labels" or (timeline.finished and not labels)):
        label = next((column for column in against if column.key == spec.against), against[0])
        if side == "labels" or reading.has_classes(label):
            cross_table = reading.cross_table(dataset, data, mixture, label)
    if labels and len(labels.withheld):
        right = {"naive Bayes": _right(labels, labels.start), "EM": _right(labels, mixture)}
    comparison = sweep.comparison(spec, dataset)
    return FitResult(
        spec=spec,
        working=_working(spec, dataset, names, run, timeline.step, moved),
        notices=(
            *(() if labels else _outliers(spec, dataset, data, timeline.finished)),
            *_of_search(spec, dataset, data, comparison),
            *diagnoses.notices(spec, dataset, run, moved, timeline.finished),
            *_of_dataset(spec, dataset),
            *holes(data),
        ),
        timeline=timeline,
        run=run,
        step=timeline.step,
        moved=moved,
        sides=tuple(name for name, applies in offered.items() if applies),
        surface=None,
        dataset=dataset,
        model=model_at(run, dataset, data),
        data=data,
        names=names,
        start=fit.placement(spec, dataset),
        shows=_shows(dataset),
        picked=dataset.place_of(spec.row),
        summary=components.Summary(
            measured(dataset.inputs), mixture.means, mixture.shapes.sigmas()
        ),
        comparison=comparison,
        certainty=_certainty(data, mixture) if timeline.finished else None,
        cross_table=cross_table,
        labels=labels,
        right=right,
        bic_lines=ranking.lines(comparison, data.columns) if side == "bic" else [],
        unlikely=reading.unlikely(dataset, data, mixture) if side == "unlikely" else None,
    )


def _shows(dataset: Dataset) -> tuple[Show, ...]:
    kinds: list[str] = [column.kind for column in dataset.inputs]
    needed = {"pairs": ("number", 3), "profiles": ("number", 2)}
    needed |= {"categories": ("category", 1), "words": ("text", 1)}
    wanted = ((show, *needed.get(show, ("number", 1))) for show in get_args(Show))
    return tuple(show for show, kind, least in wanted if kinds.count(kind) >= least)


def _working(
    spec: EmSpec,
    dataset: Dataset,
    names: Names,
    run: Trace[Mixture],
    step: int,
    moved: tuple[int, ...],
) -> Working:
    if spec.side == "bound":
        return stepping.bound_working(run, step)
    if step % 2:
        return working.e_step(run, dataset, names, dataset.place_of(spec.row))
    if run.iteration in run.leapt:
        return stepping.leap_working(run)
    if step == 0 or run.iteration in moved:
        return working.before_e_step(run, by_hand=step > 0)
    keys = tuple(column.key for column in measured(dataset.inputs))
    if not keys or (names.columns and spec.show in ("categories", "words")):
        return product.m_step(run, names)
    across = (
        0
        if spec.principal and len(keys) > 2
        else keys.index(plotted(keys, spec.across, spec.up)[0])
    )
    return working.m_step(run, dataset, names.data, across)


def _of_dataset(spec: EmSpec, dataset: Dataset) -> Iterator[Notice]:
    """Among categories, the label that was guessed may be just the last question: offer it."""
    label, kinds = dataset.table.label, {column.kind for column in dataset.inputs}
    offered = label and label.kind == "category" and kinds == {"category"} and not spec.labelled
    told = column_notices(dataset.omitted) if offered and THE_LABEL in dataset.omitted else []
    for notice in dataset.notices:
        if label and notice in told:
            fresh = restarted(spec, data=replace(spec.data, inputs=(*dataset.keys, label.key)))
            changes = {name: getattr(fresh, name) for name in ("data", *_RUN)}
            flag = f"--role {label.name}=input fits it too."
            notice = dataclasses.replace(notice, remedy=Remedy("Fit it too", changes, flag))
        yield notice


def _of_search(
    spec: EmSpec, dataset: Dataset, data: Observations, found: sweep.Comparison
) -> Iterator[Notice]:
    """Say what is doubtful about a search, while its winner is on show."""
    best, advice = found.best, "Clear “Up to k” and search again." if spec.most_k else ""
    if found.finished and best and (best.k, best.covariance) == (spec.k, spec.covariance):
        notices = of_search(dataset, data, spec.k, max(c.k for c in found.scored), spec.most_k)
        yield from (dataclasses.replace(n, advice=advice) if n.warning else n for n in notices)


def _outliers(
    spec: EmSpec, dataset: Dataset, data: Observations, finished: bool
) -> Iterator[Notice]:
    """Name gross outliers while there is no noise to take them, with two ways out.

    Either begins the run again, since a start that was drawn may have a centre on one.
    """
    if spec.noise or not (found := _named_outliers(dataset, data)):
        return
    notice, rows = found
    fresh = reset_run(spec) if spec.start == "hand" else restarted(spec)
    fresh = go_to(fresh, END) if finished else fresh
    changes = {name: getattr(fresh, name) for name in _RUN}
    noisy = Remedy("Add noise", changes | {"noise": True}, "Add --noise to set such rows apart.")
    disable = f"Disable the {'row' if len(rows) == 1 else 'rows'}"
    without = Remedy(disable, changes, disables=tuple(map(int, rows)))
    yield dataclasses.replace(notice, remedy=noisy, alternative=without)
