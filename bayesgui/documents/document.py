"""A document: the tables, every tab's spec, and a lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from msgspec import structs

from bayesgui import catalogue
from bayesgui.data import samples
from bayesgui.data.table import Table, distinct_names
from bayesgui.protocol.scene import Scene
from bayesgui.protocol.topic import NO_TABLE, Spec


@dataclass(frozen=True)
class Document:
    # Samples need not be here: their keys resolve to the bundled tables.
    tables: Mapping[str, Table] = field(default_factory=dict)
    # A topic that is not here is at its opening example.
    specs: Mapping[str, Spec] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()

    def spec(self, topic: str) -> Spec:
        return self.specs.get(topic) or catalogue.topic(topic).opening

    def table(self, key: str) -> Table:
        if not key:
            return NO_TABLE
        return self.tables.get(key) or samples.sample_table(key)

    def own_tables(self) -> dict[str, Table]:
        return {key: table for key, table in self.tables.items() if not _is_sample(key)}

    def with_spec(self, topic: str, spec: Spec) -> "Document":
        return replace(self, specs={**self.specs, topic: spec})

    def with_table(self, table: Table) -> tuple["Document", str]:
        """With one more table, under a name of its own; and that table's key."""
        key = next(key for n in count(1) if (key := f"table:{n}") not in self.tables)
        name = distinct_names([*(own.name for own in self.own_tables().values()), table.name])[-1]
        return replace(self, tables={**self.tables, key: replace(table, name=name)}), key

    def showing(self, topic: str, key: str) -> "Document":
        """With the topic's tab turned to this table."""
        spec = catalogue.topic(topic).pointed_at(self.spec(topic), key, self.table(key))
        return self.with_spec(topic, spec)

    def with_edit(self, topic: str, table: Table) -> "Document":
        """With `table` in place of the one that the topic uses.

        A sample never changes: the topic moves to an edited copy.
        """
        key = self.spec(topic).table
        old = self.table(key)
        if _is_sample(key):
            document, key = self.with_table(replace(table, name=f"{table.name} (edited)"))
            document = document.with_spec(topic, structs.replace(self.spec(topic), table=key))
        else:
            document = replace(self, tables={**self.tables, key: table})
        specs = {
            name: catalogue.topic(name).pin(spec, old) if spec.table == key else spec
            for name, spec in document.specs.items()
        }
        return replace(document, specs=specs)

    def without_table(self, key: str) -> "Document":
        """Tabs that used it return to their opening examples."""
        return replace(
            self,
            tables={other: table for other, table in self.tables.items() if other != key},
            specs={name: spec for name, spec in self.specs.items() if spec.table != key},
        )

    def scene_of(self, topic: str) -> Scene:
        spec = self.spec(topic)
        return Scene(catalogue.TITLES[topic], topic, spec, "", self.own_tables().get(spec.table))

    def at_scene(self, scene: Scene, asking: bool = False) -> "Document":
        """With the scene's tab as it was. A table edited since is kept, beside the old one."""
        document, key = self, scene.spec.table
        if scene.table is not None:
            same = (k for k, table in self.own_tables().items() if _same_cells(table, scene.table))
            key = next(same, "")
            if not key:
                document, key = self.with_table(scene.table)
        step = scene.asking if asking and isinstance(scene.asking, int) else scene.spec.step
        return document.with_spec(scene.topic, structs.replace(scene.spec, table=key, step=step))

    def self_contained(self) -> "Document":
        """With every tab's spec and the samples they use, so that no later release changes it."""
        specs = {name: self.spec(name) for name in catalogue.TITLES}
        wanted = [*specs.values(), *(scene.spec for scene in self.scenes if scene.table is None)]
        used = {spec.table: self.table(spec.table) for spec in wanted if spec.table}
        return replace(self, tables={**self.own_tables(), **used}, specs=specs)


def _same_cells(one: Table, other: Table) -> bool:
    return one.columns == other.columns and one.disabled is other.disabled


def _is_sample(key: str) -> bool:
    return key.startswith(samples.PREFIX)
