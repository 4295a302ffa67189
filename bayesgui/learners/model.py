"""What every fitted model is, and applying any of them to a table."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bayesgui import words
from bayesgui.arrays import Bools, Floats, Ints
from bayesgui.data import edits
from bayesgui.data.table import Column, Table, coded, dated, numbers
from bayesgui.datasets.omissions import which_rows
from bayesgui.datasets.schema import Field, Schema
from bayesgui.maths.decisions import likeliest, tied
from bayesgui.notices import Notice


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

    def remarks(self) -> list[Notice]:
        """Say what the answers themselves call for."""
        return []

    @abstractmethod
    def errors(self, label: Field, truth: Column) -> Floats:
        """Return each row's error against its own label, or NaN if it cannot be scored."""

    @abstractmethod
    def scored(self, label: Field, truth: Column, counts: Floats) -> list[Notice]:
        """Say how the answers compare with the table's own labels."""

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

    def scored(self, label: Field, truth: Column, counts: Floats) -> list[Notice]:
        errors = self.errors(label, truth)
        counts, errors = counts[~np.isnan(errors)], errors[~np.isnan(errors)]
        if not counts.any():
            return []
        error = words.number(float(np.hypot.reduce(errors * np.sqrt(counts / counts.sum()))))
        rows = words.counted(int(counts.sum()), "labelled row")
        return [Notice(f"The root mean squared error on its {rows} is {error}.", "score")]


@dataclass(frozen=True, eq=False)
class Probabilities(Predictions):
    """A classifier's answers. `pooled` is a class that stands for all labels but the others."""

    classes: tuple[str, ...]
    probabilities: Floats  # (classes, rows)
    pooled: int | None = None
    # (classes, rows) exact log probabilities, which still rank rows whose probabilities round to 1.
    logs: Floats | None = field(default=None, kw_only=True)

    @cached_property
    def log_probabilities(self) -> Floats:
        """These are `logs` if they were given, and otherwise the logs of `probabilities`."""
        with np.errstate(divide="ignore"):
            return np.log(self.probabilities) if self.logs is None else self.logs

    @cached_property
    def chosen(self) -> Ints:
        """Each row's likeliest class, or the first of any that tie."""
        return likeliest(self.probabilities)

    @cached_property
    def ties(self) -> Bools:
        return tied(self.probabilities)

    def columns(self, label: Field | None) -> list[Column]:
        title = f"predicted {label.name if label else 'class'}"
        each = zip(self.classes, self.probabilities, strict=True)
        ties = [coded("tie", self.ties, ("no", "yes"))] if self.ties.any() else []
        chances = (numbers(f"P({name})", row) for name, row in each)
        return [coded(title, self.chosen, self.classes), *chances, *ties]

    def plain(self) -> dict[str, object]:
        labels = np.array([*self.classes, None], object)[self.chosen]
        return {"classes": self.classes, "labels": labels, "probabilities": self.probabilities.T}

    def remarks(self) -> list[Notice]:
        text = f"Classes tie, and the first is given, in {which_rows(self.ties)}."
        return [Notice(text, "fit")] if self.ties.any() else []

    def errors(self, label: Field, truth: Column) -> Floats:
        """Return 1 for each row that is predicted wrong, and 0 for each that is right."""
        codes, places = label.read(truth).values, {c: i for i, c in enumerate(self.classes)}
        other = -2 if self.pooled is None else self.pooled
        wanted = np.array([*(places.get(name, other) for name in label.levels), -2])[codes]
        return np.where((codes < 0) | (self.chosen < 0), np.nan, wanted != self.chosen)

    def scored(self, label: Field, truth: Column, counts: Floats) -> list[Notice]:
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
            notices.append(Notice(text, "score"))
        return notices


@dataclass(frozen=True, eq=False)
class FittedModel(ABC):
    """Plain parameters and a schema. It predicts and pickles, and holds no table."""

    schema: Schema

    @abstractmethod
    def predict(self, inputs: Sequence[Column]) -> Predictions:
        """Answer for a column per input of the schema, in its terms; cells may be missing."""

    def apply(self, table: Table) -> Predictions:
        """Match any table's columns, predict, and say all that the user should know."""
        matched, label = self.schema.match(table), self.schema.label
        found = self.predict(matched.inputs)
        score = (
            found.scored(label, matched.label, matched.counts) if label and matched.label else []
        )
        return replace(found, notices=(*matched.notices, *found.notices, *found.remarks(), *score))
