"""The built-in kinds of exercise. Each topic's module lists its own in `KINDS`."""

from bayesgui import catalogue
from bayesgui.exercises.drawing import Kind


def kinds_of(topic: str) -> tuple[Kind, ...]:
    found: tuple[Kind, ...] = catalogue.module("exercises.kinds", topic).KINDS
    return found
