"""The terms of art, read once from `resources/glossary.md`, and where a text uses them."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bayesgui.resources import resource

# "**term** (other forms): meaning", under a heading that names its topic.
_ENTRY = re.compile(r"^## (.+)|^\*\*(.+?)\*\*(?: \((.+?)\))?: (.+)", re.MULTILINE)


class Term(NamedTuple):
    name: str
    meaning: str
    section: str
    forms: tuple[str, ...]  # the name, and its other spellings


class Use(NamedTuple):
    start: int
    end: int
    term: Term


@cache
def terms() -> tuple[Term, ...]:
    found, section = [], ""
    for heading, name, others, meaning in _ENTRY.findall(
        resource("glossary.md").read_text(encoding="utf-8")
    ):
        section = heading or section
        if name:
            found.append(Term(name, meaning, section, (name, *filter(None, others.split(", ")))))
    return tuple(found)


def uses(text: str, section: str = "") -> Iterator[Use]:
    """Yield the terms in a text, as whole words and the longest where they overlap.

    A single letter is a term only in its own `section`, since elsewhere it may be anything.
    """
    pattern, named = _finder()
    for found in pattern.finditer(text):
        term = named[int((found.lastgroup or "")[1:])]
        if len(term.name) > 1 or term.section == section:
            yield Use(*found.span(), term)


@cache
def _finder() -> tuple[re.Pattern[str], list[Term]]:
    """Return a pattern with a numbered group for each form, and the term of each."""
    forms = [(form, term) for term in terms() for form in term.forms]
    forms.sort(key=lambda pair: -len(pair[0]))
    groups = "|".join(f"(?P<t{place}>{_pattern(form)})" for place, (form, _) in enumerate(forms))
    return re.compile(rf"(?<![\w'’])(?:{groups})(?!\w|-shaped)"), [term for _, term in forms]


def _pattern(form: str) -> str:
    """An abbreviation or a symbol keeps its case. A word may have capitals, or be plural."""
    if form.isupper() or len(form) < 3:
        return re.escape(form)
    return f"(?i:{re.escape(form)}(?:{'es' if form.endswith('s') else 's'})?)"
