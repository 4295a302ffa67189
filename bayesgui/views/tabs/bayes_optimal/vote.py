"""A few hypotheses: their weights, their stacked votes, and the simulation."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from bayesgui import words
from bayesgui.maths.bayes_optimal.rules import BAYES, GIBBS, MAP
from bayesgui.models.page import PageModel
from bayesgui.protocol import palette
from bayesgui.topics.bayes_optimal import edits, rules
from bayesgui.topics.bayes_optimal.edits import Whose
from bayesgui.topics.bayes_optimal.sheets import Solved
from bayesgui.topics.bayes_optimal.spec import BayesOptimalSpec
from bayesgui.topics.bayes_optimal.vote import VoteResult
from bayesgui.views.frame import Page
from bayesgui.views.plots.axes import Axis
from bayesgui.views.plots.curves import Bars, Boxes, Curve, Curves
from bayesgui.views.plots.handles import Handles
from bayesgui.views.plots.labels import Tag, Tags
from bayesgui.views.plots.layer import Point
from bayesgui.views.plots.plot import Plot
from bayesgui.views.tabs.bayes_optimal.scores import LEAST_TOP, WIDTHS, ScoreCard, spelled
from bayesgui.views.widgets.card import Card
from bayesgui.views.widgets.grid import Cell, Grid
from bayesgui.views.widgets.inputs import row

_TITLE = "Which label is most probable?"
_COSTLY_TITLE = "Which label is costliest to miss?"
_HINT = "Drag a bar, or click a cell to type · an unsure prediction reads +: 0.7, -: 0.3"
_MOST_HANDLES = 8
_MOST_NAMED = 12  # labels along the axis
_LEAST_TAGGED = 0.07  # the thinnest part of a stack that has room for its name
_REMOVE = Cell("×", colour="muted", tip="Remove this hypothesis")


class VotePage(Page[Solved]):
    def __init__(self, model: PageModel[BayesOptimalSpec, Solved]) -> None:
        self._model = model
        self._parts, self._names = Bars(gap=0), Tags()
        self.stacks = Plot(_TITLE, self._parts, self._names)
        self._bars, self.handles = Bars(gap=0), Handles(self._drag, 7, "Drag to change the weight")
        self.weights = Plot("The posterior", self._bars, self.handles)
        self.table = Grid("Hypotheses", most_rows=4)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.table.edited.connect(self._type)
        self.table.cell_clicked.connect(self._remove)
        main = Card(_TITLE, row(self.stacks, self.weights), hint=_HINT)
        main.column.addWidget(self.table)

        self.scores, self._runs, self._levels = ScoreCard(), Curves(), Tags()
        self.simulation = Plot("Simulated error", self._runs, self._levels)
        self.simulation.set_axes(
            Axis("trials", whole=True, least=0, spell=lambda power: words.fixed(10**power, 0)),
            Axis(least=0),
        )
        self._simulation_card = Card("Simulated error", self.simulation)
        self._simulation_card.figure.setText("dashed: exact")
        super().__init__(main, self.scores, (self._simulation_card, 1))
        self.secrets += [self._parts, self._names]

    def draw(self, result: Solved, stepped: bool) -> None:
        assert isinstance(result, VoteResult)
        self._draw_stacks(result)
        self._draw_weights(result)
        self._draw_table(result)
        self._draw_simulation(result)
        measure = "error" if np.all(result.contest.costs == 1) else "cost"
        _entitle(self.main, self.stacks, _COSTLY_TITLE if result.contest.unequal else _TITLE)
        _entitle(self._simulation_card, self.simulation, f"Simulated {measure}")
        columns = {
            "says": [result.answer(rule) for rule in (MAP, BAYES, GIBBS)],
            measure: spelled(result.contest.errors),
        }
        if result.simulated is not None and len(result.contest.votes) == 1:
            columns["found"] = [words.number(error, 3) for error in result.simulated]
        self.scores.show_scores(columns, result.ratios)

    def _draw_stacks(self, result: VoteResult) -> None:
        contest = result.contest
        instances, labels = contest.votes.shape
        places = np.arange(instances)[:, None] * (labels + 0.6) + np.arange(labels)
        tops = contest.parts.cumsum(axis=1)
        groups = []
        for label in range(labels):
            at, who = np.nonzero(contest.parts[:, :, label])
            x, top, part = places[at, label], tops[at, who, label], contest.parts[at, who, label]
            # Neighbours in a stack alternate in strength, so that each can be told apart.
            for which, opacity in ((slice(0, None, 2), 0.6), (slice(1, None, 2), 0.4)):
                edges = (edge[which] for edge in (x - 0.38, x + 0.38, top - part, top))
                left, right, bottom, upper = edges
                groups.append(Boxes(left, right, bottom, upper, palette.colour(label), opacity))
        self._parts.set(groups)
        won = contest.answers[BAYES] > 0

        def total(at: tuple[int, ...]) -> str:
            vote = words.number(contest.votes[at], 4 if instances == 1 else 2)
            if not contest.unequal:
                return vote
            return f"{vote}\n× {contest.costs[at[1]]:g} = {words.number(contest.stakes[at], 3)}"

        totals = [
            Tag(places[at], float(contest.votes[at]), total(at), side=(0, 1), bold=won[at])
            for at, _ in sorted(np.ndenumerate(contest.stakes), key=lambda each: -each[1])
        ]
        names = [
            Tag(places[i, v], tops[i, h, v] - contest.parts[i, h, v] / 2, f"h{h + 1}")
            for i, h, v in np.argwhere(contest.parts >= _LEAST_TAGGED)
        ]
        self._names.set([*totals[:_MOST_NAMED], *names])
        ticks = {float(x): result.labels[at[1]] for at, x in np.ndenumerate(places)}
        title = "label" if instances == 1 else f"label, at each of {instances} instances"
        self.stacks.set_axes(
            Axis(title, names=ticks if len(ticks) <= _MOST_NAMED else {}),
            Axis("the vote, P(v | D)"),
        )
        self.stacks.frame((-0.6, places.max() + 0.6), (0, 1.2 if contest.unequal else 1.1))

    def _draw_weights(self, result: VoteResult) -> None:
        contest, unlocked = result.contest, result.spec.unlocked
        count, half = len(contest.posterior), 0.19 if unlocked else 0.36
        x = np.arange(count) - 0.2 * unlocked
        labels = contest.says[0].argmax(axis=1)
        colours = list(map(palette.colour, labels.tolist()))
        bars = [
            (x[labels == v], contest.posterior[labels == v], palette.colour(v)) for v in set(labels)
        ]
        places = np.column_stack([x, contest.posterior])
        if unlocked:
            bars.append((x + 0.4, contest.nature, palette.NEUTRAL))
            places = np.concatenate([places, np.column_stack([x + 0.4, contest.nature])])
            colours += [palette.NEUTRAL] * count
        self._bars.set(
            [Boxes(at - half, at + half, 0 * at, top, hue, 0.6) for at, top, hue in bars]
        )
        few = count <= _MOST_HANDLES
        self.handles.set(places[: len(places) * few], colours * few)
        named = range(count) if few else np.linspace(0, count - 1, 5).astype(int).tolist()
        self.weights.set_axes(
            Axis(
                "hypothesis" + " · grey: nature" * unlocked, names={i: f"h{i + 1}" for i in named}
            ),
            Axis("the posterior, P(h | D)"),
        )
        margin = 0.6 + count / 30
        self.weights.frame(
            (-margin, count - 1 + margin), (0, 1.1 if few else 1.2 * places[:, 1].max())
        )

    def _draw_table(self, result: VoteResult) -> None:
        spec, contest = result.spec, result.contest
        whose, instances = _weight_columns(spec), len(contest.votes)
        labels = contest.says.argmax(axis=2).T.tolist()
        rows = [
            [
                Cell(f"h{index + 1}" + "  (MAP)" * bool(contest.favourites[index])),
                *(Cell(words.number(w), f"{w:.10g}") for w in (getattr(voter, n) for n in whose)),
                *(
                    _prediction(edits.spelled(said), label, 60 // instances - 3)
                    for said, label in zip(voter.says, labels[index], strict=True)
                ),
                _REMOVE,
            ]
            for index, voter in enumerate(spec.voters)
        ]
        says = (
            ["predicts"] if instances == 1 else [f"at instance {i + 1}" for i in range(instances)]
        )
        self.table.set(["hypothesis", *whose, *says, ""], rows)

    def _draw_simulation(self, result: VoteResult) -> None:
        x, errors = np.log10(result.counts), result.contest.errors
        ends, done = x[[0, -1]], result.counts <= result.trials
        curves = [Curve(ends, np.full(2, result.bound), "ink", 1.2, dashed=True)]
        lines = zip(result.running, errors, rules.COLOURS, WIDTHS, strict=True)
        for running, error, colour, width in lines:
            curves += [
                Curve(ends, np.full(2, error), colour, 1, dashed=True),
                Curve(x[~done], running[~done], colour, 1, 0.25),
                Curve(x[done], running[done], colour, width, dots=2.5 * (result.trials < 10)),
            ]
        self._runs.set(curves)
        self._levels.set([Tag(x[-1], result.bound, "bound: 2 × optimal", side=(-1, 1))])
        top = 1.25 * max(result.bound, errors.max(), LEAST_TOP)
        self.simulation.frame((-0.1, x[-1] + 0.25), (-0.02 * top, top))

    def _drag(self, handle: int, to: Point) -> None:
        def edit(spec: BayesOptimalSpec) -> BayesOptimalSpec:
            whose, index = divmod(handle, len(spec.voters))
            return edits.with_share(spec, index, _weight_columns(spec)[whose], to[1])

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


def _entitle(card: Card, plot: Plot, title: str) -> None:
    card.title.setText(title)
    plot.setAccessibleName(title)


def _weight_columns(spec: BayesOptimalSpec) -> list[Whose]:
    return ["posterior", "nature"] if spec.unlocked else ["posterior"]


def _prediction(text: str, label: int, longest: int) -> Cell:
    return Cell(words.clipped(text, longest), text, tint=(palette.colour(label), 0.16))
