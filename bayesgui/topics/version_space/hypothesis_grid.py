"""A whole space of conjunctions as a grid of tiles, the most general on the left."""

import math
from dataclasses import dataclass

import numpy as np

from bayesgui.arrays import Colours, Floats, Ints
from bayesgui.caches import remembered
from bayesgui.maths.version_space.spaces import Conjunctions
from bayesgui.protocol import palette

MOST_TILES = 12_000

_ALIVE = palette.colour(0)
_ASPECT = 5.5
_OUT = 0.16  # the opacity of a tile that has gone out


@dataclass(frozen=True, eq=False)
class HypothesisGrid:
    cells: Ints  # (rows, columns): each tile's hypothesis, from the top down; -1 for no tile
    heads: dict[float, str]  # the middle of each block, and how many constraints its members have

    def place(self, hypothesis: int) -> tuple[int, int]:
        row, column = np.argwhere(self.cells == hypothesis)[0].tolist()
        return row, column

    def eliminated(self, removals: Ints, step: int) -> Colours:
        """Colour the (rows, columns) tiles as long gone, just removed, or still standing."""
        hues = palette.packed(np.array([-1, 1, 0]))
        looks = palette.washed(hues, np.array([_OUT, 0.55, 1.0]))
        return self._laid_out(looks[np.clip(removals - step + 2, 0, 2)])

    def weighted(self, weights: Floats) -> Colours:
        """Shade by the root of the weights, which keeps a hypothesis with a mistake in sight."""
        return self._laid_out(palette.washed(_ALIVE, 0.07 + 0.93 * np.sqrt(weights)))

    def _laid_out(self, colours: Colours) -> Colours:
        return np.append(colours, np.uint32(0))[self.cells]


@remembered()
def hypothesis_grid(space: Conjunctions) -> HypothesisGrid | None:
    """Lay out the space, or return None if it has too many hypotheses to draw."""
    if space.count > MOST_TILES:
        return None
    height, constraints = max(round(math.sqrt(space.count / _ASPECT)), 1), space.constraints()
    gap = np.full((max(height // 10, 1), height), -1)
    blocks, heads, left = [gap], {}, len(gap)
    for number in range(len(space.shape) + 2):
        members = np.flatnonzero(constraints == number)
        block = np.pad(members, (0, -len(members) % height), constant_values=-1).reshape(-1, height)
        heads[left + (len(block) - 1) / 2] = str(number) if number <= len(space.shape) else "∅"
        blocks += [block, gap]
        left += len(block) + len(gap)
    return HypothesisGrid(np.concatenate(blocks).T, heads)
