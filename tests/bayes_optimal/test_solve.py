"""Worked cases with independently computed answers, and their reports."""

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data.samples import sample_table
from bayesgui.datasets.selection import Selection
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.maths.bayes_optimal.rules import BAYES, MAP
from bayesgui.protocol.topic import END, NO_TABLE
from bayesgui.topics import version_space
from bayesgui.topics.bayes_optimal import TOPIC, presets
from bayesgui.topics.bayes_optimal.space import taken
from bayesgui.topics.bayes_optimal.spec import NO, YES, voter
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution

SPECS = {preset.title: preset.spec for preset in TOPIC.presets}
SPECS["A fixed target"] = replace(
    presets.WRONG_PRIOR,
    voters=(voter(0.4, YES, nature=0), voter(0.3, NO, nature=1), voter(0.3, NO, nature=0)),
)
SPECS["Drawing the label"] = replace(SPECS["An unsure hypothesis"], likeliest=False)


@pytest.mark.parametrize(
    ("title", "votes", "answers", "errors", "ratio"),
    [
        ("The best hypothesis loses", [0.4, 0.6], (YES, NO), [0.6, 0.4, 0.48], 1.2),
        ("Three labels", [0.4, 0.3, 0.3], ("A", "A"), [0.6, 0.6, 0.66], 1.1),
        ("The bound is nearly tight", [0.99, 0.01], (YES, YES), [0.01, 0.01, 0.0198], 1.98),
        ("Nature has another prior", [0.4, 0.6], (YES, NO), [0.95, 0.05, 0.41], 8.2),
        ("A fixed target", [0.4, 0.6], (YES, NO), [1, 0, 0.4], np.inf),
        ("MAP has no bound", [0.02, 0.98], (YES, NO), [0.98, 0.02, 0.0392], 1.96),
        ("Drawing the label", [0.051, 0.949], (NO, NO), [0.051, 0.051, 0.096798], 1.898),
        ("An unsure hypothesis", [0.051, 0.949], (NO, NO), [0.051, 0.051, 0.1408], 704 / 255),
        ("Unequal costs", [0.4, 0.6], (YES, YES), [0.6, 0.6, 2.64], 4.4),
        ("A vote outside H", [2 / 3, 1 / 3], ("tie", "+, +, +"), [4 / 9, 1 / 3, 4 / 9], 4 / 3),
    ],
)
def test_worked_cases(title, votes, answers, errors, ratio):
    result = TOPIC.solve(replace(SPECS[title], step=END), NO_TABLE)
    assert result.ensemble.votes[0] == pytest.approx(votes)
    assert (result.answer(MAP), result.answer(BAYES)) == answers
    assert result.ensemble.errors == pytest.approx(errors, abs=0, rel=1e-10)
    assert result.report["Gibbs / optimal"].value == pytest.approx(ratio)
    assert result.simulated == pytest.approx(errors, abs=0.02 * result.ensemble.costs.max())
    assert any(notice.warning for notice in result.notices) == (ratio > 2)
    assert result.ensemble.outside == (title == "A vote outside H")


def test_the_seed_decides_the_simulation():
    first, again, other = (
        TOPIC.solve(replace(presets.SIMULATED, seed=seed), NO_TABLE).running for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_weights_that_are_all_zero_are_refused():
    with pytest.raises(InputError, match="Every posterior is zero"):
        TOPIC.solve(replace(presets.OPENING, voters=(voter(0, YES),)), NO_TABLE)


@pytest.mark.parametrize(
    ("ties", "error"), [("specific", 1 / 6), ("general", 1 / 3), ("random", 2 / 9)]
)
def test_enjoysport(ties, error):
    found = TOPIC.solve(replace(presets.SPORT, ties=ties), sample_table("sample:enjoysport"))
    assert found.comparison.errors == pytest.approx([error, 1 / 6, 2 / 9])
    assert sorted(found.comparison.tied) == pytest.approx(
        [1 / 6, 1 / 6, 7 / 36, 2 / 9, 1 / 4, 1 / 3]
    )


def solution(spec):
    table = Document().table(spec.table)
    return as_markdown(worked_solution("Bayes optimal", TOPIC, spec, table))


def test_the_solution_sums_every_vote_and_derives_every_error():
    text = solution(presets.OPENING)
    assert "| h1 | 0.4000 | + |" in text and "| − | 0.3000 + 0.3000 | 0.6000 |" in text
    assert r"e = 0.4000 \times 0.6000 + 0.6000 \times 0.4000 = 0.4800" in text
    assert "MAP says: “+”\n- Bayes optimal says: “−”\n- Expected error of MAP: 0.6000" in text


def test_the_solution_over_a_space_groups_the_instances_by_vote():
    last = solution(presets.SPORT).split("After 4 examples")[1]
    assert "| 0.3333 | 24 | 0.3333 | 0.3333 | 0.4444 |" in last
    assert "Expected error of Gibbs: 0.2222" in last


@pytest.mark.parametrize("preset", TOPIC.presets, ids=lambda preset: preset.title)
def test_no_solution_speaks_of_the_screen(preset):
    text = solution(preset.spec).lower()
    assert not any(word in text for word in ("click", "drag", "maps", "handout"))


def test_the_exports_keep_their_names_and_order():
    vote = TOPIC.solve(presets.OPENING, NO_TABLE)
    space = TOPIC.solve(presets.SPORT, sample_table(presets.SPORT.table))
    assert list(vote.report.exports) == ["errors", "answers"]
    assert list(space.report.exports) == ["errors", "answers", "learning curves"]
    assert TOPIC.needs(vote.spec) is None and vote.dataset is None


def test_a_space_has_the_dataset_and_the_model_of_its_source():
    data = Selection(inputs=("Sky", "Water"))
    source = replace(version_space.TOPIC.opening, data=data, step=END)
    spec, table = taken(presets.OPENING, source), sample_table(source.table)
    assert (spec.data, spec.source.data) == (data, Selection())
    ours, theirs = TOPIC.solve(spec, table), version_space.TOPIC.solve(source, table)
    assert ours.dataset is theirs.dataset and ours.dataset.keys == data.inputs
    votes = (result.fitted().apply(table).probabilities.tolist() for result in (ours, theirs))
    assert next(votes) == next(votes) == [[0, 0, 1, 0], [1, 1, 0, 1]]


def test_a_comparison_that_stops_early_offers_no_model():
    result = TOPIC.solve(presets.SPORT, sample_table("sample:enjoysport-mislabelled"))
    assert result.report["Examples used"].value == 3
    with pytest.raises(InputError, match="The version space is empty"):
        result.fitted()
