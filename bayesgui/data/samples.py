"""The bundled tables: one JSON file each in resources/samples, and the generators' defaults."""

from functools import cache

import msgspec

from bayesgui.data.generators import GENERATORS
from bayesgui.data.table import Column, Kind, Role, Table, categories, numbers
from bayesgui.resources import resource

PREFIX = "sample:"


class _Column(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    kind: Kind
    values: list[float | str | None]
    role: Role = "input"
    levels: tuple[str, ...] = ()

    def built(self) -> Column:
        if self.kind == "number":
            return numbers(self.name, self.values, self.role)  # type: ignore[arg-type]
        cells = [None if value is None else str(value) for value in self.values]
        return categories(self.name, cells, self.role, self.levels, self.kind)


class Sample(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    shows: str
    credit: str = ""
    columns: list[_Column] = []


@cache
def samples() -> dict[str, Sample]:
    """Return every sample by its table key, such as `sample:faithful`."""
    paths = resource("samples").glob("*.json")
    stored = {path.stem: msgspec.json.decode(path.read_bytes(), type=Sample) for path in paths}
    stored = dict(sorted(stored.items(), key=lambda item: item[1].name.casefold()))
    drawn = {key: Sample(maker.name, maker.shows) for key, maker in GENERATORS.items()}
    return {PREFIX + key: sample for key, sample in (stored | drawn).items()}


@cache
def sample_table(key: str) -> Table:
    sample = samples()[key]
    if not sample.columns:
        return GENERATORS[key.removeprefix(PREFIX)].table()
    columns = tuple(column.built() for column in sample.columns)
    return Table(sample.name, columns, credit=sample.credit)
