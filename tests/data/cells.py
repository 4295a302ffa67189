from bayesgui.data.options import Options
from bayesgui.data.reading import Source, read


def table_of(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return read(Source("t.csv", data), Options(**options)).table


def cells(table):
    """Each column's cells by name: floats, strings (ISO for dates), or None where missing."""
    return {
        column.name: [
            None
            if column.missing[row]
            else column.values[row]
            if column.shown_kind == "number"
            else column.cell(row)
            for row in range(table.rows)
        ]
        for column in table.columns
    }
