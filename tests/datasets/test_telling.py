"""The two columns on which a plot of classes opens."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from bayesgui import catalogue
from bayesgui.topics.em import sweep
from tests.data.cells import table_of


def hidden_among_noise(rows=400):
    """Columns d and f part the classes, and e only repeats d."""
    rng = np.random.default_rng(rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 6)), columns=list("abcdef"))
    classes = np.arange(rows) % 2
    frame["d"] += 3 * classes
    frame["e"] = frame["d"] - 0.5 * classes + 0.3 * frame["e"]
    frame["f"] += 2 * classes
    return frame.assign(kind=np.where(classes, "yes", "no"))


def axes(spec, table):
    names = {column.key: column.name for column in table.columns}
    return names[spec.across], names[spec.up]


@pytest.mark.parametrize("name", ["naive-bayes", "cross-entropy"])
@pytest.mark.parametrize("rows", [400, 9000])
def test_a_classifier_opens_on_the_columns_that_part_its_classes(name, rows):
    frame = hidden_among_noise(rows)
    frame.loc[::7, "d"] = np.nan
    topic, table = catalogue.topic(name), table_of(frame.to_csv(index=False))
    across, up = axes(topic.with_table(topic.opening, "table:1", table), table)
    assert across in "de" and up == "f"


def test_a_search_turns_to_the_columns_that_part_its_groups_unless_others_were_chosen():
    frame = hidden_among_noise().drop(columns=["e", "kind"])
    topic, table = catalogue.topic("em"), table_of(frame.to_csv(index=False))
    spec = topic.with_table(topic.opening, "table:1", table)
    assert axes(sweep.choose(spec, table, "spherical"), table) == ("d", "f")
    chosen = replace(spec, across=table.columns[1].key, up=table.columns[0].key)
    assert axes(sweep.choose(chosen, table, "spherical"), table) == ("b", "a")
