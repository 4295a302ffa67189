"""A label with very many classes, most of which a few rows have."""

from bayesgui.data.samples import sample_table
from bayesgui.datasets.selection import Selection
from bayesgui.topics.cross_entropy import TOPIC
from bayesgui.topics.cross_entropy.spec import CrossEntropySpec


def test_a_separation_is_found_though_rounding_slows_the_way_to_its_limit():
    inputs = ("sex", "bill depth (mm)", "flipper length (mm)", "body mass (g)")
    spec = CrossEntropySpec(mode="map", data=Selection(label="bill length (mm)", inputs=inputs))
    said = [notice.text for notice in TOPIC.solve(spec, sample_table("sample:penguins")).notices]
    assert said[0].startswith("The classes are partly separable")
    assert "did not settle" not in str(said)
