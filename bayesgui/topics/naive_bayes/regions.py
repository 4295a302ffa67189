"""The decision regions over two columns, with the rows that fall in them."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Bools, Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Column
from bayesgui.errors import InputError
from bayesgui.maths.naive_bayes import plane
from bayesgui.maths.naive_bayes.model import Model, likeliest, normalised, probabilities
from bayesgui.maths.naive_bayes.text import Wording
from bayesgui.notices import Notice
from bayesgui.protocol import palette
from bayesgui.topics import inputs
from bayesgui.topics.naive_bayes import case, working
from bayesgui.topics.naive_bayes.data import Data
from bayesgui.topics.naive_bayes.product import Product, product
from bayesgui.topics.naive_bayes.sides import Regions, Side
from bayesgui.topics.naive_bayes.spec import NaiveSpec
from bayesgui.topics.naive_bayes.training import NaiveResult, Trained

_STRIDES = 0.7548776662, 0.5698402910  # multiples of these fill a square evenly
_MOST_LEVELS = 100
_MOST_CELLS = 64  # that carry their probability in words


@dataclass(frozen=True, eq=False)
class Scatter:
    rows: Ints
    x: Floats
    y: Floats
    labels: Ints
    colours: Colours
    shapes: Ints
    extents: tuple[tuple[float, float], ...]
    notices: list[Notice]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mapped(NaiveResult):
    places: tuple[int, ...]  # of the one or two columns plotted
    regions: Regions
    scatter: Scatter
    caption: str  # what has become of the other columns
    wrong: Bools  # for each point
    scores: list[tuple[str, int]]  # how many points each way of classifying gets right
    cells: list[tuple[int, int, int, float]]  # of categories: x, y, the class and its posterior
    product: Product
    marked: tuple[float, float]  # where the product's case lies; NaN if nowhere


def plottable(column: Column) -> bool:
    return column.kind != "text" and len(column.levels) <= _MOST_LEVELS


def shown_places(spec: NaiveSpec, data: Data) -> tuple[int, ...]:
    """The columns asked for if they can be plotted, or else the first free, numbers first."""
    ranked = sorted(enumerate(data.columns), key=lambda entry: entry[1].kind != "number")
    usable = {column.key: place for place, column in ranked if plottable(column)}
    return tuple(usable[key] for key in inputs.plotted(tuple(usable), spec.across, spec.up))


def map_regions(spec: NaiveSpec, trained: Trained) -> Mapped:
    data = trained.data
    places = shown_places(spec, data)
    if not places:
        raise InputError(
            f"An axis needs numbers, or at most {_MOST_LEVELS} categories, and this model has "
            "neither. Choose another view to see it at work."
        )
    others = [place for place in range(len(data.columns)) if place not in places]
    row, held = case.of_row(data, spec.row), others if spec.hold else []
    offsets = product(trained, row, held).running[:, -1]
    regions, scatter = _regions(trained, places, tuple(offsets), spec.full)
    picked = row
    if spec.query is not None:
        kept = {data.columns[place].key: row.cells[place] for place in held}
        picked = case.typed(data, dict(spec.query) | kept)
    found = product(trained, picked, [*places, *held])

    plotted = _plotted_choices(trained, places, scatter)
    right = plotted == scatter.labels
    scores = [("Naive, on the axes", int(np.count_nonzero(right)))]
    if regions.full:
        scores.append(("Full covariances", _full_correct(trained, places, scatter)))
    caption, basis = "", inputs.names([data.columns[place] for place in places])
    if others:
        whole = trained.chosen[scatter.rows] == scatter.labels
        scores.append((f"Naive, all {len(data.columns):,} columns", int(np.count_nonzero(whole))))
        caption = f"{words.counted(len(others), 'other column')} left out"
        if held:
            caption = f"{words.counted(len(others), 'other column')} held at {row.name}"
            right, basis = whole, f"all {len(data.columns):,} columns"
    notices = working.dropped_notices(found)
    if np.isneginf(offsets).all():
        notices.insert(0, Notice(f"Held at {row.name}, every class scores zero.", warning=True))
    return Mapped(
        spec=spec,
        working=working.in_one_step(trained, found, basis),
        notices=(*notices, *trained.notices, *scatter.notices),
        trained=trained,
        places=places,
        regions=regions,
        scatter=scatter,
        caption=caption,
        wrong=~right,
        scores=scores,
        cells=_cells(regions),
        product=found,
        marked=_marked(picked, places, regions, scatter),
    )


def with_point(
    spec: NaiveSpec, shown: Mapped, at: tuple[float, float], pixel: tuple[float, float]
) -> NaiveSpec:
    """Ask about a place on the plot."""
    data, regions = shown.trained.data, shown.regions
    row = case.of_row(data, spec.row)
    query = {c.key: cell for c, cell in zip(data.columns, row.cells, strict=True) if spec.hold}
    for side, value, size in zip((regions.across, regions.up), at, pixel, strict=True):
        if side.column:
            query[side.column.key] = side.cell(value, size)
    return replace(spec, query=tuple(query.items()))


def _sides(trained: Trained, places: tuple[int, ...]) -> list[Side]:
    classes, sides = len(trained.data.classes), []
    for place in places:
        factor = trained.model.factors[place]
        assert not isinstance(factor, Wording)
        sides.append(Side(classes, trained.data.columns[place], factor))
    return [*sides, Side(classes)][:2]


@remembered()
def _regions(
    trained: Trained, places: tuple[int, ...], offsets: tuple[float, ...], full: bool
) -> tuple[Regions, Scatter]:
    across, up = _sides(trained, places)
    scatter = _scatter(trained.data, across, up)
    correlated = _correlated(trained, places, scatter) if full else None
    return Regions(across, up, np.array(offsets), trained.data.codes, correlated), scatter


@remembered()
def _scatter(data: Data, across: Side, up: Side) -> Scatter:
    columns = [side.column for side in (across, up) if side.column]
    drawn = ~np.any([column.missing[data.rows] for column in columns], axis=0)
    rows, notices = data.rows[drawn], []
    if hidden := len(drawn) - len(rows):
        which = words.listed((data.rows[~drawn][:3] + 1).tolist(), 3, hidden)
        text = f"{words.counted(hidden, 'row')} learnt from but not drawn, for lack of a value"
        notices.append(Notice(f"{text}: row{'s' * (hidden > 1)} {which}."))
    if not len(rows):
        raise InputError(
            f"No labelled row has a value for {inputs.names(columns)}; change an axis."
        )
    x, y = across.positions(rows, _STRIDES[0]), up.positions(rows, _STRIDES[1])
    extents = tuple(
        (float(at.min()), float(at.max())) if side.normal else (-0.5, len(side.levels) - 0.5)
        for side, at in ((across, x), (up, y))
    )
    labels = data.split.labels[rows]
    codes = data.codes[labels]
    return Scatter(rows, x, y, labels, palette.packed(data.codes)[labels], codes, extents, notices)


@remembered()
def _correlated(
    trained: Trained, places: tuple[int, ...], scatter: Scatter
) -> plane.Correlated | None:
    across, up = (side.normal for side in _sides(trained, places))
    if across is None or up is None:
        return None
    return plane.correlated(across, up, scatter.x, scatter.y, scatter.labels)


@remembered()
def _plotted_choices(trained: Trained, places: tuple[int, ...], scatter: Scatter) -> Ints:
    model = Model(trained.model.log_priors, tuple(trained.model.factors[i] for i in places))
    chosen: Ints = likeliest(probabilities(model, [trained.data.features[i] for i in places]))
    return chosen[scatter.rows]


@remembered()
def _full_correct(trained: Trained, places: tuple[int, ...], scatter: Scatter) -> int:
    full = _correlated(trained, places, scatter)
    assert full is not None
    with np.errstate(over="ignore"):
        scores = full.logs(scatter.x, scatter.y) + trained.model.log_priors[:, None]
    return int(np.count_nonzero(likeliest(normalised(scores)) == scatter.labels))


def _cells(regions: Regions) -> list[tuple[int, int, int, float]]:
    shape = len(regions.across.levels), len(regions.up.levels)
    if regions.across.normal or regions.up.normal or shape[0] * shape[1] > _MOST_CELLS:
        return []
    found = []
    for x, y in np.ndindex(shape):
        shares = regions.posterior(x, y)
        best = int(likeliest(shares[:, None])[0])
        found.append((x, y, best, float(shares[best])))
    return found


def _marked(
    picked: case.Case, places: tuple[int, ...], regions: Regions, scatter: Scatter
) -> tuple[float, float]:
    point = inputs.place_of(picked.row, scatter.rows)
    if point is not None:
        return scatter.x[point], scatter.y[point]
    x, y = [*(float(picked.features[place].values[0]) for place in places), 0.0][:2]
    return regions.across.position(x), regions.up.position(y)
