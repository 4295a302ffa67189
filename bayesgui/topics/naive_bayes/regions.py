"""The decision regions over two columns, with the rows that fall in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Bools, Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column, Table
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.omissions import names, which_rows
from bayesgui.errors import InputError
from bayesgui.learners.model import BY_COST
from bayesgui.learners.naive_bayes import Fit
from bayesgui.maths.decisions import cheapest
from bayesgui.maths.naive_bayes import plane
from bayesgui.maths.naive_bayes.classifier import Classifier, choices, softmax
from bayesgui.maths.naive_bayes.text import WordCounts
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.protocol.axes import plotted
from bayesgui.protocol.report import Fact, Listing, Report, out_of, tabulated
from bayesgui.protocol.spots import Spots, shared_spots
from bayesgui.topics.naive_bayes import case, counts, tables, working
from bayesgui.topics.naive_bayes.fitting import fit_of
from bayesgui.topics.naive_bayes.product import Product, product
from bayesgui.topics.naive_bayes.result import NaiveResult, exports
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.surface import RegionAxis, Regions

_STRIDES = 0.7548776662, 0.5698402910  # multiples of these fill a square evenly
_MOST_LEVELS = 100
_MOST_CELLS = 64  # that carry their probability in words


@dataclass(frozen=True, eq=False)
class Scatter:
    rows: Ints
    x: Floats
    y: Floats
    spots: Spots | None
    labels: Ints
    colours: Colours
    shapes: Ints
    extents: tuple[tuple[float, float], ...]
    notices: list[Notice]


@dataclass(frozen=True, eq=False, kw_only=True)
class RegionsResult(NaiveResult):
    places: tuple[int, ...]  # of the one or two columns plotted
    held: tuple[int, ...]  # and of those that are held at a row's values
    regions: Regions
    scatter: Scatter
    caption: str  # what has become of the other columns
    wrong: Bools  # for each point
    scores: list[tuple[str, int]]  # how many points each way of classifying gets right
    cells: list[tuple[int, int, int, float]]  # of categories: x, y, the class and its posterior
    product: Product
    case_at: tuple[float, float]  # where the product's case lies; NaN if nowhere

    def describe(self) -> Report:
        fit, found, places = self.fit, self.product, (*self.places, *self.held)
        axes = words.listed(self.dataset.inputs[place].name for place in self.places)
        givens = [*self.settings(), Fact("Axes", "; ".join(filter(None, [axes, self.caption])))]
        points = len(self.scatter.rows)
        right = Fact("Points right, from the axes", *out_of(self.scores[0][1], points))
        listings = [
            tables.case(fit, found, places),
            tables.posterior(fit, found),
            tables.factors(fit, found, len(found.terms)),
            Listing("points right", self._scores, formats={"share": words.percent}),
            counts.listing(fit, found, places),
            *exports(fit),
        ]
        answers = [*tables.prediction(fit, found), right]
        return Report(
            "Which class wins where?", givens, answers, listings, lambda: working.rule(fit, places)
        )

    def _scores(self) -> Table:
        models, right = zip(*self.scores, strict=True)
        shares = np.array(right) / len(self.scatter.rows)
        return tabulated("points right", ("model", models), ("right", right), ("share", shares))


def plottable(column: Column) -> bool:
    return column.kind != "text" and len(column.levels) <= _MOST_LEVELS


def shown_places(spec: NaiveSpec, inputs: Sequence[Column]) -> tuple[int, ...]:
    """Return the inputs asked for if they can be plotted, or else the first free, numbers first."""
    ranked = sorted(enumerate(inputs), key=lambda entry: entry[1].kind != "number")
    usable = {column.key: place for place, column in ranked if plottable(column)}
    return tuple(usable[key] for key in plotted(tuple(usable), spec.across, spec.up))


def map_regions(spec: NaiveSpec, table: Table) -> RegionsResult:
    fit = fit_of(spec, table)
    dataset = fit.dataset
    places = shown_places(spec, dataset.inputs)
    if not places:
        raise InputError(
            f"An axis needs numbers, or at most {_MOST_LEVELS} categories, and this model has "
            "neither. Choose another mode to see it at work."
        )
    others = [place for place in range(len(dataset.inputs)) if place not in places]
    row, held = case.of_row(fit, spec.row), others if spec.hold else []
    offsets = product(fit, row, held).running[:, -1]
    regions, scatter = _regions(fit, places, tuple(offsets), spec.full)
    picked = row
    if spec.query is not None:
        kept = {dataset.inputs[place].key: row.cells[place] for place in held}
        picked = case.typed(fit, dict(spec.query) | kept)
    found = product(fit, picked, [*places, *held])

    right = _plotted_choices(fit, places, scatter) == scatter.labels
    scores = [("Naive, on the axes", int(np.count_nonzero(right)))]
    if regions.full:
        scores.append(("Full covariances", _full_correct(fit, places, scatter)))
    caption, basis = "", names([dataset.inputs[place] for place in places])
    if others:
        chosen = fit.predictions.chosen if held else fit.chosen  # hovering then wants them all
        whole = chosen.take(scatter.rows) == scatter.labels
        scores.append((f"Naive, all {len(dataset.inputs):,} columns", int(np.count_nonzero(whole))))
        caption = f"{words.counted(len(others), 'other column')} left out"
        if held:
            caption = f"{words.counted(len(others), 'other column')} held at {row.name}"
            right, basis = whole, f"all {len(dataset.inputs):,} columns"
    notices = working.dropped_notices(found)
    if regions.costs is not None:
        notices.append(BY_COST)
    if np.isneginf(offsets).all():
        text = f"Held at {row.name}, every class scores zero."
        notices.insert(0, Notice(text, "fit", warning=True))
    return RegionsResult(
        spec=spec,
        working=working.in_one_step(fit, found, basis),
        notices=(*notices, *fit.notices, *scatter.notices),
        dataset=dataset,
        model=fit.model,
        fit=fit,
        places=places,
        held=tuple(held),
        regions=regions,
        scatter=scatter,
        caption=caption,
        wrong=~right,
        scores=scores,
        cells=_cells(regions),
        product=found,
        case_at=_case_at(picked, places, regions, scatter),
    )


def with_point(
    spec: NaiveSpec, shown: RegionsResult, at: tuple[float, float], pixel: tuple[float, float]
) -> NaiveSpec:
    """Ask about a place on the plot."""
    regions, row = shown.regions, case.of_row(shown.fit, spec.row)
    query = dict(zip(shown.dataset.keys, row.cells, strict=True)) if spec.hold else {}
    for side, value, size in zip((regions.across, regions.up), at, pixel, strict=True):
        if side.column:
            query[side.column.key] = side.cell(value, size)
    return replace(spec, query=tuple(query.items()))


def _axes(fit: Fit, places: tuple[int, ...]) -> list[RegionAxis]:
    classes, sides = len(fit.model.classes), []
    for place in places:
        factor = fit.model.factors[place]
        assert not isinstance(factor, WordCounts)
        sides.append(RegionAxis(classes, fit.dataset.inputs[place], factor))
    return [*sides, RegionAxis(classes)][:2]


@remembered()
def _regions(
    fit: Fit, places: tuple[int, ...], offsets: tuple[float, ...], full: bool
) -> tuple[Regions, Scatter]:
    across, up = _axes(fit, places)
    scatter = _scatter(fit.dataset, across, up)
    correlated = _full_covariances(fit, places, scatter) if full else None
    codes, costs = fit.dataset.codes, fit.model.cost_matrix
    return Regions(across, up, np.array(offsets), codes, correlated, costs), scatter


@remembered()
def _scatter(dataset: Dataset, across: RegionAxis, up: RegionAxis) -> Scatter:
    columns = [side.column for side in (across, up) if side.column]
    drawn: Bools | slice = slice(None)  # which copies nothing
    if any(column.missing.any() for column in columns):
        drawn = ~np.any([column.missing[dataset.rows] for column in columns], axis=0)
    rows, notices = dataset.rows[drawn], []
    if hidden := len(dataset.rows) - len(rows):
        lacking = np.zeros(dataset.table.rows, bool)
        lacking[dataset.rows] = True
        lacking[rows] = False
        text = f"{words.counted(hidden, 'row')} learnt from but not drawn, for lack of a value"
        notices.append(Notice(f"{text}: {which_rows(lacking)}.", "data"))
    if not len(rows):
        raise InputError(f"No labelled row has a value for {names(columns)}; change an axis.")
    x, y = across.positions(dataset, drawn, _STRIDES[0]), up.positions(dataset, drawn, _STRIDES[1])
    extents = tuple(
        (float(at.min()), float(at.max())) if side.gaussians else (-0.5, len(side.levels) - 0.5)
        for side, at in ((across, x), (up, y))
    )
    labels = dataset.labels[drawn]
    colours, shapes = palette.packed(dataset.codes).take(labels), dataset.codes.take(labels)
    return Scatter(rows, x, y, shared_spots(x, y), labels, colours, shapes, extents, notices)


@remembered()
def _full_covariances(
    fit: Fit, places: tuple[int, ...], scatter: Scatter
) -> plane.FullCovariances | None:
    across, up = (side.gaussians for side in _axes(fit, places))
    if across is None or up is None:
        return None
    return plane.fit_full_covariances(across, up, scatter.x, scatter.y, scatter.labels)


@remembered()
def _plotted_choices(fit: Fit, places: tuple[int, ...], scatter: Scatter) -> Ints:
    model = Classifier(fit.model.classifier.log_priors, tuple(fit.model.factors[i] for i in places))
    features = [fit.encoded.whole[i] for i in places]
    return choices(model, features, fit.model.cost_matrix).take(scatter.rows)


@remembered()
def _full_correct(fit: Fit, places: tuple[int, ...], scatter: Scatter) -> int:
    full = _full_covariances(fit, places, scatter)
    assert full is not None
    with np.errstate(over="ignore"):
        scores = full.logs(scatter.x, scatter.y) + fit.model.classifier.log_priors[:, None]
    return int(np.count_nonzero(cheapest(softmax(scores), fit.model.cost_matrix) == scatter.labels))


def _cells(regions: Regions) -> list[tuple[int, int, int, float]]:
    shape = len(regions.across.levels), len(regions.up.levels)
    if regions.across.gaussians or regions.up.gaussians or shape[0] * shape[1] > _MOST_CELLS:
        return []
    found = []
    for x, y in np.ndindex(shape):
        probabilities = regions.posterior(x, y)
        best = int(cheapest(probabilities[:, None], regions.costs)[0])
        found.append((x, y, best, float(probabilities[best])))
    return found


def _case_at(
    picked: case.Case, places: tuple[int, ...], regions: Regions, scatter: Scatter
) -> tuple[float, float]:
    rows = scatter.rows
    point = len(rows) if picked.row is None else int(np.searchsorted(rows, picked.row))
    if point < len(rows) and rows[point] == picked.row:
        return scatter.x[point], scatter.y[point]
    x, y = [*(float(picked.features[place].values[0]) for place in places), 0.0][:2]
    return regions.across.position(x), regions.up.position(y)
