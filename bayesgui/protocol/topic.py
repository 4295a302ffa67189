"""What every topic is made of: a spec, modes that solve it, and their results."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Self, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from bayesgui import words
from bayesgui.data import edits
from bayesgui.data.table import Table, coded
from bayesgui.datasets import defaults
from bayesgui.datasets.dataset import Dataset
from bayesgui.datasets.selection import Needs, Selection
from bayesgui.errors import InputError
from bayesgui.learners.costs import Costs
from bayesgui.learners.model import FittedModel
from bayesgui.notices import Notice
from bayesgui.protocol.report import Fact, Report, Working

END = 1_000_000_000  # a step past any run's last; solving stops at the real end
Index = Annotated[int, msgspec.Meta(ge=0, le=END)]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**32 - 1)]

NO_TABLE = Table("No table", ())


class Spec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Everything the user chose. Documents store it, so a change to it needs a migration."""

    table: str = ""  # the table's key in the document; empty where the topic needs none
    data: Selection = Selection()
    mode: str = ""  # the key of one of the topic's modes
    step: Index = 0
    preset: str = ""  # the title of the "Try this" it grew from

    @property
    def class_costs(self) -> Costs:
        """Return what a classifier's mistakes cost, where a topic lets the user say."""
        return ()

    @property
    def problem(self) -> tuple[object, ...]:
        """Return the choices that say what is asked, as opposed to how it is solved or shown."""
        return self.table, self.data.label, self.mode

    def back_at(self, step: int) -> Self:
        """Return the spec as it was on first reaching a step, with no trace of the later ones."""
        return replace(self, step=step)

    def for_another_label(self) -> Self:
        """Return the spec without what names the label's classes."""
        return self

    def for_another_table(self) -> Self:
        """Return the spec without what names the table's columns or values."""
        return replace(self, data=Selection(), step=0, preset="")


S = TypeVar("S", bound=Spec)


@dataclass(frozen=True)
class Timeline:
    step: int  # the spec's, unless the run ends sooner
    last: int  # how far the slider reaches
    finished: bool
    caption: str
    forward: str = "Step"  # the primary button's label
    leaps: tuple[int, ...] = ()  # steps at which the run leapt ahead, marked on the slider


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Generic[S]):
    """A solved spec. A mode's subclass adds what its page draws, and defines `describe`."""

    spec: S
    working: Working
    notices: tuple[Notice, ...] = ()
    timeline: Timeline | None = None
    dataset: Dataset | None = None  # where the mode reads a table
    model: FittedModel | None = None  # where there is one to apply

    def describe(self) -> Report:
        """Make the report. It may run on the GUI thread, so long tables wait in their listings."""
        raise NotImplementedError

    @cached_property
    def report(self) -> Report:
        """Return the report, which is made once, and by a copy of this result.

        Listings refer back to the result that made them. In such a cycle, every displaced result
        would keep its arrays until the next collection.
        """
        return copy(self).describe()

    @property
    def stated(self) -> Report:
        """Return the report as a note quotes it, with the number of rows among its givens."""
        rows = [Fact("Rows", len(self.dataset.rows))] if self.dataset else []
        return replace(self.report, givens=[*rows, *self.report.givens])

    @property
    def unfinished(self) -> bool:
        return self.timeline is not None and not self.timeline.finished

    def fitted(self) -> FittedModel:
        """Return the model, which decides by the spec's costs, or say why there is none."""
        if self.model is None:
            raise InputError("This view has no fitted model to apply to another table.")
        return self.model.with_costs(self.spec.class_costs)

    def exported(self, name: str | None = None) -> Table:
        """Make the report's exported table of that name, or its first."""
        exports = self.report.exports
        listing = exports.get(name or next(iter(exports), ""))
        if listing is None:
            offered = words.listed(map(words.quoted, exports)) or "none"
            raise InputError(f"The results that this view can export are {offered}.")
        return self.marked(listing.make())

    def marked(self, table: Table) -> Table:
        """Add to an exported table a column that names the step, if the run is not finished."""
        if self.timeline is None or self.timeline.finished:
            return table
        step = coded("unfinished run, at", np.zeros(table.rows), [self.timeline.caption])
        return edits.beside(table, table.name, [step])


AnyResult = Result[Any]
R = TypeVar("R", bound=AnyResult)


@dataclass(frozen=True, eq=False)
class Mode(Generic[S, R]):
    """One of a tab's ways of working. The tab gives it a page, and its results their reports."""

    key: str  # as the spec's `mode` holds it
    title: str
    # Pure: fit, then present. Raises `InputError` with a sentence where there is no answer.
    solve: Callable[[S, Table], R]
    # What it takes from a table, which may depend on the spec; None if it reads none.
    needs: Needs | Callable[[S], Needs | None] | None = None
    # The spec with what must not be drawn afresh from an edited table, which it takes from the
    # result if that is on show. It runs on the GUI thread, and so is given no table to fit.
    before_table_edit: Callable[[S, R | None], S] = lambda spec, _: spec

    def active(self, spec: S) -> bool:
        return spec.mode == self.key


def any_of(*modes: Mode[S, Any]) -> Callable[[S], bool]:
    """Return a test of whether a spec is in one of these modes."""
    return lambda spec: any(mode.active(spec) for mode in modes)


class Preset(msgspec.Struct, Generic[S], frozen=True):
    title: str
    hint: str  # what to do, and what to watch for
    spec: S

    def applied(self) -> S:
        return replace(self.spec, preset=self.title)


def _as_it_is(spec: S, _: Table) -> S:
    return spec


@dataclass(frozen=True)
class Topic(Generic[S]):
    """A tab's modes and examples, and the hooks that keep its spec whole.

    Each hook is quick, and makes the rest of a spec fit the part that has just changed.
    """

    opening: S
    modes: Sequence[Mode[S, Any]]
    presets: Sequence[Preset[S]]
    on_table_chosen: Callable[[S, Table], S] = _as_it_is
    on_mode_chosen: Callable[[S, Table], S] = _as_it_is
    on_data_selected: Callable[[S, Table], S] = _as_it_is
    on_label_chosen: Callable[[S, Table], S] = _as_it_is  # before `on_data_selected`
    go_to: Callable[[S, int], S] = lambda spec, step: replace(spec, step=step)

    def mode_of(self, spec: S) -> Mode[S, Any]:
        return next(mode for mode in self.modes if mode.active(spec))

    def preset_of(self, spec: S) -> int | None:
        """Return the place of the preset that the spec grew from, while it poses that problem."""
        posed = [(preset.title, preset.spec.problem) for preset in self.presets]
        ours = spec.preset, spec.problem
        return posed.index(ours) if ours in posed else None

    def needs(self, spec: S) -> Needs | None:
        needs = self.mode_of(spec).needs
        return needs(spec) if callable(needs) else needs

    def solve(self, spec: S, table: Table) -> Result[S]:
        result: Result[S] = self.mode_of(spec).solve(spec, table)
        return result

    def finished(self, spec: S, table: Table) -> Result[S]:
        """Solve at the end of the spec's run: the fit that leaves the app."""
        return self.solve(self.go_to(spec, END), table)

    def at_end(self, spec: S, table: Table) -> S:
        end = self.finished(spec, table)
        return self.go_to(end.spec, end.timeline.step) if end.timeline else spec

    def with_table(self, spec: S, key: str, table: Table) -> S:
        return self.on_table_chosen(replace(spec.for_another_table(), table=key), table)

    def with_selection(self, spec: S, data: Selection, table: Table) -> S:
        needs, selected = self.needs(spec), replace(spec, data=data)
        if needs and len({defaults.label_of(table, each, needs) for each in (spec.data, data)}) > 1:
            selected = self.on_label_chosen(selected.for_another_label(), table)
        return self.on_data_selected(selected, table)

    def with_mode(self, spec: S, key: str, table: Table) -> S:
        """Turn to another mode, keeping as much of the selection as means the same there."""
        turned = replace(spec, mode=key)
        old, new, data = self.needs(spec), self.needs(turned), spec.data
        if old and new and (old.label == "number") != (new.label == "number"):
            data = Selection()
        elif old and new and old.single != new.single:
            data = replace(data, inputs=None)
        return self.on_mode_chosen(replace(turned, data=data), table)

    def before_table_edit(self, spec: S, shown: Result[S] | None) -> S:
        """Write into the spec what an edit of the cells must not change.

        That is what the mode keeps, and the default positive class or a curve's default axes.
        """
        spec = self.mode_of(spec).before_table_edit(spec, shown)
        dataset = shown.dataset if shown else None
        if dataset is None:
            return spec
        if dataset.needs.label == "number":
            return replace(
                spec, data=replace(spec.data, label=dataset.label.key, inputs=dataset.keys)
            )
        return replace(spec, data=replace(spec.data, positive=dataset.positive))


AnyTopic = Topic[Any]


def checked(spec: S) -> S:
    """Return the spec as a document would give it back, so that what is accepted can reopen."""
    try:
        stored = msgspec.json.encode(spec, enc_hook=lambda array: array.tolist())
        return msgspec.json.decode(stored, type=type(spec))
    except msgspec.ValidationError as error:
        raise InputError(f"That value is out of range ({error}).") from None
