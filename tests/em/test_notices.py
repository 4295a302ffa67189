"""What is said of a component with few rows."""

import numpy as np

from bayesgui.data.table import Table, numbers
from bayesgui.topics.em import TOPIC
from bayesgui.topics.em.spec import EmSpec


def test_a_large_share_of_a_small_table_is_not_called_almost_no_rows():
    x, y = np.array([[0.13, 1.07, 2.21, 3.02, 4.18], [0.31, 1.94, 0.52, 2.43, 1.11]])
    table = Table("five", (numbers("x", x), numbers("y", y)))
    result = TOPIC.solve(EmSpec(k=2, step=2), table)
    said = [notice.text for notice in result.notices if "rows belong" in notice.text]
    assert result.run.mixture.weights.min() > 0.3
    assert len(said) == 1 and said[0].startswith("Too few") and said[0].endswith("takes 3.")
