"""The built-in kinds of exercise. Each topic's module lists its own in `KINDS`."""

from bayesgui import catalogue
from bayesgui.exercises.drawing import Kind


def kinds_of(topic: str) -> tuple[Kind, ...]:
    found: tuple[Kind, ...] = catalogue.module("exercises.kinds", topic).KINDS
    return found


def all_kinds() -> dict[str, Kind]:
    return {kind.key: kind for topic in catalogue.TITLES for kind in kinds_of(topic)}
