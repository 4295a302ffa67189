"""Solving for rectangles on a grid, and editing their points."""

import re
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.arrays import Bools, Ints
from bayesgui.caches import remembered
from bayesgui.data.table import Table
from bayesgui.errors import InputError
from bayesgui.maths.version_space.elimination import listed_sizes
from bayesgui.maths.version_space.posterior import Posterior, count_mistakes
from bayesgui.maths.version_space.spaces import Rectangle, Rectangles
from bayesgui.notices import Notice
from bayesgui.protocol.report import Fact, Listing, Report, tabulated
from bayesgui.protocol.topic import END, Mode
from bayesgui.topics.version_space import movements, results
from bayesgui.topics.version_space.results import EliminationResult
from bayesgui.topics.version_space.spec import MOST_POINTS, Point, VersionSpaceSpec

QUESTION = "Which rectangle is meant?"

_TYPED = re.compile(r"\(?(\d{1,6})\s*,\s*(\d{1,6})\)?\s*([-+−])[\s;,]*")


@dataclass(frozen=True, eq=False, kw_only=True)
class RectangleResult(EliminationResult):
    posterior: Posterior
    specific: Rectangle | None  # None without a positive, or where the version space is empty
    general: list[Rectangle]
    best: Ints  # the instances that are most worth asking about
    conflict: tuple[int, ...]

    def layout(self) -> Ints:
        side = self.spec.grid + 1
        return np.arange(side * side).reshape(side, side).T[::-1]

    def instance_name(self, instance: int) -> str:
        return str(divmod(int(instance), self.spec.grid + 1))

    def hypothesis_name(self, index: int) -> str:
        return f"({', '.join(_spelled(_space(self.spec.grid).hypothesis(index)))})"

    def seen(self) -> dict[int, bool]:
        side = self.spec.grid + 1
        return {x * side + y: label for x, y, label in self.spec.points[: self.step]}

    def brief_vote(self, instance: int) -> str:
        """Return a count of rectangles, or with noise a percentage."""
        if self.spec.noise:
            return f"{min(self.posterior.predictive[instance], 0.99):.0%}"
        return f"{self.posterior.votes[instance]:.0f}"

    def vote(self, instance: int) -> str:
        posterior = self.posterior
        if not posterior.total:
            return "no rectangle is left to vote"
        share = words.percent(posterior.predictive[instance])
        if self.spec.noise:
            return f"inside with probability {share}"
        votes = f"{posterior.votes[instance]:,.0f} of {posterior.total:,.0f}"
        return f"inside {votes} rectangles ({share})"

    def describe(self) -> Report:
        grid, points = self.spec.grid, self.spec.points
        general = [", ".join(_spelled(member)) for member in self.general]
        specific = ", ".join(_spelled(self.specific)) if self.specific else "none"
        if general and not self.specific:
            specific = "every single square that is not negative"
        answers = self._answers(specific, general, len(general))
        if len(self.best):
            answers.append(Fact("Best queries", words.listed(map(self.instance_name, self.best))))
        if self.conflict:
            answers.append(Fact("Why it is empty", _why_empty(points, self.conflict)))
        members = [("S", self.specific)] if self.specific else []
        members += [("G", member) for member in self.general]

        def given() -> Table:
            return tabulated(
                "Points",
                ("point", np.arange(len(points)) + 1),
                ("x", [x for x, _, _ in points]),
                ("y", [y for _, y, _ in points]),
                ("label", [results.sign(label) for _, _, label in points]),
            )

        def edges() -> Table:
            rows = [(kind, *map(str, h)) for kind, h in members] or [(results.EMPTY, *[""] * 4)]
            titles = "boundary", "least x", "most x", "least y", "most y"
            return tabulated("S and G", *zip(titles, zip(*rows, strict=True), strict=True))

        def spans() -> Table:
            titles = enumerate(("across", "up"))
            columns = ((title, [_spelled(h)[axis] for _, h in members]) for axis, title in titles)
            return tabulated("S and G", ("boundary", [kind for kind, _ in members]), *columns)

        return Report(
            QUESTION,
            self._givens(f"rectangles with whole-number corners from 0 to {grid}, edges included"),
            answers,
            [
                Listing("points", given, "problem"),
                Listing("boundaries", edges, None, exported=True),
                Listing("S and G", spans),
                *self._tables(specific, general, len(general)),
            ],
        )


def solve(spec: VersionSpaceSpec, _: Table) -> RectangleResult:
    _check_points(spec.points, spec.grid)
    space, step = _space(spec.grid), min(spec.step, len(spec.points))
    removals, points = _removals(space, spec.points), spec.points[:step]
    alive: Bools = removals >= step
    sizes = listed_sizes(removals, len(spec.points))
    posterior = Posterior(space, alive.astype(float))
    conflict = () if alive.any() or spec.noise else _conflict(points[: sizes.steps[-1]])
    notices, mistakes = [], None
    working = results.before_examples(space.count, "rectangles on the grid")
    if points:
        title = f"Point {step}, {points[-1][:2]}, is {results.sign(points[-1][2])}"
        if spec.noise:
            x, y, labels = np.array(points).T
            mistakes = count_mistakes(space, x * space.side + y, labels > 0, spec.noise)
            posterior, working = mistakes.posterior, results.with_noise(title, mistakes)
        else:
            why = _why_empty(points, conflict) if conflict else _why_moved(space, points, removals)
            before, size = sizes.at(step - 1), sizes.at(step)
            working = results.eliminated(title, before, size, space.count, why)
    if conflict:
        text = f"Points {words.listed(index + 1 for index in sorted(conflict))} conflict."
        advice = "They are ringed. Move or remove one, or allow some label noise."
        notices = [Notice(text, "fit", warning=True, advice=advice)]
    return RectangleResult(
        spec=spec,
        working=working,
        notices=tuple(notices),
        timeline=results.timeline(step, len(spec.points)),
        step=step,
        posterior=posterior,
        sizes=sizes,
        mistakes=mistakes,
        specific=_bounding_box(points) if alive.any() else None,
        general=space.maximal(alive),
        best=posterior.best_queries(),
        conflict=conflict,
    )


MODE = Mode("rectangles", "Rectangles", solve)


def _spelled(rectangle: Rectangle) -> tuple[str, str]:
    left, right, bottom, top = rectangle
    return f"{left} ≤ x ≤ {right}", f"{bottom} ≤ y ≤ {top}"


def with_click(spec: VersionSpaceSpec, x: int, y: int, positive: bool) -> VersionSpaceSpec:
    """Remove the point that has been seen at a square, or else add one as the next example."""
    seen, rest = spec.points[: spec.step], spec.points[spec.step :]
    kept = tuple(point for point in seen if point[:2] != (x, y))
    if len(kept) == len(seen):
        kept += ((x, y, positive),)
        rest = tuple(point for point in rest if point[:2] != (x, y))
    _check_points(kept + rest, spec.grid)
    return replace(spec, points=kept + rest, step=len(kept))


def with_point_at(spec: VersionSpaceSpec, index: int, x: int, y: int) -> VersionSpaceSpec:
    """Move a point to a square, unless another point is there."""
    if index >= len(spec.points) or any(point[:2] == (x, y) for point in spec.points):
        return spec
    moved = (x, y, spec.points[index][2])
    return replace(spec, points=(*spec.points[:index], moved, *spec.points[index + 1 :]))


def with_grid(spec: VersionSpaceSpec, grid: int) -> VersionSpaceSpec:
    _check_points(spec.points, grid)
    return replace(spec, grid=grid)


def typed_points(spec: VersionSpaceSpec) -> str:
    return " ".join(f"{x},{y}{'+' if positive else '-'}" for x, y, positive in spec.points)


def with_points(spec: VersionSpaceSpec, text: str) -> VersionSpaceSpec:
    if rest := _TYPED.sub("", text).strip():
        raise InputError(f"{words.quoted(rest)} is not a point. Type them like 4,4+ 1,3-.")
    points = tuple((int(x), int(y), mark == "+") for x, y, mark in _TYPED.findall(text))
    _check_points(points, spec.grid)
    return replace(spec, points=points, step=END)


def _check_points(points: tuple[Point, ...], grid: int) -> None:
    if len(points) > MOST_POINTS:
        raise InputError(f"The limit is {MOST_POINTS} points.")
    for x, y, _ in points:
        if max(x, y) > grid:
            raise InputError(f"The point ({x}, {y}) would be off a grid from 0 to {grid}.")


@remembered()
def _space(grid: int) -> Rectangles:
    return Rectangles(grid + 1)


@remembered()
def _removals(space: Rectangles, points: tuple[Point, ...]) -> Ints:
    """Return the (hypotheses,) first points that each gets wrong, or the points' count."""
    removals = np.full(space.count, len(points))
    for index, (x, y, positive) in reversed(list(enumerate(points))):
        removals[space.covering(x, y) != positive] = index
    return removals


def _bounding_box(points: tuple[Point, ...]) -> Rectangle | None:
    across, up = ([point[axis] for point in points if point[2]] for axis in (0, 1))
    return (min(across), max(across), min(up), max(up)) if across else None


def _trapped(points: tuple[Point, ...]) -> int | None:
    """Return the first negative that lies within the positives."""
    left, right, bottom, top = _bounding_box(points) or (0, -1, 0, -1)
    inside = (left <= x <= right and bottom <= y <= top and not label for x, y, label in points)
    return next((index for index, trapped in enumerate(inside) if trapped), None)


def _conflict(points: tuple[Point, ...]) -> tuple[int, ...]:
    """Return positives, none of them spare, then the negative that they trap; or every point."""
    negative = _trapped(points)
    if negative is None:
        return tuple(range(len(points)))
    needed = [index for index, point in enumerate(points) if point[2]]
    for spare in needed[::-1]:
        rest = [index for index in needed if index != spare]
        if _trapped(tuple(points[index] for index in (*rest, negative))) is not None:
            needed = rest
    return (*needed, negative)


def _why_moved(space: Rectangles, points: tuple[Point, ...], removals: Ints) -> str:
    """Say what the last of the points did to S and G, where some rectangle is left."""
    positive, step = points[-1][2], len(points)
    old, new = _bounding_box(points[:-1]), _bounding_box(points)
    if new is None:
        s = "S loses that square, if it had it."
    elif old == new:
        s = movements.unmoved("S", positive)
    elif old is None:
        s = "The first positive point is S."
    else:
        s = f"S missed it, so S grows to {', '.join(_spelled(new))}."
    before, after = (space.maximal(removals >= seen) for seen in (step - 1, step))
    wrong = words.counted(len(set(before) - set(after)), "rectangle")
    if before == after:
        return f"{s} {movements.unmoved('G', positive)}"
    if positive:
        return f"{s} G drops {wrong} that missed it."
    return f"{s} G cuts back {wrong} that covered it to just short of the point."


def _why_empty(points: tuple[Point, ...], conflict: tuple[int, ...]) -> str:
    *positives, negative = (points[index] for index in conflict)
    if not positives[0][2]:
        return "Every point of the grid is negative, and a rectangle holds at least one."
    return (
        f"Any rectangle that holds {words.listed(point[:2] for point in positives)} also holds "
        f"the negative point {negative[:2]}. A label is wrong, or the concept is no rectangle."
    )
