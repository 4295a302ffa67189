"""The types and roles that Orange writes above a table's columns."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from bayesgui.data.reading.cells import Heading
from bayesgui.data.reading.pattern import Row, is_value
from bayesgui.data.table import Role, ShownKind

MISSING = ("?", "nan", ".", "NA", "~")
_KINDS: dict[str, ShownKind] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES: dict[str, Role] = {  # in the order in which they prevail
    **dict.fromkeys(("i", "ignore", "m", "meta"), "ignored"),
    **dict.fromkeys(("w", "weight"), "weight"),
    **dict.fromkeys(("c", "class"), "label"),
}
_SPACE = re.compile(r"(?<!\\) +")
_PREFIX = re.compile(r"([cimw][CNDST]?|[CNDST][cimw]?)#(\S.*)")


def three_rows(rows: Sequence[Row]) -> list[Heading] | None:
    """Return the headings, if the rows begin with one of names, one of types and one of flags."""
    if len(rows) < 3:
        return None
    names, types, flags, *data = rows
    flagged = [word for cell in flags for word in _words(cell)]
    typed = all(cell in _KINDS or len(_words(cell)) != 1 for cell in types)
    if not typed or not all(word in _ROLES or "=" in word for word in flagged):
        return None
    headings = [_heading(*column) for column in zip_longest(names, types, flags, fillvalue="")]
    # Rows of data can pass Orange's own test, so the rows below must bear the types out.
    proofs = [
        _suits(heading, [row[i] for row in data if len(row) > i and row[i] not in ("", *MISSING)])
        for i, heading in enumerate(headings)
        if heading.levels or heading.kind == "number"
    ]
    letters = all(flags) and all(len(word) == 1 for word in flagged) and len(flags) >= len(names)
    named = any(cell in _KINDS for cell in types) and not letters
    return headings if any(proofs) or (named and not any(map(is_value, names))) else None


def _words(cell: str) -> list[str]:
    return [word.replace("\\ ", " ") for word in _SPACE.split(cell) if word]


def _suits(heading: Heading, cells: Sequence[str]) -> bool:
    suited = (cell in heading.levels if heading.levels else is_value(cell) for cell in cells)
    return 2 * sum(suited) > len(cells)


def _heading(name: str, kind: str, flags: str) -> Heading:
    role: Role = next((_ROLES[word] for word in _ROLES if word in _words(flags)), "input")
    if len(levels := _words(kind)) > 1:
        return Heading(name, "category", role, tuple(dict.fromkeys(levels)))
    return Heading(name, _KINDS.get(kind), role)


def prefixed(names: Row) -> list[Heading]:
    """Read names, which in Orange's one-row header may start with flags, as in `cD#species`.

    They are flags only if one comes before a word: D#4 is a note, and C#/.NET a language.
    """
    matches = list(map(_PREFIX.fullmatch, names))
    if not any(found and found[2][0].isalpha() for found in matches):
        return list(map(Heading, names))
    return [
        _flagged(found[2], found[1]) if found else Heading(name)
        for name, found in zip(names, matches, strict=True)
    ]


def _flagged(name: str, flags: str) -> Heading:
    kind, role = ("".join(filter(case, flags)).lower() for case in (str.isupper, str.islower))
    return Heading(name, _KINDS.get(kind), _ROLES.get(role))
