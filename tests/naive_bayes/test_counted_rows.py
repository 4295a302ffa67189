"""A table of counts is drawn as the rows that it stands for."""

from bayesgui.topics.naive_bayes import TOPIC
from tests.data.cells import table_of


def test_each_counted_row_has_its_own_spot_in_its_cell():
    table = table_of("class,Gender,Freq\nyes,m,12\nno,m,15\nyes,f,5\nno,f,13")
    scatter = TOPIC.solve(TOPIC.with_table(TOPIC.opening, "table:1", table), table).scatter
    assert len(set(zip(scatter.x, scatter.y, strict=True))) == 45
    assert sorted(scatter.x.round().tolist().count(cell) for cell in (0, 1)) == [18, 27]
