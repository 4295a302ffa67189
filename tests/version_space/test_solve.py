"""Worked cases, whose answers were computed independently with exact fractions."""

import json
import pickle
import warnings
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data import edits as table_edits
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories, numbers
from bayesgui.datasets.selection import Selection
from bayesgui.errors import InputError
from bayesgui.maths.version_space import number_game
from bayesgui.maths.version_space.posterior import observed
from bayesgui.protocol.topic import END, NO_TABLE
from bayesgui.topics.version_space import TOPIC, edits, presets
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.solution import worked_solution
from tests.version_space import oracle

ANSWERS = json.loads(Path(__file__).with_name("answers.json").read_text())
SPORT = sample_table("sample:enjoysport")
QUERIES = [
    tuple(query.split())
    for query in (
        "Sunny Warm Normal Strong Cool Change",
        "Rainy Cold Normal Weak Warm Same",
        "Sunny Warm Normal Weak Warm Same",
        "Sunny Cold Normal Strong Warm Same",
    )
]


def rows(*order):
    return table_edits.taken(SPORT, np.array(order))


TABLES = {
    "textbook": SPORT,
    "reversed": rows(3, 2, 1, 0),
    "flipped": sample_table("sample:enjoysport-mislabelled"),
    "contradiction": table_edits.with_cell(rows(0, 1, 2, 3, 0), 4, "EnjoySport", "No"),
    "disjunction": table_edits.with_values(
        rows(3, 3, 3), np.arange(3), {"Sky": [0, 1, 2], "Humidity": 0, "EnjoySport": [0, 0, 1]}
    ),
}


def solved(table=SPORT, step=END, **changes):
    return TOPIC.solve(replace(presets.OPENING, step=step, **changes), table)


def exactly(fractions):
    if isinstance(fractions, str):
        return pytest.approx(float(Fraction(fractions)), rel=1e-10)
    return [exactly(each) for each in fractions]


def spelled(result, hypotheses):
    return sorted(",".join(result.attributes.in_full(h)) for h in hypotheses)


@pytest.mark.parametrize("name", TABLES)
def test_traces(name):
    for step, (size, specific, general) in enumerate(ANSWERS["traces"][name], 1):
        result = solved(TABLES[name], step)
        assert result.size == size
        assert spelled(result, result.whole_specific()) == specific
        assert spelled(result, result.whole_general()) == sorted(general)


@pytest.mark.parametrize(
    ("name", "conflict"),
    [("flipped", (0, 3, 1)), ("contradiction", (0, 4)), ("disjunction", (0, 1, 2))],
)
def test_an_empty_version_space_names_the_conflict(name, conflict):
    result = solved(TABLES[name])
    assert result.boundaries.conflict == conflict
    assert "undefined" in result.working.formula[0] and result.vote.summary == "undefined"


def test_the_final_six():
    result = solved()
    assert (result.examples.space.count, len(result.posterior.votes)) == (973, 96)
    assert spelled(result, [h for level in result.boundaries.lattice[0] for h in level]) == sorted(
        ANSWERS["noise"]["textbook"]["best"]
    )
    assert "1/6" in result.working.text and "7.341 bits" in result.working.text
    assert r"\frac{6}{973}" in result.working.formula[1]
    assert [solved(query=query).vote.yes for query in QUERIES] == [6, 0, 3, 2]


def test_every_order_ends_alike():
    for order, sizes in ANSWERS["orders"].items():
        result = solved(rows(*(int(digit) - 1 for digit in order)))
        assert result.sizes.each(4) == [973, *sizes]
        assert set(result.whole_general()) == set(solved().whole_general())


def test_the_best_query_halves_the_version_space():
    result = solved()
    assert Counter(result.posterior.votes.tolist()) == {0: 32, 1: 24, 2: 24, 3: 8, 6: 8}
    best = [result.instance_name(i).split(", ") for i in result.posterior.best_queries()]
    assert len(best) == 8 and {(b[0], b[1], b[3]) for b in best} == {("Sunny", "Warm", "Weak")}
    vote = TOPIC.solve(edits.with_best_query(result.spec, SPORT), SPORT).vote
    assert vote.yes == 3 and "1.00 bits" in vote.detail


def test_following_the_suggestions_takes_the_fewest_queries_possible():
    asked = []
    for target in (h for level in solved().boundaries.lattice[0] for h in level):
        table = SPORT
        while solved(table).size > 1:
            result = TOPIC.solve(edits.with_best_query(solved(table).spec, table), table)
            table = edits.with_answer(result, oracle.covers(target, result.vote.instance))
        asked.append(table.rows - SPORT.rows)
    assert (max(asked), Fraction(sum(asked), 6)) == (3, Fraction(8, 3))


@pytest.mark.parametrize("name", ANSWERS["noise"])
def test_noise(name):
    expected, result = ANSWERS["noise"][name], solved(TABLES[name], noise=0.1)
    mistakes = result.mistakes
    best = map(mistakes.space.hypothesis, np.flatnonzero(mistakes.each == mistakes.fewest))
    assert spelled(result, best) == sorted(expected["best"])
    assert mistakes.tally[0].tolist() == expected["counts"]
    assert mistakes.tally[1].tolist() == exactly(expected["masses"])
    assert np.exp(mistakes.log_evidence) == exactly(expected["evidence"])
    assert mistakes.highest == exactly(expected["each"])
    shares = [solved(TABLES[name], noise=0.1, query=query).vote.probability for query in QUERIES]
    assert shares == exactly(expected["says"])
    assert [observed(share, 0.1) for share in shares] == exactly(expected["reads"])


def test_values_guessed_from_the_rows_and_then_declared():
    columns = (categories(c.name, map(c.cell, range(4)), c.role) for c in SPORT.columns)
    table = Table("read", tuple(columns))
    result = solved(table)
    assert result.sizes.each(4) == [244, 32, 16, 14, 3]
    assert "Only one value is known for “Wind”" in result.notices[0].text
    table = edits.declared(edits.declared(table, "Wind=Weak"), "Sky=Cloudy")
    assert solved(table).sizes.each(4) == [973, 64, 32, 28, 6]


@pytest.mark.parametrize("grid", [10, 13])
def test_rectangles(grid):
    result = TOPIC.solve(replace(presets.RECTANGLES, grid=grid), NO_TABLE)
    votes = result.posterior.votes.reshape(grid + 1, -1)
    assert (result.sizes.at(8), result.specific) == (42, (4, 6, 3, 5))
    assert sorted(result.general) == [(2, 8, 2, 5), (3, 8, 2, 7)]
    assert {f"{x},{y}": votes[x, y] for x, y in np.argwhere(votes)} == ANSWERS["rectangle_votes"]
    assert list(map(result.instance_name, result.best)) == ["(4, 2)", "(5, 2)", "(6, 2)"]
    assert grid > 10 or result.sizes.at(0) == 4356


def test_six_points_teach_a_rectangle_and_none_is_spare():
    spec = next(p.spec for p in TOPIC.presets if p.title == "A perfect teacher")
    result = TOPIC.solve(replace(spec, step=END), NO_TABLE)
    assert (result.sizes.at(6), result.specific, result.general) == (
        1,
        (3, 5, 2, 9),
        [(3, 5, 2, 9)],
    )
    for index in range(6):
        fewer = replace(spec, step=END, points=spec.points[:index] + spec.points[index + 1 :])
        assert TOPIC.solve(fewer, NO_TABLE).sizes.at(5) > 1


@pytest.mark.parametrize("name", ANSWERS["number_game"])
def test_the_number_game(name):
    case, names = ANSWERS["number_game"][name], np.array(number_game.NAMES)
    spec = replace(
        presets.NUMBERS, numbers=tuple(case["numbers"]), uniform=case["uniform"], step=END
    )
    inference = TOPIC.solve(spec, NO_TABLE).inferences[not case["sized"]]
    found = {
        name: share
        for name, share in zip(names, inference.posterior.probabilities, strict=True)
        if share
    }
    assert found == {name: exactly(share) for name, share in case["posterior"].items()}
    assert set(names[inference.map_concepts]) == set(case["map"])
    assert set(names[inference.ml_concepts]) == set(case["ml"])
    for number, share in case["members"].items():
        assert inference.posterior.predictive[int(number) - 1] == exactly(share)


def solution(spec, table):
    return as_markdown(worked_solution("Version space", TOPIC, spec, table))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_solution_gives_the_size_s_and_g_after_every_example_and_at_the_end(name, noise):
    working, answer = solution(replace(presets.OPENING, noise=noise), TABLES[name]).split(
        "## The answer"
    )
    steps = working.split("\n### ")[2:]
    for text, (size, specific, general) in zip(steps, ANSWERS["traces"][name], strict=True):
        s, *g = (f"({h.replace(',', ', ')})" for h in (*specific, *general)) if size else ["none"]
        assert f"| {size} | {s} |" in text and all(f"| {member} |" in text for member in g)
    assert f"Hypotheses left: {size}\n- S: {s}\n" in answer and all(h in answer for h in g)


@pytest.mark.parametrize("preset", TOPIC.presets, ids=lambda preset: preset.title)
def test_no_solution_speaks_of_the_screen(preset):
    text = solution(preset.spec, sample_table(preset.spec.table)).lower()
    assert not any(word in text for word in ("click", "drag", "ringed", "flip", "handout"))


def test_the_exports_keep_their_names_and_order():
    ends = [solved(), solved(TABLES["flipped"]), solved(mode="rectangles"), solved(mode="numbers")]
    assert [list(result.report.exports) for result in ends] == [
        ["boundaries", "sizes", "votes"],
        ["boundaries", "sizes", "votes"],
        ["boundaries", "sizes", "votes"],
        ["votes", "concepts"],
    ]


def test_an_empty_version_space_has_no_vote_and_no_model():
    result = solved(TABLES["flipped"])
    with warnings.catch_warnings(action="error"):
        assert np.isnan(result.posterior.predictive).all()
        assert not len(result.posterior.best_queries())
        assert result.exported("votes").columns[1].missing.all()
    for empty in (result, solved(mode="rectangles", points=((1, 1, True), (1, 1, False)))):
        assert empty.exported().columns[0].levels == ("the version space is empty",)
    with pytest.raises(InputError, match="The version space is empty"):
        result.fitted()


def asking(queries):
    names = [column.name for column in SPORT.columns[:-1]]
    return Table("new", tuple(map(categories, names, zip(*queries, strict=True))))


def test_the_model_votes_on_declared_values_and_pickles():
    found = pickle.loads(pickle.dumps(solved().fitted())).apply(asking(QUERIES))
    assert (found.classes, found.pooled) == (("No", "Yes"), 0)
    assert found.probabilities[1] == pytest.approx([1, 0, 1 / 2, 1 / 3])
    assert [notice.kind for notice in found.notices] == ["fit"]  # the tie
    noisy = solved(TABLES["flipped"], noise=0.1).fitted().apply(asking(QUERIES))
    assert noisy.probabilities[1].tolist() == exactly(ANSWERS["noise"]["flipped"]["says"])


def test_measurements_are_predicted_by_the_thirds_that_were_fitted():
    labels = categories("y", ["a"] * 4 + ["b"] * 4 + ["c"] * 5, "label")
    table = Table("made", (numbers("x", np.arange(13)), labels))
    model = solved(table, data=Selection(positive="b")).fitted()
    found = model.apply(Table("new", (numbers("x", [-50, 4, 7.9, 8]), categories("y", "abcc"))))
    assert found.classes == ("not b", "b") and found.chosen.tolist() == [0, 1, 1, 0]
    assert "right about 3 of its 4" in found.notices[-1].text


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_count_of_three_is_three_rows(noise):
    counted = table_edits.beside(SPORT, "counted", [numbers("n", [1, 0, 3, 2], "weight")])
    one, other = solved(counted, noise=noise), solved(rows(0, 2, 2, 2, 3, 3), noise=noise)
    assert one.sizes.each(6) == other.sizes.each(6)
    assert one.posterior.predictive == pytest.approx(other.posterior.predictive)
    assert one.working.title == "Row 4 is positive"
