"""What the user has chosen on the Version space tab. Step t has seen the first t examples."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from bayesgui.data.table import Table
from bayesgui.learners.concept import MOST_NOISE
from bayesgui.maths.version_space.number_game import LARGEST
from bayesgui.protocol.topic import END, Spec

WIDEST_GRID = 20
MOST_POINTS = 200
MOST_NUMBERS = 100

ModeKey = Literal["conjunctions", "rectangles", "numbers"]
Coordinate = Annotated[int, Meta(ge=0, le=WIDEST_GRID)]
Point = tuple[Coordinate, Coordinate, bool]  # x, y, and whether it is positive
Number = Annotated[int, Meta(ge=1, le=LARGEST)]

# Mitchell's exercise 2.4.
_POINTS = (
    (4, 4, True),
    (1, 3, False),
    (5, 3, True),
    (2, 6, False),
    (6, 5, True),
    (5, 1, False),
    (5, 8, False),
    (9, 4, False),
)


class VersionSpaceSpec(Spec, frozen=True):
    mode: ModeKey = "conjunctions"
    noise: Annotated[float, Meta(ge=0, le=MOST_NOISE)] = 0.0  # the chance that a label is wrong
    chart: Literal["posterior", "size"] = "posterior"

    find_s: bool = False  # its steps are shown in place of S and G
    other_values: bool = False  # whether an attribute that shows one value can take another
    query: tuple[str, ...] = ()  # the new instance's values
    picked: tuple[str | None, ...] | None = None  # a hypothesis's values, None standing for "?"

    points: Annotated[tuple[Point, ...], Meta(max_length=MOST_POINTS)] = _POINTS
    grid: Annotated[int, Meta(ge=1, le=WIDEST_GRID)] = 10  # the largest coordinate

    numbers: Annotated[tuple[Number, ...], Meta(max_length=MOST_NUMBERS)] = (16, 8, 2, 64)
    uniform: bool = False  # the number game's prior

    @property
    def problem(self) -> tuple[object, ...]:
        return *super().problem, self.points, self.grid, self.numbers


def go_to(spec: VersionSpaceSpec, step: int) -> VersionSpaceSpec:
    return replace(spec, step=step, picked=None)


def on_mode_chosen(spec: VersionSpaceSpec, _: Table) -> VersionSpaceSpec:
    step = {"conjunctions": 0, "rectangles": END, "numbers": 1}[spec.mode]
    return replace(go_to(spec, step), preset="")


def on_table_chosen(spec: VersionSpaceSpec, _: Table) -> VersionSpaceSpec:
    return replace(spec, mode="conjunctions", noise=0.0, other_values=False, query=(), picked=None)
