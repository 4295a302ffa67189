"""Every topic, and every example of each."""

import os

import pytest

from bayesgui import catalogue

# BAYESGUI_TOPICS=em,mdl runs the contracts for those topics alone.
TOPICS = os.environ.get("BAYESGUI_TOPICS", ",".join(catalogue.TITLES)).split(",")
EXAMPLES = [
    pytest.param(name, title, id=f"{name}: {title or 'opening'}")
    for name in TOPICS
    for title in (None, *(preset.title for preset in catalogue.topic(name).presets))
]
each_topic = pytest.mark.parametrize("topic", TOPICS)
each_example = pytest.mark.parametrize(("topic", "preset"), EXAMPLES)
