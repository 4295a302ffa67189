"""The colours of classes and components: one set, for light and dark and colour-blind eyes.

The first eight follow Okabe and Ito's hues, darkened or lightened until each has a contrast of
3:1 on both themes. They repeat after twelve, so a number or a shape always goes with them.
"""

import numpy as np

from bayesgui.arrays import Colours, Floats, Ints

COLOURS = (
    "#1179BD",
    "#D55E00",
    "#009E73",
    "#C46C9F",
    "#B98700",
    "#3A9BD0",
    "#8A63D2",
    "#7F8F1F",
    "#D1455B",
    "#1F8A8F",
    "#A06A44",
    "#6C7FA8",
)
NEUTRAL = "#868E9B"  # no class, or none yet
NOISE = -2  # the code of a mixture's noise, which is neutral and has a symbol of its own

_OPAQUE = 0xFF000000
_PACKED = np.array([int(hue[1:], 16) | _OPAQUE for hue in (*COLOURS, NEUTRAL)], np.uint32)
_CHANNELS = _PACKED.astype("<u4").view(np.uint8).reshape(-1, 4).astype(float)


def colour(index: int) -> str:
    return NEUTRAL if index < 0 else COLOURS[index % len(COLOURS)]


def packed(codes: Ints) -> Colours:
    """Return each code's colour; neutral for a negative one."""
    return _PACKED[np.where(codes < 0, -1, codes % len(COLOURS))]


def neutral(count: int) -> Colours:
    return np.broadcast_to(_PACKED[-1], count)


def washed(colours: Colours | str, opacity: Floats) -> Colours:
    """Return colours at opacities from 0 to 1, to lie over either theme's background."""
    rgb = np.uint32(int(colours[1:], 16)) if isinstance(colours, str) else colours & 0xFFFFFF
    washes: Colours = ((opacity * 255).astype(np.uint32) << 24 | rgb).astype(np.uint32, copy=False)
    return washes


def blended(shares: Floats, noise: bool = False) -> Colours:
    """Return one colour for each column of (classes, n) shares that sum to 1.

    With `noise`, the last class is neutral.
    """
    codes = np.arange(len(shares)) % len(COLOURS)
    if noise:
        codes[-1] = -1
    # The quarter keeps a sum just short of 255 from being cut down to 254.
    mixed = shares.T @ (_CHANNELS[codes] + 0.25)
    colours: Colours = mixed.astype(np.uint8).view("<u4")[:, 0]
    return colours
