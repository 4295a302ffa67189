"""Concept learning: the version space of conjunctions, of rectangles and of sets of numbers."""

from bayesgui.protocol.topic import Topic
from bayesgui.topics.version_space import conjunctions, numbers, presets, rectangles, spec

TOPIC = Topic(
    opening=presets.OPENING,
    modes=(conjunctions.MODE, rectangles.MODE, numbers.MODE),
    presets=presets.PRESETS,
    on_table_chosen=spec.on_table_chosen,
    on_mode_chosen=spec.on_mode_chosen,
    go_to=spec.go_to,
)
