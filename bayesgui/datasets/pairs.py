"""A table with a second one, on which its models are tested."""

from dataclasses import dataclass, fields

from bayesgui.data.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Paired(Table):
    """The second table goes wherever the first does: into edits, scenes and documents."""

    second: Table


def paired(table: Table, second: Table) -> Paired:
    return Paired(**{f.name: getattr(table, f.name) for f in fields(Table)}, second=second)


def second_of(table: Table) -> Table | None:
    return table.second if isinstance(table, Paired) else None
