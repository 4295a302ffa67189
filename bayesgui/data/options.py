"""How to read a table. None means: work it out from the file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from bayesgui import words
from bayesgui.data.table import Role, ShownKind
from bayesgui.errors import InputError

WHITESPACE = " "  # as a separator: any run of spaces and tabs
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "space": WHITESPACE,
    "pipe": "|",
    "none": "",
}
DECIMALS = {"point": ".", "comma": ","}
QUOTES = {"double": '"', "single": "'", "none": ""}
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    separator: str | None = None  # "" for a single column
    decimal: str | None = None
    quote: str | None = None  # "" for none
    rows: tuple[int, int | None] | None = None  # lines of the file, from 1, inclusive
    header: bool | None = None
    sheet: str | None = None  # a name, or a number from 1
    missing: tuple[str, ...] | None = None  # an empty cell is missing whatever these are
    dates: str | None = None  # one of DATE_ORDERS, for such as 03/04/2024
    empty_rows: bool = False  # keep them, where answers must line up with the file's rows
    # By the column's name, or its number from 1.
    kinds: Mapping[str, ShownKind] = field(default_factory=dict)
    roles: Mapping[str, Role] = field(default_factory=dict)

    def checked(self) -> "Options":
        """Return these options, with marks for their names, if they make sense."""
        marks = {"separator": SEPARATORS, "decimal": DECIMALS, "quote": QUOTES}
        spelled: dict[str, Any] = {
            n: m.get(getattr(self, n), getattr(self, n)) for n, m in marks.items()
        }
        found = replace(self, **spelled)
        for name, given, allowed in (
            ("kind", self.kinds.values(), get_args(ShownKind)),
            ("role", self.roles.values(), get_args(Role)),
            ("decimal mark", [found.decimal or "."], DECIMALS.values()),
            ("quote", [found.quote or ""], QUOTES.values()),
            ("date order", [found.dates or DATE_ORDERS[0]], DATE_ORDERS),
        ):
            for value in set(given) - set(allowed):
                raise InputError(f"A {name} is one of {tuple(allowed)}, not {value!r}.")
        if self.rows is not None:
            lines = self.rows if isinstance(self.rows, Sequence) else [self.rows]
            parse_rows(":".join(str(line or "") for line in lines))
        return found


def parse_rows(text: str) -> tuple[int, int | None]:
    first, colon, last = (part.strip() for part in text.partition(":"))
    if colon and all(part.isdecimal() and len(part) < 12 for part in (first or "1", last or "1")):
        span = int(first or 1), int(last) if last else None
        if span[0] >= 1 and (span[1] is None or span[1] >= span[0]):
            return span
    raise InputError(f"{words.quoted(text)} is not a range of lines; write it like 5:120 or 5:.")


def parse_missing(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))
