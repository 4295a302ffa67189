"""The report names the start and the model that were really used."""

import pytest
from msgspec.structs import replace

from bayesgui.datasets.selection import Selection
from bayesgui.documents.document import Document
from bayesgui.topics.em import TOPIC
from bayesgui.topics.em.spec import Placement


@pytest.mark.parametrize(
    ("start", "drawn", "name"),
    [("found", "k-means++", "k-means++"), ("hand", "random", "random rows")],
)
def test_a_start_for_other_columns_is_reported_as_the_one_drawn_in_its_place(start, drawn, name):
    table, stale = Document().table(TOPIC.opening.table), Placement(("gone",), ((0.0,), (1.0,)))
    result = TOPIC.solve(replace(TOPIC.opening, start=start, placement=stale, seed=3), table)
    fresh = TOPIC.solve(replace(TOPIC.opening, start=drawn, placement=None, seed=3), table)
    assert result.start == fresh.start
    assert (result.report["Start"].text, result.report["Seed"].text) == (name, "3")


def test_mclust_names_a_model_of_one_column_by_its_volume():
    table = Document().table(TOPIC.opening.table)
    spec = replace(TOPIC.opening, data=Selection(inputs=(table.columns[0].key,)), covariance="tied")
    assert TOPIC.solve(spec, table).report["Model in mclust"].text == "E"
