"""The one set of controls for choosing a table and its columns, shaped by what a mode needs."""

from collections.abc import Callable, Sequence
from typing import Any, Generic

from msgspec.structs import replace
from PySide6.QtCore import QTimer

from bayesgui.data import edits, levels
from bayesgui.data.samples import samples
from bayesgui.data.table import Column, Table
from bayesgui.datasets import defaults
from bayesgui.datasets.selection import MOST_CLASSES, Needs
from bayesgui.models.offers import usable_samples
from bayesgui.models.topic import TopicModel
from bayesgui.protocol.topic import S
from bayesgui.views.widgets.binding import Binding
from bayesgui.views.widgets.controls import Controls
from bayesgui.views.widgets.inputs import Choice, button, row

_NOTHING = Needs("")


class DataControls(Generic[S]):
    """Each control shows only in the modes whose needs call for it."""

    def __init__(self, model: TopicModel[S], open_table: Callable[[], None]) -> None:
        self._model, self._open_table = model, open_table

    def add_table(self, controls: Controls[S], none: str = "") -> None:
        """Add the heading and the menu of tables: the user's own, and the samples that suit.

        `none` names the choice of no table, if there is one.
        """
        model, chooser = self._model, Choice("Table")
        chooser.chosen.connect(model.choose_table)
        tips = {key: f"{each.shows}\n{each.credit}".strip() for key, each in samples().items()}

        def fill(usable: Sequence[str]) -> None:
            own, now = {key: t.name for key, t in model.own_tables().items()}, model.spec.table
            names = {key: s.name for key, s in samples().items() if key == now or key in usable}
            chooser.show_value(own | ({"": none} if none else {}) | names, now, tips)

        def show(_: S) -> None:
            window = chooser.window().windowHandle()
            if window is None or window.isExposed():
                fill(usable_samples(model.name))
            else:  # judging the samples can wait until the window's first frame is painted
                fill(())
                QTimer.singleShot(100, chooser, lambda: fill(usable_samples(model.name)))

        group = controls.group(lambda spec: bool(none) or model.topic.needs(spec) is not None)
        group.heading("Data")
        group.add(row(chooser, button("Open…", self._open_table)), show)

    def add_label(
        self, controls: Controls[S], label: str = "Label", positive: str = "Positive"
    ) -> None:
        """Add the label, the positive class, and the input of a mode that takes just one."""
        label_binding = Binding(lambda spec: _key(self._label(spec)), self._with_label)
        one_input = Binding(
            lambda spec: _key(next(iter(self._inputs(spec)), None)), self._with_input
        )
        classes = self._when(lambda needs: needs.label in ("classes", "positive"))
        curve = self._when(lambda needs: needs.label == "number")
        one_x = self._when(lambda needs: needs.label == "number" and needs.single)
        controls.choice("Input, x", self._possible_inputs, one_input, one_x)
        controls.choice("Predict, y", self._possible_labels, label_binding, curve)
        controls.choice(label, self._possible_labels, label_binding, classes)
        self.add_positive(controls, positive, self._when(lambda needs: needs.label == "positive"))
        single = self._when(lambda needs: needs.single and needs.label != "number")
        controls.choice("Input", self._other_columns, one_input, single)

    def add_positive(self, controls: Controls[S], name: str, when: Callable[[S], bool]) -> None:
        def chosen(spec: S) -> str:
            label = self._label(spec)
            return defaults.positive_of(self._model.table, spec.data, label) if label else ""

        def classes() -> dict[str, str]:
            label = self._label(self._model.spec)
            known = label.as_category.levels if label and levels.count(label, MOST_CLASSES) else ()
            return {level: level for level in (*known, chosen(self._model.spec)) if level}

        binding = Binding(chosen, lambda spec, to: self._selected(spec, positive=to))
        controls.choice(name, classes, binding, when)

    def add_reference(self, controls: Controls[S], when: Callable[[S], bool] | None = None) -> None:
        """Add the choice of each category's reference value, for a spec that has one."""
        options = {"alphabetical": "First by name", "first": "First in the file"}
        binding = Binding[Any, str](lambda s: s.reference, lambda s, to: replace(s, reference=to))
        controls.choice("Reference", options, binding, when)

    def add_columns(
        self, controls: Controls[S], more: Callable[[Controls[S]], None] = lambda _: None
    ) -> None:
        """Add the fold with the inputs and the counts, to which a tab may add `more`."""

        def build(inner: Controls[S]) -> None:
            ticked = Binding[S, tuple[str, ...]](
                lambda spec: tuple(column.key for column in self._inputs(spec)),
                lambda spec, keys: self._selected(spec, inputs=keys),
            )
            several = self._when(lambda needs: bool(needs.inputs) and not needs.single)
            inner.checklist("Columns to use", self._other_columns, ticked, several)
            counts = Choice("Counts")
            counts.chosen.connect(self._count_by)
            inner.add(counts, lambda _: self._show_counts(counts), "Counts")
            more(inner)
            inner.fold(  # closed, or a column's name would be on show twice
                "Read as categories",
                build_kinds,
                lambda spec: self._needs(spec).offers_categories and bool(self._few()),
            )

        def build_kinds(inner: Controls[S]) -> None:
            categories = Binding(self._categories, self._with_categories)
            inner.checklist(
                "Columns to read as categories", lambda: _named(self._few()), categories
            )

        controls.fold("Columns", build, lambda spec: self._model.topic.needs(spec) is not None)

    def _needs(self, spec: S) -> Needs:
        return self._model.topic.needs(spec) or _NOTHING

    def _when(self, test: Callable[[Needs], bool]) -> Callable[[S], bool]:
        return lambda spec: test(self._needs(spec))

    def _label(self, spec: S) -> Column | None:
        return defaults.label_of(self._model.table, spec.data, self._needs(spec))

    def _inputs(self, spec: S) -> list[Column]:
        return defaults.inputs_of(self._model.table, spec.data, self._needs(spec))[0]

    def _possible_labels(self) -> dict[str, str]:
        spec = self._model.spec
        found = defaults.possible_labels(self._model.table, self._needs(spec))
        return _named([*found, *filter(None, [self._label(spec)])])

    def _possible_inputs(self) -> dict[str, str]:
        return _named(defaults.possible_inputs(self._model.table, self._needs(self._model.spec)))

    def _other_columns(self) -> dict[str, str]:
        label = _key(self._label(self._model.spec))
        return {key: name for key, name in self._possible_inputs().items() if key != label}

    def _few(self) -> list[Column]:
        numeric = (c for c in self._inputs(self._model.spec) if c.kind == "number")
        return [c for c in numeric if levels.count(c, levels.MOST_CODES) is not None]

    def _categories(self, spec: S) -> tuple[str, ...]:
        needs = self._needs(spec)
        return tuple(
            c.key for c in self._few() if defaults.kind_of(c, spec.data, needs) != "number"
        )

    def _with_categories(self, spec: S, keys: tuple[str, ...]) -> S:
        changed = set(keys) ^ set(self._categories(spec))
        kinds = {key: "category" if key in keys else "number" for key in sorted(changed)}
        return self._selected(spec, kinds=tuple((dict(spec.data.kinds) | kinds).items()))

    def _with_label(self, spec: S, key: str) -> S:
        """A curve keeps its x, or swaps the two if x was chosen as y."""
        inputs = spec.data.inputs
        if self._needs(spec).single:
            now = [column.key for column in self._inputs(spec)]
            inputs = tuple(_key(self._label(spec)) if x == key else x for x in now) or None
        return self._selected(spec, label=key, positive="", inputs=inputs)

    def _with_input(self, spec: S, key: str) -> S:
        label = _key(self._label(spec))
        if key == label:
            label = _key(next(iter(self._inputs(spec)), None))
        return self._selected(spec, label=label, inputs=(key,))

    def _selected(self, spec: S, **changes: Any) -> S:
        model = self._model
        return model.topic.with_selection(spec, replace(spec.data, **changes), model.table)

    def _show_counts(self, choice: Choice) -> None:
        """Offer the columns of counts, but not one that the fit cannot do without."""
        table, spec = self._model.table, self._model.spec
        busy = [self._label(spec), *(self._inputs(spec) if self._needs(spec).single else ())]
        free = [
            c
            for c in table.columns
            if c not in busy and c.role in ("input", "weight") and levels.are_counts(c)
        ]
        choice.show_value({"": "One for each row"} | _named(free), _key(table.weight))

    def _count_by(self, key: str) -> None:
        """Counts belong to the table, so every tab that uses it sees the same rows."""

        def counted(table: Table) -> Table:
            if table.weight and table.weight.key != key:
                table = edits.with_role(table, table.weight.key, "input")
            return edits.with_role(table, key, "weight") if key else table

        self._model.edit_table("Change counts", counted)


def _key(column: Column | None) -> str:
    return column.key if column else ""


def _named(columns: Sequence[Column]) -> dict[str, str]:
    return {column.key: column.name for column in columns}
