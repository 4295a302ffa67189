"""Which tabs can use a table, and which tables a tab can use."""

from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from bayesgui import catalogue
from bayesgui.data.levels import are_codes
from bayesgui.data.samples import sample_table, samples
from bayesgui.data.table import Table
from bayesgui.datasets import defaults
from bayesgui.documents.document import Document
from bayesgui.protocol.topic import Spec

_GROUPS, _CLASS, _CURVE, _OUTCOMES = "em", "naive-bayes", "least-squares", "bayes"
_AIMS = {
    _GROUPS: "Find groups",
    _CLASS: "Predict a class",
    _CURVE: "Fit a curve",
    _OUTCOMES: "Weigh hypotheses",
    "version-space": "Learn a concept",
    "cross-entropy": "Fit a probability",
    "mdl": "Find the shortest description",
    "bayes-optimal": "Let hypotheses vote",
}


class Offer(Struct, frozen=True):
    topic: str
    aim: str  # what the tab would do with the table
    label: str  # the name of the column that it would predict, if any
    labels: tuple[str, ...]  # the names of all that are fit for it
    usual: tuple[str, ...]  # of those, a classifier's classes or a regression's measurements


class Offers(Struct, frozen=True):
    tabs: tuple[Offer, ...]
    first: str  # the topic to start on, which is the tab on show if none suits
    labels: tuple[str, ...]  # the names of the columns that some tab would predict, in order


@cache
def usable_samples(name: str) -> tuple[str, ...]:
    """Return the keys of the samples in which a topic finds the columns that it needs."""
    opening = catalogue.topic(name).opening
    return tuple(key for key in samples() if _offer(name, opening, sample_table(key)))


def offers_for(table: Table, document: Document, current: str) -> Offers:
    """Offer the usual three aims and the `current` tab, as far as they suit the table.

    Bayes' rule reads one column and invents hypotheses for it. So it comes first only for a table
    of one column, or if it is on show in a mode that can observe one.
    """
    lone = len(table.columns) == 1
    names = dict.fromkeys((_GROUPS, _CLASS, _CURVE, current, *([_OUTCOMES] if lone else [])))
    found = {name: offer for name in names if (offer := _offer(name, document.spec(name), table))}
    idle = (
        current == _OUTCOMES and not catalogue.topic(current).mode_of(document.spec(current)).needs
    )
    if idle and not lone and len(found) > 1:
        found.pop(_OUTCOMES, None)
    label = table.label.name if table.label else None
    labelled = [name for name in (_CLASS, _CURVE) if name in found and found[name].label == label]
    ranked = (current, _OUTCOMES, *labelled, *found)
    first = next((name for name in ranked if name in found), current)
    labels = {name for offer in found.values() for name in (offer.label, *offer.labels)}
    in_order = tuple(column.name for column in table.columns if column.name in labels)
    return Offers(tuple(found.values()), first, in_order)


def predicting(document: Document, name: str, label: str) -> Document:
    """Have a topic predict the column of this name, if its table has one."""
    spec = document.spec(name)
    table = document.table(spec.table)
    for column in table.columns:
        if column.name == label:
            data = replace(spec.data, label=column.key)
            spec = catalogue.topic(name).with_selection(spec, data, table)
    return document.with_spec(name, spec)


def _offer(name: str, spec: Spec, table: Table) -> Offer | None:
    topic = catalogue.topic(name)
    turned = topic.with_table(spec, "table", table)
    needs = topic.needs(turned)
    if needs is None or not defaults.suits(table, needs, turned.data):
        return None
    label = defaults.label_of(table, turned.data, needs)
    regresses = needs.label == "number"
    labels = [
        column
        for column in (defaults.possible_labels(table, needs) if label else ())
        if column.role != "ignored"
        and not column.dated
        and (regresses or defaults.has_classes(column))
    ]
    usual = (c.name for c in labels if regresses == (c.kind == "number" and not are_codes(c)))
    names = tuple(column.name for column in labels)
    return Offer(name, _AIMS[name], label.name if label else "", names, tuple(usual))
