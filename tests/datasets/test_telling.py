"""The two columns on which a plot of classes opens."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from bayesgui import catalogue
from bayesgui.data import edits
from bayesgui.documents import storage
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


def test_axes_are_those_on_which_the_classes_can_be_seen():
    frame = hidden_among_noise().drop(columns="e")
    frame["code"] = 2 * (frame["kind"] == "yes") + (frame["a"] > 0)
    frame["spiked"] = frame["code"] + frame["b"] / 9
    frame.loc[:1, "spiked"] = 1000, -700
    topic, table = catalogue.topic("naive-bayes"), table_of(frame.to_csv(index=False))
    table = edits.with_role(table, table.find("kind").key, "label")
    assert axes(topic.with_table(topic.opening, "table:1", table), table) == ("d", "f")


@pytest.mark.parametrize("flags", [["naive-bayes"], ["cross-entropy"], ["em", "-k", "2"]])
def test_a_commands_document_opens_on_those_axes(command, tmp_path, flags):
    hidden_among_noise().drop(columns="e").to_csv(tmp_path / "t.csv", index=False)
    command(*flags, tmp_path / "t.csv", "--save", tmp_path / "t.bayes")
    document = storage.load(tmp_path / "t.bayes").document
    spec = document.spec(flags[0])
    assert axes(spec, document.table(spec.table)) == ("d", "f")


def test_another_table_does_not_inherit_the_model_that_a_search_found():
    topic, table = catalogue.topic("em"), table_of(hidden_among_noise().to_csv(index=False))
    found = sweep.choose(topic.with_table(topic.opening, "table:1", table), table, "spherical")
    fresh = topic.with_table(found, "table:2", table)
    assert found.k > 2 and (fresh.k, fresh.covariance) == (2, "full")
