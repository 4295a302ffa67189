"""Which columns a plot shows."""

from collections.abc import Sequence


def plotted(keys: Sequence[str], across: str, up: str) -> tuple[str, ...]:
    """Return up to two of `keys`: those asked for if they are there, else the first free ones."""
    free = (key for key in keys if key not in (across, up))
    first = across if across in keys else next(free, None)
    second = up if up in keys and up != across else next(free, None)
    return tuple(key for key in (first, second) if key is not None)
