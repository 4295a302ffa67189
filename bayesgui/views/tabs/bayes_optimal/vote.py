"""A few hypotheses: their weights, their stacked votes, and the simulation."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from bayesgui import words
from bayesgui.maths.bayes_optimal.rules import BAYES
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.bayes_optimal import edits, rules
from bayesgui.topics.bayes_optimal.edits import Whose
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec
from bayesgui.topics.bayes_optimal.vote import QUESTION, VoteResult
from bayesgui.views.page import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Key, Tag, Tags
from bayesgui.views.plots.layer import Point, aid
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes_optimal.scores import LEAST_TOP, WIDTHS, ScoreCard
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.cells import Cell
from bayesgui.views.widgets.grid import Grid
from bayesgui.views.widgets.inputs import row

_HINT = "Drag a bar, or click a cell to type; an unsure prediction reads +: 0.7, -: 0.3"
_MOST_HANDLES = 8
_MOST_NAMED = 12  # labels along the axis
_LEAST_TAGGED = 0.07  # the thinnest part of a stack that has room for its name
_REMOVE = Cell("×", colour="muted", tip="Remove this hypothesis")


class VotePage(Page[VoteResult]):
    own_tables = ("hypotheses",)

    def __init__(self, model: PageModel[BayesOptimalSpec, VoteResult]) -> None:
        self._model = model
        self._parts, self._names = Bars(gap=0), Tags()
        self.stacks = Plot(QUESTION, self._parts, self._names)
        self._bars, self.handles = (
            Bars(gap=0),
            aid(Handles(self._drag, 7, "Drag to change the weight")),
        )
        self.weights = Plot("The posterior", self._bars, self.handles)
        self.table = Grid("Hypotheses", most_rows=4)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.table.edited.connect(self._type)
        self.table.cell_clicked.connect(self._remove)
        main = Card(QUESTION, row(self.stacks, self.weights), hint=_HINT)
        main.column.addWidget(self.table)

        self.scores, self._runs, self._levels = ScoreCard(), Curves(), Tags()
        self._runs.keys = list(map(Key, rules.NAMES, rules.COLOURS))
        self.simulation = Plot("Simulated error", self._runs, self._levels)
        self.simulation.set_axes(
            Axis("trials", whole=True, least=0, spell=lambda power: words.fixed(10**power, 0)),
            Axis(least=0),
        )
        self._simulation_card = Card("Simulated error", self.simulation)
        self._simulation_card.figure.setText("dashed: exact")
        super().__init__(main, self.scores, (self._simulation_card, 1))
        self.givens += [self._bars, self.handles, self.table]
        self.secrets += [self.stacks]

    def draw(self, result: VoteResult, stepped: bool) -> None:
        self._draw_stacks(result)
        self._draw_weights(result)
        self._draw_table(result)
        self._draw_simulation(result)
        self.stacks.setAccessibleName(result.report.question)
        self._simulation_card.title.setText(f"Simulated {result.measure}")
        self.simulation.setAccessibleName(f"Simulated {result.measure}")
        self.scores.show_report(result.report)

    def _draw_stacks(self, result: VoteResult) -> None:
        ensemble = result.ensemble
        instances, labels = ensemble.votes.shape
        places = np.arange(instances)[:, None] * (labels + 0.6) + np.arange(labels)
        tops = ensemble.joint.cumsum(axis=1)
        groups = []
        for label in range(labels):
            at, who = np.nonzero(ensemble.joint[:, :, label])
            x, top, part = places[at, label], tops[at, who, label], ensemble.joint[at, who, label]
            # Neighbours in a stack alternate in strength, so that each can be told apart.
            for which, opacity in ((slice(0, None, 2), 0.6), (slice(1, None, 2), 0.4)):
                edges = (edge[which] for edge in (x - 0.38, x + 0.38, top - part, top))
                left, right, bottom, upper = edges
                groups.append(Boxes(left, right, bottom, upper, palette.colour(label), opacity))
        self._parts.set(groups)
        won = ensemble.answers[BAYES] > 0

        def total(at: tuple[int, ...]) -> str:
            vote = words.number(ensemble.votes[at], 4 if instances == 1 else 2)
            if not ensemble.unequal:
                return vote
            return (
                f"{vote}\n× {ensemble.costs[at[1]]:g} = {words.number(ensemble.miss_costs[at], 3)}"
            )

        totals = [
            Tag(places[at], float(ensemble.votes[at]), total(at), side=(0, 1), bold=won[at])
            for at, _ in sorted(np.ndenumerate(ensemble.miss_costs), key=lambda each: -each[1])
        ]
        names = [
            Tag(places[i, v], tops[i, h, v] - ensemble.joint[i, h, v] / 2, f"h{h + 1}")
            for i, h, v in np.argwhere(ensemble.joint >= _LEAST_TAGGED)
        ]
        self._names.set([*totals[:_MOST_NAMED], *names])
        ticks = {float(x): result.labels[at[1]] for at, x in np.ndenumerate(places)}
        title = "label" if instances == 1 else f"label, at each of {instances} instances"
        self.stacks.set_axes(
            Axis(title, names=ticks if len(ticks) <= _MOST_NAMED else {}),
            Axis("the vote, P(v | D)"),
        )
        self.stacks.frame((-0.6, places.max() + 0.6), (0, 1.2 if ensemble.unequal else 1.1))

    def _draw_weights(self, result: VoteResult) -> None:
        ensemble, unlocked = result.ensemble, result.spec.unlocked
        count, half = len(ensemble.posterior), 0.19 if unlocked else 0.36
        x = np.arange(count) - (0.2 if unlocked else 0.0)
        labels = ensemble.predictions[0].argmax(axis=1)
        colours = list(map(palette.colour, labels.tolist()))
        bars = [
            (x[labels == v], ensemble.posterior[labels == v], palette.colour(v))
            for v in set(labels)
        ]
        places = np.column_stack([x, ensemble.posterior])
        if unlocked:
            bars.append((x + 0.4, ensemble.nature, palette.NEUTRAL))
            places = np.concatenate([places, np.column_stack([x + 0.4, ensemble.nature])])
            colours += [palette.NEUTRAL] * count
        self._bars.set(
            [Boxes(at - half, at + half, 0 * at, top, hue, 0.6) for at, top, hue in bars]
        )
        self._bars.keys = [
            Key(f"predicts {result.labels[v]}", palette.colour(v), 2) for v in sorted(set(labels))
        ]
        few = count <= _MOST_HANDLES
        self.handles.set(places if few else places[:0], colours if few else [])
        named = range(count) if few else np.linspace(0, count - 1, 5).astype(int).tolist()
        title = "hypothesis · grey: nature" if unlocked else "hypothesis"
        self.weights.set_axes(
            Axis(title, names={i: f"h{i + 1}" for i in named}),
            Axis("the posterior, P(h | D)"),
        )
        margin = 0.6 + count / 30
        self.weights.frame(
            (-margin, count - 1 + margin), (0, 1.1 if few else 1.2 * places[:, 1].max())
        )

    def _draw_table(self, result: VoteResult) -> None:
        voters, ensemble = result.spec.voters, result.ensemble
        listing, whose = result.report.table("hypotheses"), _weight_columns(result.spec)
        says = [column.name for column in listing.make().columns[1 + len(whose) :]]
        labels = ensemble.predictions.argmax(axis=2).tolist()

        def dress(index: int, column: str, cell: Cell) -> Cell:
            if column in whose:
                return Cell(cell.text, f"{getattr(voters[index], column):.10g}")
            if column in says:
                tint = palette.colour(labels[says.index(column)][index]), 0.16
                return Cell(words.clipped(cell.text, 60 // len(says) - 3), cell.text, tint=tint)
            best = ensemble.map_weights[index] and not self.pose.hidden
            return Cell(f"{cell.text}  (MAP)") if best else cell

        self.table.show_listing(listing, dress=dress, controls=lambda _: [_REMOVE])

    def _draw_simulation(self, result: VoteResult) -> None:
        x, errors = np.log10(result.counts), result.ensemble.errors
        ends, done, bound = x[[0, -1]], result.counts <= result.trials, 2 * errors[BAYES]
        curves = [Curve(ends, np.full(2, bound), "ink", 1.2, dashed=True)]
        lines = zip(result.running, errors, rules.COLOURS, WIDTHS, strict=True)
        for running, error, colour, width in lines:
            curves += [
                Curve(ends, np.full(2, error), colour, 1, dashed=True),
                Curve(x[~done], running[~done], colour, 1, 0.25),
                Curve(x[done], running[done], colour, width, dots=2.5 if result.trials < 10 else 0),
            ]
        self._runs.set(curves)
        self._levels.set([Tag(x[-1], bound, "bound: 2 × optimal", side=(-1, 1))])
        top = 1.25 * max(bound, errors.max(), LEAST_TOP)
        self.simulation.frame((-0.1, x[-1] + 0.25), (-0.02 * top, top))

    def _drag(self, handle: int, to: Point) -> None:
        def edit(spec: BayesOptimalSpec) -> BayesOptimalSpec:
            whose, index = divmod(handle, len(spec.voters))
            return edits.with_probability(spec, index, _weight_columns(spec)[whose], to[1])

        self._model.edit("Drag a weight", edit, True)

    def _type(self, index: int, column: int, text: str) -> None:
        def edit(spec: BayesOptimalSpec) -> BayesOptimalSpec:
            whose = _weight_columns(spec)
            if column <= len(whose):
                return edits.with_weight(spec, index, whose[column - 1], text)
            return edits.with_prediction(spec, index, column - len(whose) - 1, text)

        self._model.edit("Edit hypothesis", edit)

    def _remove(self, index: int, column: int) -> None:
        if column == len(self.table.cells.headers) - 1:
            self._model.edit("Remove hypothesis", lambda spec: edits.without(spec, index))


def _weight_columns(spec: BayesOptimalSpec) -> list[Whose]:
    return ["posterior", "nature"] if spec.unlocked else ["posterior"]
