"""A document: the tables, every tab's spec, and a lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
from msgspec import structs

from bayesgui import catalogue
from bayesgui.data import samples
from bayesgui.data.table import Column, Table, distinct_names
from bayesgui.datasets import defaults, lineage
from bayesgui.datasets.pairs import second_of
from bayesgui.protocol.pose import Pose
from bayesgui.protocol.scene import Bookmark, Scene
from bayesgui.protocol.topic import NO_TABLE, AnyResult, Spec

EDITED = " (edited)"

_AXES = ("across", "up")  # the fields in which a spec may name the columns of its plot


@dataclass(frozen=True)
class Document:
    # Samples need not be here: their keys resolve to the bundled tables.
    tables: Mapping[str, Table] = field(default_factory=dict)
    # A topic that is not here is at its opening example.
    specs: Mapping[str, Spec] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()
    bookmark: Bookmark = field(default=Bookmark(), compare=False)

    @property
    def scene(self) -> Scene | None:
        """The scene on show."""
        place = self.bookmark.place
        return self.scenes[place] if place is not None and place < len(self.scenes) else None

    @property
    def beat(self) -> int:
        return min(self.bookmark.beat, len(self.scene.beats) - 1) if self.scene else 0

    def pose(self, topic: str) -> Pose:
        """Return how a tab presents its result. Hidden answers are hidden on every tab."""
        scene, hidden = self.scene, self.bookmark.hidden
        if scene is None or scene.topic != topic:
            return Pose(hidden)
        pose = scene.beats[self.beat].pose
        if pose.hidden == hidden:
            return pose
        return Pose(True) if hidden else structs.replace(pose, hidden=False)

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
        table = replace(table, name=self._free_name(table.name))
        return replace(self, tables={**self.tables, key: table}), key

    def showing(self, topic: str, key: str) -> "Document":
        """With the topic's tab turned to this table."""
        spec = catalogue.topic(topic).with_table(self.spec(topic), key, self.table(key))
        return self.with_spec(topic, spec)

    def with_edit(self, topic: str, table: Table, seen: Mapping[str, AnyResult]) -> "Document":
        """Put `table` in place of the one that the topic uses, under a name that says so.

        A sample never changes: the topic moves to an edited copy. `seen` is each tab's last
        result, from which it keeps what must not be worked out afresh.
        """
        key = self.spec(topic).table
        old = self.table(key)
        relaid = _layout(old) != _layout(table)
        if relaid or _same_cells(old, table):
            seen = {}  # a new column, role or name is meant to change the defaults
        if EDITED not in table.name and (_is_sample(key) or not _same_cells(old, table)):
            table = replace(table, name=self._free_name(table.name + EDITED))
        specs = dict(self.specs)
        for name, spec in ({topic: self.spec(topic)} if _is_sample(key) else self.specs).items():
            if spec.table == key:
                shown = seen[name] if name in seen and seen[name].spec == spec else None
                specs[name] = catalogue.topic(name).before_table_edit(spec, shown)
                if relaid:
                    specs[name] = _relaid(name, specs[name], old, table, name == topic)
        if not _is_sample(key):
            return replace(self, tables={**self.tables, key: table}, specs=specs)
        document, key = self.with_table(table)
        return document.with_spec(topic, structs.replace(specs[topic], table=key))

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

    def at_scene(self, scene: Scene, spec: Spec | None = None) -> "Document":
        """With the scene's tab as it was, or at one of its beats' specs.

        A table edited since is kept, beside the old one.
        """
        spec = spec or scene.spec
        document, key = self, spec.table
        if scene.table is not None:
            same = (k for k, table in self.own_tables().items() if _alike(table, scene.table))
            key = next(same, "")
            if not key:
                document, key = self.with_table(scene.table)
        return document.with_spec(scene.topic, structs.replace(spec, table=key))

    def self_contained(self, tab: str) -> "Document":
        """Spell out the tab on show, and the samples in use, so that no release changes them."""
        specs = {**self.specs, tab: self.spec(tab)}
        wanted = [*specs.values(), *(spec for scene in self.scenes for spec in scene.on_samples)]
        used = {spec.table: self.table(spec.table) for spec in wanted if spec.table}
        return replace(self, tables={**self.own_tables(), **used}, specs=specs)

    def _free_name(self, name: str) -> str:
        return distinct_names([*(own.name for own in self.own_tables().values()), name])[-1]


def _layout(table: Table) -> dict[str, str]:
    return {column.key: column.formula for column in table.columns}


def _relaid(name: str, spec: Spec, old: Table, new: Table, on_show: bool) -> Spec:
    """Fit a spec to a table that has gained or lost a column, or a formula.

    If the model now reads other columns, it drops what was chosen in the old ones' units.
    """
    topic, data = catalogue.topic(name), lineage.without_deleted(spec.data, old, new)
    needs = topic.needs(spec)
    if needs is None:
        return structs.replace(spec, data=data)
    if on_show:
        data = lineage.with_rescaled(data, old, new, needs)

    was, label = defaults.label_of(old, spec.data, needs), defaults.label_of(new, data, needs)
    before = defaults.inputs_of(old, spec.data, needs)[0]
    after = defaults.inputs_of(new, data, needs)[0]
    heirs, fields = lineage.successors(old, before, new, after), structs.asdict(spec)
    axes = {axis: heirs[fields[axis]] for axis in _AXES if fields.get(axis) in heirs}
    spec = structs.replace(spec, data=data, **axes)
    if label is not was:
        spec = topic.on_label_chosen(spec.for_another_label(), new)
    fitted: Spec = spec if (was, before) == (label, after) else topic.on_data_selected(spec, new)
    return fitted


def _same_cells(one: Table, other: Table) -> bool:
    """Say whether the two share their plain cells, whatever they are called or used for."""
    ours, theirs = (
        [*(c.cells for c in t.columns if not c.formula), t.switches] for t in (one, other)
    )
    return ours == theirs


def _alike(one: Table, other: Table) -> bool:
    """Say whether the two differ in name alone, as a scene's table and its copy do."""

    def same(a: Column, b: Column) -> bool:
        return a is b or (
            (a.key, a.name, a.kind, a.role, a.levels) == (b.key, b.name, b.kind, b.role, b.levels)
            and (a.dated, a.formula) == (b.dated, b.formula)
            and (a.cells is b.cells or np.array_equal(a.values, b.values, equal_nan=True))
        )

    seconds = second_of(one), second_of(other)
    return (
        (one.rows, len(one.columns)) == (other.rows, len(other.columns))
        and all(map(same, one.columns, other.columns))
        and np.array_equal(one.enabled, other.enabled)
        and (_alike(seconds[0], seconds[1]) if seconds[0] and seconds[1] else not any(seconds))
    )


def _is_sample(key: str) -> bool:
    return key.startswith(samples.PREFIX)
