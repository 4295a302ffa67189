"""What every fitted model is, and applying any of them to a table."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.data import edits
from bayesgui.data.table import Column, Table, coded, dated, numbers
from bayesgui.datasets.omissions import which_rows
from bayesgui.datasets.schema import Field, Schema
from bayesgui.learners.costs import Costs, matrix
from bayesgui.maths.decisions import cheapest, merits, tied
from bayesgui.notices import Notice

BY_COST = Notice("Each answer is the class of least expected cost, which may not be the likeliest.")


@dataclass(frozen=True, eq=False)
class Predictions(ABC):
    """An answer for each row of a table. It is NaN, or -1, for a row that has none."""

    # Further columns of the model's own, such as a log density, by their titles.
    extra: Mapping[str, Floats] = field(default_factory=dict, kw_only=True)
    notices: tuple[Notice, ...] = field(default=(), kw_only=True)

    @abstractmethod
    def columns(self, label: Field | None) -> list[Column]:
        """Return the answers as columns to put beside the table."""

    @abstractmethod
    def plain(self) -> dict[str, object]:
        """Return the answers as `--json` gives them."""

    def decided(self, costs: Costs) -> Self:
        """Return the answers under these costs, which only a choice among classes heeds."""
        return self

    def remarks(self) -> list[Notice]:
        """Say what the answers themselves call for."""
        return []

    @abstractmethod
    def errors(self, label: Field, truth: Column) -> Floats:
        """Return each row's error against its own label, or NaN if it cannot be scored."""

    @abstractmethod
    def scored(self, schema: Schema, truth: Column, counts: Floats) -> list[Notice]:
        """Say how the answers, and the baseline's, compare with the table's own labels."""

    def beside(self, table: Table, schema: Schema, what: str = "predictions") -> Table:
        extra = (numbers(title, values) for title, values in self.extra.items())
        return edits.beside(table, f"{table.name} {what}", [*self.columns(schema.label), *extra])


@dataclass(frozen=True, eq=False)
class Values(Predictions):
    """A regression's answers."""

    values: Floats

    def columns(self, label: Field | None) -> list[Column]:
        make = dated if label and label.dated else numbers
        return [make(f"predicted {label.name if label else 'value'}", self.values)]

    def plain(self) -> dict[str, object]:
        return {"values": self.values}

    def errors(self, label: Field, truth: Column) -> Floats:
        errors: Floats = label.read(truth).values - self.values
        return errors

    def scored(self, schema: Schema, truth: Column, counts: Floats) -> list[Notice]:
        assert schema.label is not None
        values = schema.label.read(truth).values
        known = ~np.isnan(values - self.values)
        if not counts[known].any():
            return []
        scale = np.sqrt(counts[known] / counts[known].sum())
        ours, baseline = (
            words.number(float(np.hypot.reduce((values[known] - answers) * scale)))
            for answers in (self.values[known], schema.usual[0])
        )
        rows = words.counted(int(counts[known].sum()), "labelled row")
        text = (
            f"The root mean squared error on its {rows} is {ours}. Always answering the mean "
            f"gets {baseline}."
        )
        return [Notice(text, "score")]


@dataclass(frozen=True, eq=False)
class Probabilities(Predictions):
    """A classifier's answers. `pooled` is a class that stands for all labels but the others."""

    classes: tuple[str, ...]
    probabilities: Floats  # (classes, rows)
    pooled: int | None = None
    # (classes, rows) exact log probabilities, which still rank rows whose probabilities round to 1.
    logs: Floats | None = field(default=None, kw_only=True)
    costs: Floats | None = field(default=None, kw_only=True)  # (true, predicted)

    @cached_property
    def log_probabilities(self) -> Floats:
        """These are `logs` if they were given, and otherwise the logs of `probabilities`."""
        with np.errstate(divide="ignore"):
            return np.log(self.probabilities) if self.logs is None else self.logs

    @cached_property
    def chosen(self) -> Ints:
        """Each row's likeliest class, or its cheapest under costs; the first of any that tie."""
        return cheapest(self.probabilities, self.costs)

    @cached_property
    def ties(self) -> Bools:
        return tied(merits(self.probabilities, self.costs))

    def decided(self, costs: Costs) -> Self:
        found = matrix(costs, self.classes)
        return self if found is None and self.costs is None else replace(self, costs=found)

    def places(self, label: Field) -> Ints:
        """Return the class of each of the label's values, or -1; and -1 last, for missing."""
        places = {name: place for place, name in enumerate(self.classes)}
        other = -1 if self.pooled is None else self.pooled
        return np.array([*(places.get(name, other) for name in label.levels), -1], np.int16)

    def baseline(self, schema: Schema) -> "Probabilities":
        """Return the one prediction that ignores the inputs: the fitted rows' shares."""
        assert schema.label is not None
        sizes = np.bincount(self.places(schema.label)[:-1] + 1, schema.usual, len(self.classes) + 1)
        shares = sizes[1:, None] / sizes[1:].sum()
        return Probabilities(self.classes, shares, self.pooled, costs=self.costs)

    def columns(self, label: Field | None) -> list[Column]:
        title = f"predicted {label.name if label else 'class'}"
        each = zip(self.classes, self.probabilities, strict=True)
        ties = [coded("tie", self.ties, ("no", "yes"))] if self.ties.any() else []
        chances = (numbers(f"P({name})", row) for name, row in each)
        return [coded(title, self.chosen, self.classes), *chances, *ties]

    def plain(self) -> dict[str, object]:
        labels = np.array([*self.classes, None], object)[self.chosen]
        answers = {"labels": labels, "probabilities": self.probabilities.T, "ties": self.ties}
        return {"classes": self.classes, **answers}

    def remarks(self) -> list[Notice]:
        text = f"Classes tie, and the first is given, in {which_rows(self.ties)}."
        found = [Notice(text, "fit")] if self.ties.any() else []
        return found if self.costs is None else [*found, BY_COST]

    def errors(self, label: Field, truth: Column) -> Floats:
        """Return 1 for each row that is predicted wrong, and 0 for each that is right."""
        codes = label.read(truth).values
        wanted = self.places(label)[codes]
        return np.where((codes < 0) | (self.chosen < 0), np.nan, wanted != self.chosen)

    def scored(self, schema: Schema, truth: Column, counts: Floats) -> list[Notice]:
        label = schema.label
        assert label is not None
        codes, notices = label.read(truth).values, []
        unknown = (codes < 0) & ~truth.missing
        if unknown.any():
            strangers = dict.fromkeys(map(truth.cell, np.flatnonzero(unknown)[:1000].tolist()))
            seen = (name for code, name in enumerate(label.levels) if code not in label.unseen)
            text = (
                f"{words.listed(map(words.quoted, strangers), 3)} in {words.quoted(truth.name)} "
                f"{'is no known class' if len(strangers) == 1 else 'are no known classes'}, so "
                f"{words.counted(int(unknown.sum()), 'row')} cannot be scored. The model's classes "
                f"are {words.listed(map(words.quoted, seen))}."
            )
            notices.append(Notice(text, "match", warning=True))
        errors = self.errors(label, truth)
        if scored := int(counts[~np.isnan(errors)].sum()):
            rows = words.counted(scored, "labelled row")
            some = " that have a prediction" if (self.chosen[codes >= 0] < 0).any() else ""
            text = (
                f"The model is right about {int(counts[errors == 0].sum()):,} of its {rows}{some}."
            )
            if schema.usual:
                always = self.baseline(schema).chosen[0]
                right = counts[~np.isnan(errors) & (self.places(label)[codes] == always)].sum()
                name = words.quoted(self.classes[always])
                text += f" Always answering {name} gets {int(right):,}."
            notices.append(Notice(text, "score"))
        return notices


@dataclass(frozen=True, eq=False)
class FittedModel(ABC):
    """Plain parameters and a schema. It predicts and pickles, and holds no table."""

    schema: Schema
    costs: Costs = field(default=(), kw_only=True)  # by which `apply` chooses a class

    @abstractmethod
    def predict(self, inputs: Sequence[Column]) -> Predictions:
        """Answer for a column per input of the schema, in its terms; cells may be missing."""

    def with_costs(self, costs: Costs) -> Self:
        return self if costs == self.costs else replace(self, costs=costs)

    def apply(self, table: Table) -> Predictions:
        """Match any table's columns, predict, and say all that the user should know."""
        matched = self.schema.match(table)
        found = self.predict(matched.inputs).decided(self.costs)
        score = found.scored(self.schema, matched.label, matched.counts) if matched.label else []
        return replace(found, notices=(*matched.notices, *found.notices, *found.remarks(), *score))


def classes_of(model: FittedModel | None) -> tuple[str, ...]:
    """Return a classifier's classes, in the order of its probabilities; none for other models."""
    return getattr(model, "classes", ())
