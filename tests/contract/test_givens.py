"""A report keeps what repeats its result, and a question leaves that out."""

import pytest
from msgspec.structs import replace

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.protocol import placeholders
from bayesgui.protocol.topic import NO_TABLE


@pytest.mark.parametrize(
    ("topic", "changes", "left_out"),
    [
        ("em", {"start": "k-means++", "placement": None}, {"Seed", "Model in mclust", "Stops"}),
        ("mdl", {}, {"Seed"}),
        ("bayes-optimal", {}, {"Seed of the simulation"}),
    ],
)
def test_seeds_and_other_programs_names_are_reported_but_not_asked_with(topic, changes, left_out):
    spec = replace(catalogue.topic(topic).opening, seed=71, **changes)
    table = Document().table(spec.table) if spec.table else NO_TABLE
    report = catalogue.topic(topic).solve(spec, table).stated
    assert {fact.name for fact in report.givens if fact not in report.essentials} == left_out
    assert "71" not in str(report.essentials)
    assert "71" in {placeholders.blanked(f"[[{name}]]", report) for name in left_out}
