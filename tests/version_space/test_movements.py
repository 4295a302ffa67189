"""Why S and G move, Find-S, and the posterior that rises."""

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data.table import Table, categories
from bayesgui.datasets.selection import Selection
from bayesgui.documents.document import Document
from bayesgui.topics.version_space import TOPIC
from tests.driver import pixels


def test_each_example_says_why_s_and_g_moved():
    table = Document().table(TOPIC.opening.table)
    texts = [TOPIC.solve(replace(TOPIC.opening, step=n), table).working.text for n in (2, 3, 4)]
    assert texts[0].startswith("S missed it, so S drops Humidity = Normal. G already covers it.")
    assert "narrows to Sky = Sunny or AirTemp = Warm or Forecast = Same." in texts[1]
    assert "drops Water = Warm and Forecast = Same. G drops Forecast = Same, which" in texts[2]


@pytest.mark.parametrize("seed", range(8))
def test_find_s_is_the_textbook_loop_whatever_the_negatives(seed):
    random = np.random.default_rng(seed)
    rows = [["a"] * 5, ["b"] * 5, *random.choice(["a", "b"], (6, 5), p=[0.8, 0.2]).tolist()]
    labels = ["yes", "no", *random.choice(["yes", "no"], 6).tolist()]
    columns = [categories(f"x{i}", cells) for i, cells in enumerate(zip(*rows, strict=True))]
    table, h = Table("t", (*columns, categories("y", labels))), rows[0]
    spec = replace(TOPIC.opening, data=Selection(label="y", positive="yes"), find_s=True)
    for step, (row, label) in enumerate(zip(rows, labels, strict=True), 1):
        if label == "yes":
            h = [old if old == new else "?" for old, new in zip(h, row, strict=True)]
        result = TOPIC.solve(replace(spec, step=step), table)
        assert result.attributes.in_full(result.find_s()[-1].hypothesis, True) == h
        assert bool(result.find_s_mistake()) == (result.size == 0)


def test_the_posterior_rises_as_it_narrows_and_find_s_is_shown(app):
    plot, corners = app.go("version-space").page.sizes.posterior, []
    for _ in range(3):
        drawn = pixels(plot)
        down, across = np.nonzero((drawn & 0xFF).astype(int) - (drawn >> 16 & 0xFF) > 100)
        corners.append((across.max(), down.min()))
        app.do("forward")
    assert (np.diff(corners, axis=0) < 0).all()
    app.push("Other views")
    app.push("Find-S, in place of S and G")
    *_, (held,), (remark,) = app.page.lattice.rows
    assert held.text == "Sunny, Warm, ?, Strong, Warm, Same" and "ignores" in remark.text
