"""The words in which one test's problem is told, and typing other ones."""

from typing import Literal

from msgspec.structs import replace

from bayesgui import words
from bayesgui.errors import InputError
from bayesgui.topics.bayes.spec import LONGEST_PHRASE, BayesSpec, Story

CANCER = Story()
TAXI = Story(
    "cabs",
    "witness",
    ("blue", "green"),
    ("are blue", "are green"),
    ("are called blue", "are called green"),
)

Pair = Literal["names", "states", "results"]


def phrase(text: str) -> str:
    if not 0 < len(found := " ".join(text.split())) <= LONGEST_PHRASE:
        raise InputError(f"Use 1 to {LONGEST_PHRASE} characters.")
    return found


def with_word(field: Literal["things", "source"], spec: BayesSpec, text: str) -> BayesSpec:
    return replace(spec, story=replace(spec.story, **{field: phrase(text)}))


def with_pair(field: Pair, spec: BayesSpec, text: str) -> BayesSpec:
    """Read two phrases. New names are put into the states too, which may then be reworded."""
    pair = tuple(phrase(part) for part in text.split(",") if part.strip())
    if len(set(pair)) != 2 or len(pair) != 2:
        example = words.quoted(", ".join(getattr(TAXI, field)))
        raise InputError(f"Give two different phrases with a comma between, such as {example}.")
    story = replace(spec.story, **{field: pair})
    if field == "names":
        first, second = (
            state if new == old else f"are {new}"[:LONGEST_PHRASE]
            for state, new, old in zip(story.states, pair, spec.story.names, strict=True)
        )
        story = replace(story, states=(first, second))
    return replace(spec, story=story)
