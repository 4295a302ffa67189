"""Marking a typed answer, and naming the mistake that a wrong one matches."""

import re
import unicodedata
from contextlib import suppress

from msgspec import Struct

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.exercises.problem import Part, steady

_AROUND = re.compile(r"^\s*[=≈~]|\s*(bits?|nats?)\s*$", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?%?")
_DASHES = str.maketrans({words.MINUS: "-", "–": "-", "\u2044": "/", "÷": "/"})
_SPELLINGS = (
    (r"^\s*[sg]\s*=|\.\s*$|(?<=[\s)])and(?=[\s(])", " "),
    (r"^\s*(empty|ø|\{\s*\})\s*$", "∅"),
    ("<=", "≤"),
    (">=", "≥"),
    ("<([^<>]*)>", r"(\1)"),
)


class Mark(Struct, frozen=True):
    right: bool
    remark: str = ""  # the mistake that it matches


def mark(part: Part, typed: str) -> Mark:
    """Raise `InputError` if the text is no answer of the kind that is asked for."""
    if isinstance(part.answer, str):
        same = (m for m in part.mistakes if _pieces(str(m.value)) == _pieces(typed))
        right = _pieces(part.answer) == _pieces(typed)
        return Mark(right, "" if right else next((m.remark for m in same), ""))
    values = readings(typed)
    if any(is_near(value, part.answer, part.margin) for value in values):
        return Mark(True)
    matched = [m for m in part.mistakes for value in values if is_near(value, *part.reach_of(m))]
    if not matched and part.probability and not any(0 <= value <= 1 for value in values):
        raise InputError("A probability lies between 0 and 1. A percentage needs its % sign.")
    return Mark(False, matched[0].remark if matched else "")


def readings(typed: str) -> list[float]:
    """Return what the text can mean: 1,234 has a decimal comma, or is over a thousand."""
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", typed)  # or 1½ would become 11/2
    text = _AROUND.sub("", unicodedata.normalize("NFKC", spaced)).translate(_DASHES).strip()
    spellings = [text.replace(",", ".")]
    spellings += [text.replace(",", "")] if _THOUSANDS.fullmatch(text) else []
    found = []
    for spelling in spellings:
        with suppress(InputError):
            found.append(words.parse_number(spelling))
    if not found:
        raise InputError(f"{words.quoted(typed)} is not a number. Type it like 0.4, 40% or 2/5.")
    return found


def is_near(value: float, other: float, margin: float) -> bool:
    return steady(abs(steady(value) - steady(other))) <= margin * (1 + 1e-6)


def _pieces(text: str) -> set[tuple[str, ...]]:
    """Return the words and signs of each member of a list, without case, brackets or quotes."""
    plain = unicodedata.normalize("NFKC", text).translate(_DASHES).casefold()
    for pattern, meant in _SPELLINGS:
        plain = re.sub(pattern, meant, plain)
    members = re.split(r"[;)⟩\]}]", plain)
    signs = (re.findall(r"\w+|[^\w\s,(⟨{\[\"'“”‘’]", member) for member in members)
    return {tuple(found) for found in signs if found}
