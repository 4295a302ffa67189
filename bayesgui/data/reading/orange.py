"""The types and roles that Orange writes above a table's columns."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from bayesgui.data.reading import numerals
from bayesgui.data.reading.cells import Heading
from bayesgui.data.table import Kind, Role

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text", "t", "time"), "text"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "label"),
    **dict.fromkeys(("m", "meta", "i", "ignore"), "ignored"),
    **dict.fromkeys(("w", "weight"), "weight"),
}
_SPACE = re.compile(r"(?<!\\) +")
_PREFIX = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def three_rows(rows: Sequence[Sequence[str]]) -> list[Heading] | None:
    """Return the headings, if these are a row of names, one of types and one of flags."""
    if len(rows) < 3:
        return None
    names, types, flags = rows
    flagged = [word for cell in flags for word in _SPACE.split(cell) if word]
    if (
        not any(cell in _KINDS for cell in types)
        or not all(cell in _KINDS or not cell or " " in cell for cell in types)
        or not all(word in _ROLES or "=" in word for word in flagged)
        or (all(flags) and all(len(word) == 1 for word in flagged) and len(flags) >= len(names))
        or any(map(numerals.is_number, names))
    ):
        return None
    return [_heading(*column) for column in zip_longest(names, types, flags, fillvalue="")]


def _heading(name: str, kind: str, flags: str) -> Heading:
    role: Role = next((_ROLES[word] for word in _SPACE.split(flags) if word in _ROLES), "input")
    if " " in kind:
        levels = tuple(dict.fromkeys(value.replace("\\ ", " ") for value in _SPACE.split(kind)))
        return Heading(name, "category", role, levels)
    return Heading(name, None if kind in ("t", "time") else _KINDS.get(kind), role)


def prefixed(name: str) -> Heading:
    """Read a name, which in Orange's one-row header may start with flags, as in `cD#species`."""
    found = _PREFIX.fullmatch(name)
    if not found or not (found[1] or found[2]) or found[3].startswith(" "):
        return Heading(name)
    return Heading(
        found[3], None if found[2] == "T" else _KINDS.get(found[2].lower()), _ROLES.get(found[1])
    )
