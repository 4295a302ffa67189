"""Every topic, and every example of each."""

import pytest

from bayesgui import catalogue

TOPICS = list(catalogue.TITLES)
EXAMPLES = [
    pytest.param(name, title, id=f"{name}: {title or 'opening'}")
    for name in TOPICS
    for title in (None, *(preset.title for preset in catalogue.topic(name).presets))
]
each_topic = pytest.mark.parametrize("topic", TOPICS)
each_example = pytest.mark.parametrize(("topic", "preset"), EXAMPLES)
