"""The bound that spares the exact search a vain try."""

import numpy as np
import pytest

from bayesgui.maths.mdl import frontiers
from bayesgui.maths.mdl.subsets import Attribute, TrainingSet


@pytest.mark.parametrize("seed", range(8))
def test_the_search_does_take_its_least_effort(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    kinds = (*[Attribute(2)] * 5, Attribute(2, numeric=True))
    root = TrainingSet(kinds, rng.integers(2, size=(6, 10)), np.arange(10) % 2, 2).root()
    least = frontiers._least_effort(root)
    assert least > 20 and frontiers.exact_frontier(root)
    monkeypatch.setattr(frontiers, "_least_effort", lambda _: 0)
    monkeypatch.setattr(frontiers, "_EFFORT", least)
    assert frontiers.exact_frontier(root) is None
