"""A Version space result as tables to export."""

import numpy as np

from bayesgui.data.table import Table, categories, distinct_names, numbers
from bayesgui.maths.version_space import number_game as game
from bayesgui.protocol.topic import Sheet
from bayesgui.topics.version_space.conjunctions import ConjunctionResult, whole_general
from bayesgui.topics.version_space.learned import Learned
from bayesgui.topics.version_space.numbers import NumberResult
from bayesgui.topics.version_space.rectangles import RectangleResult


def _boundaries(result: Learned, table: Table) -> Table:
    rows: list[list[str]] = []
    if isinstance(result, ConjunctionResult):
        problem, specific = result.problem, result.standing.specific
        names = [attribute.column.name for attribute in problem.inputs]
        rows.append(["S", *problem.in_full(specific or (), specific=True)])
        general = whole_general(result)
        rows += [["G", *problem.in_full(member)] for member in general or []]
        rows += [["G is too large to list", *[""] * len(names)]] * (general is None)
    elif isinstance(result, RectangleResult):
        names = ["least x", "most x", "least y", "most y"]
        rows += [["S", *map(str, result.specific)]] if result.specific else []
        rows += [["G", *map(str, member)] for member in result.general]
    titles = distinct_names(["boundary", *names])
    columns = (categories(title, cells) for title, *cells in zip(titles, *rows, strict=True))
    return Table("S and G", tuple(columns))


def _has_boundaries(result: Learned) -> bool:
    if isinstance(result, ConjunctionResult):
        return result.standing.size != 0
    return isinstance(result, RectangleResult) and bool(result.general)


def _sizes(result: Learned, table: Table) -> Table:
    assert isinstance(result, ConjunctionResult | RectangleResult) and result.timeline
    each = np.array(result.sizes.each(result.timeline.last), float)
    return Table("Sizes", (numbers("examples", np.arange(len(each))), numbers("size", each)))


def _votes(result: Learned, table: Table) -> Table:
    assert result.belief
    shares = result.belief.shares
    names = categories("instance", map(result.instance_name, range(len(shares))), kind="text")
    return Table("Votes", (names, numbers("P(positive)", shares)))


def _concepts(result: Learned, table: Table) -> Table:
    assert isinstance(result, NumberResult)
    columns = (
        categories("concept", game.NAMES),
        numbers("size", game.SIZES),
        numbers("prior", result.prior()),
        *(numbers(f"posterior, {r.name.lower()}", r.posterior) for r in result.readings),
    )
    return Table("Concepts", columns)


SHEETS: tuple[Sheet[Learned], ...] = (
    Sheet("boundaries", _boundaries, _has_boundaries),
    Sheet("sizes", _sizes, lambda result: not isinstance(result, NumberResult)),
    Sheet("votes", _votes, lambda result: bool(result.belief and result.belief.total)),
    Sheet("concepts", _concepts, lambda result: isinstance(result, NumberResult)),
)
