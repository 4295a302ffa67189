"""The grid of conjunctions, the lattice from S to G, the examples, and a new instance."""

import textwrap

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from bayesgui import words
from bayesgui.learners.concept import count
from bayesgui.maths.version_space.posterior import Mistakes
from bayesgui.maths.version_space.spaces import Conjunction
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.version_space import edits
from bayesgui.topics.version_space.conjunction_working import in_rows
from bayesgui.topics.version_space.conjunctions import (
    QUESTION,
    ConjunctionResult,
    conflict_lines,
    fate,
    find_s_remark,
    lattice_levels,
)
from bayesgui.topics.version_space.hypothesis_grid import MOST_TILES
from bayesgui.topics.version_space.results import BEST, EACH, hypotheses
from bayesgui.topics.version_space.spec import VersionSpaceSpec, go_to
from bayesgui.views import theme
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.plot import Plot
from bayesgui.views.plots.points import Rings
from bayesgui.views.plots.tiles import Tile, Tiles
from bayesgui.views.tabs.version_space.examples import ExampleGrid
from bayesgui.views.tabs.version_space.lattice import Lattice, Node
from bayesgui.views.tabs.version_space.sizes import SizeCard
from bayesgui.views.text import Line
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import button, row

_TILES = "A tile per hypothesis, by number of constraints"
_BARE = Axis(names={})
_MOST_BARS = 8
_MOST_STAGES = 4  # of Find-S
_LINE = 100  # characters of a boundary's members that fit on one


class ConjunctionPage(Page[ConjunctionResult]):
    def __init__(self, model: PageModel[VersionSpaceSpec, ConjunctionResult]) -> None:
        self._model = model
        self.tiles, self._ring = Tiles(self._describe_tile, self._pick_tile), Rings("ink", 7)
        self.grid = Plot(QUESTION, self.tiles, self._ring)
        self.lattice = Lattice(self._describe, self._pick)
        self.boundaries = Plot("From S to G", self.lattice)
        self.boundaries.set_axes(_BARE, _BARE)
        for plot in (self.grid, self.boundaries):  # which have no axes to make room for
            plot.setMinimumHeight(theme.px(60))
        self._bars, self._counts = Bars(gap=0), Tags()
        self.masses = Plot("Posterior by number of mistakes", self._bars, self._counts)
        self.examples = ExampleGrid(model)
        self.examples.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        main = Card(QUESTION, self.grid, self.boundaries, self.masses, hint=_TILES)
        main.column.addWidget(self.examples)

        self.sizes = SizeCard(model)
        self.query, self._verdict = Grid("New instance", left=4, most_rows=3), Line()
        self.query.cell_clicked.connect(self._next_value)
        actions = row(
            button("Best query", self._suggest, tip="The instance whose label would tell the most"),
            button("Add as yes", lambda: self._answer(True), tip="Make it the next example"),
            button("Add as no", lambda: self._answer(False), tip="Make it the next example"),
        )
        self.query_card = Card("A new instance", self.query)
        for widget in (self._verdict, actions):
            self.query_card.column.addWidget(widget)
        super().__init__(main, (self.sizes, 1), self.query_card)

    def draw(self, result: ConjunctionResult, stepped: bool) -> None:
        self._draw_grid(result)
        # One goes before the other comes, or the window would grow to hold both.
        (self.boundaries if result.mistakes else self.masses).hide()
        (self.masses if result.mistakes else self.boundaries).show()
        if result.mistakes:
            self._draw_masses(result.mistakes)
            self.main.figure.setText(f"best posterior {result.report[BEST].text}")
        else:
            self._draw_lattice(result)
            each = " each" if result.size and result.size > 1 else ""
            self.main.figure.setText(f"posterior {result.report[EACH].text}{each}")
        self.examples.show_result(result)
        self.sizes.show_result(result, stepped)
        self._draw_query(result)

    def cramp(self, cramped: bool) -> None:
        """A question needs the tiles and the examples more than it needs S and G."""
        if self.pose.hidden and not self.bare and self.masses.isHidden():
            self.boundaries.setVisible(not cramped or self.grid.isHidden())
        super().cramp(cramped)

    def _draw_grid(self, result: ConjunctionResult) -> None:
        grid, space = result.grid, result.examples.space
        self.grid.setVisible(grid is not None)
        if grid is None or result.tiles is None:
            self.main.hint.setText(
                f"{hypotheses(space.count)} are past the limit of {MOST_TILES:,} tiles"
            )
            return
        key = "stronger is likelier" if result.mistakes else "blue stands, orange just went out"
        self.main.hint.setText(f"{_TILES} · {key} · click one")
        self.tiles.set(result.tiles)
        picked = [] if result.picked is None else [grid.place(space.index(result.picked))]
        self._ring.set(*np.array(list(map(self.tiles.centre, picked)), float).reshape(-1, 2).T)
        rows, columns = grid.cells.shape
        self.grid.set_axes(Axis(names=grid.heads), _BARE)
        self.grid.frame((-0.5, columns - 0.5), (-0.5, rows - 0.5))

    def _draw_lattice(self, result: ConjunctionResult) -> None:
        found, spelled = result.boundaries, result.attributes.spelled
        general, specific = found.general, found.specific

        def node(hypothesis: Conjunction, name: str) -> Node:
            return Node(spelled(hypothesis, name.startswith("S")), hypothesis, name)

        if result.spec.find_s:
            self.lattice.set(_find_s_rows(result), [], result.picked, named=(-2, -1))
            return
        if found.conflict:
            rows = [[Node(line)] for line in conflict_lines(result)]
        elif found.lattice:
            rows = [[node(*member) for member in level] for level in lattice_levels(result)]
            if result.size == 1 and len(rows) == 2:
                rows.insert(1, [Node("↕  alike on every value that is known")])
        else:
            between = "too many to count" if result.size is None else hypotheses(result.size)
            rows = _lines([node(h, "S") for h in specific.members], specific.count, 1, "S")
            rows.append([Node(f"↕  {between} from S to G")])
            members = [node(h, "G") for h in general.members] if general else []
            rows += _lines(
                members, general.count if general else None, 2 if result.grid else 5, "G"
            )
        self.lattice.set(rows, found.lattice[1] if found.lattice else [], result.picked)

    def _draw_masses(self, mistakes: Mistakes) -> None:
        counts, masses = mistakes.tally
        extra = np.flatnonzero(counts)[:_MOST_BARS]
        at = np.arange(len(extra), dtype=float)
        self._bars.set([Boxes(at - 0.3, at + 0.3, 0 * at, masses[extra], palette.colour(0), 0.8)])
        self._counts.set(
            [
                Tag(x, masses[i], f"{words.percent(masses[i])} on {counts[i]:,}", side=(0, 1))
                for x, i in zip(at, extra, strict=True)
            ]
        )
        wrong = (words.counted(mistakes.fewest + i, "mistake") for i in extra.tolist())
        names = dict(zip(at.tolist(), wrong, strict=True))
        self.masses.set_axes(Axis(names=names), Axis("posterior", names={}))
        self.masses.frame((-0.6, len(at) - 0.4), (0, 1.3 * masses.max()))

    def _draw_query(self, result: ConjunctionResult) -> None:
        vote, attributes = result.vote, result.attributes
        values = attributes.in_full(vote.instance, specific=True)
        cells = []
        for attribute, value in zip(attributes.inputs, values, strict=True):
            varies = attribute in attributes.varying
            tip = "Click for the next value" if varies else "No other value is known"
            cells += [
                Cell(words.clipped(attribute.name, 12), colour="muted", tip=attribute.name),
                Cell(
                    words.clipped(value, 8),
                    colour="accent" if varies else "ink",
                    tip=f"{value}\n{tip}",
                ),
            ]
        cells += [Cell("")] * (len(cells) % 4)
        rows = [cells[start : start + 4] for start in range(0, len(cells), 4)]
        self.query.set(["attribute", "value"] * 2, rows)
        self.query_card.figure.setText(vote.summary)
        self._verdict.setText(vote.detail)

    def _at(self, tile: Tile) -> Conjunction:
        result = self._model.result
        return result.examples.space.hypothesis(result.grid.cells[tile]) if result.grid else ()

    def _describe_tile(self, tile: Tile) -> str:
        return self._describe(self._at(tile))

    def _describe(self, hypothesis: Conjunction) -> str:
        result = self._model.result
        specific = hypothesis in result.boundaries.specific.members
        name = textwrap.fill(result.attributes.spelled(hypothesis, specific), 70)
        return f"{name}\n{fate(result, hypothesis)}"

    def _pick_tile(self, tile: Tile) -> None:
        self._pick(self._at(tile))

    def _pick(self, hypothesis: Conjunction) -> None:
        model = self._model
        model.edit("Pick a hypothesis", lambda _: edits.with_pick(model.result, hypothesis))

    def _next_value(self, line: int, column: int) -> None:
        result, place = self._model.result, 2 * line + column // 2
        inputs, varying = result.attributes.inputs, result.attributes.varying
        if place < len(inputs) and inputs[place] in varying:
            attribute = varying.index(inputs[place])
            self._model.edit("Change instance", lambda _: edits.with_next_value(result, attribute))

    def _suggest(self) -> None:
        self._model.live.run("Suggest a query", edits.with_best_query)

    def _answer(self, positive: bool) -> None:
        model, result = self._model, self._model.result
        step = edits.step_through(result.dataset, edits.current_row(result)) + 1
        model.live.end_gesture()  # the new row and the step to it are undone together
        model.edit_table("Add example", lambda _: edits.with_answer(result, positive), True)
        model.edit("Add example", lambda spec: go_to(spec, step), True)
        model.live.end_gesture()


def _find_s_rows(result: ConjunctionResult) -> list[list[Node]]:
    """Lay out Find-S's latest hypotheses from the top down, and a remark below them."""
    rows = [[Node("∅", (), "At first")]]
    for example, hypothesis, _ in result.find_s():
        made = f"After example {in_rows(result.dataset, example)}"
        rows.append([Node(result.attributes.spelled(hypothesis, True), hypothesis, made)])
    remark = find_s_remark(result)
    return [*rows, *([[Node(remark)]] if remark else [])][-_MOST_STAGES:]


def _lines(members: list[Node], total: int | None, most: int, name: str) -> list[list[Node]]:
    """Lay out as many of a boundary's members as fit on `most` lines, and a remark on the rest."""
    lines: list[list[Node]] = []
    for node in members:
        if not lines or sum(len(each.text) + 8 for each in (*lines[-1], node)) > _LINE:
            lines.append([])
        lines[-1].append(node)
    rest = None if total is None else total - sum(map(len, lines[:most]))
    remark = f"{name} is too large to find" if rest is None else f"and {count(rest)} more in {name}"
    return lines[:most] if rest == 0 else [*lines[:most], [Node(remark)]]
