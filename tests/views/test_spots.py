from collections import Counter

import numpy as np

from bayesgui.protocol.spots import shared_spots


def test_the_rows_at_each_spot_are_counted_once_for_the_same_arrays():
    x, y = np.random.default_rng(0).integers(-3, 4, (2, 9000)) / 2
    spots = shared_spots(x, y)
    counted = dict(zip(map(tuple, spots.places.T), spots.sizes, strict=True))
    assert counted == Counter(zip(x, y, strict=True))
    assert (spots.places[:, spots.of_point] == [x, y]).all()
    assert shared_spots(x, y) is spots
    assert shared_spots(x + np.arange(9000) / 1e4, y) is None
