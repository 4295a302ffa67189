"""Worked cases, whose answers were computed independently with exact fractions."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from bayesgui.data import edits as table_edits
from bayesgui.data.samples import sample_table
from bayesgui.data.table import Table, categories
from bayesgui.maths.version_space import number_game
from bayesgui.maths.version_space.belief import observed
from bayesgui.protocol.topic import END, NO_TABLE
from bayesgui.topics.version_space import TOPIC, edits, presets
from bayesgui.topics.version_space.conjunctions import whole_general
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
    return sorted(",".join(result.problem.in_full(h)) for h in hypotheses)


@pytest.mark.parametrize("name", TABLES)
def test_traces(name):
    for step, (size, specific, general) in enumerate(ANSWERS["traces"][name], 1):
        result = solved(TABLES[name], step)
        assert result.standing.size == size
        assert spelled(result, [result.standing.specific] * bool(size)) == specific
        assert spelled(result, whole_general(result)) == sorted(general)


@pytest.mark.parametrize(
    ("name", "conflict"),
    [("flipped", (0, 3, 1)), ("contradiction", (0, 4)), ("disjunction", (0, 1, 2))],
)
def test_an_empty_version_space_names_the_conflict(name, conflict):
    result = solved(TABLES[name])
    assert result.standing.conflict == conflict
    assert "undefined" in result.working.formula[0] and result.vote.summary == "undefined"


def test_the_final_six():
    result = solved()
    assert (result.problem.space.count, len(result.belief.votes)) == (973, 96)
    assert spelled(result, [h for level in result.standing.lattice[0] for h in level]) == sorted(
        ANSWERS["noise"]["textbook"]["best"]
    )
    assert "1/6" in result.working.text and "7.341 bits" in result.working.text
    assert r"\frac{6}{973}" in result.working.formula[1]
    assert [solved(query=query).vote.yes for query in QUERIES] == [6, 0, 3, 2]


def test_every_order_ends_alike():
    for order, sizes in ANSWERS["orders"].items():
        result = solved(rows(*(int(digit) - 1 for digit in order)))
        assert result.sizes.each(4) == [973, *sizes]
        assert set(whole_general(result)) == set(whole_general(solved()))


def test_the_best_query_halves_the_version_space():
    result = solved()
    assert Counter(result.belief.votes.tolist()) == {0: 32, 1: 24, 2: 24, 3: 8, 6: 8}
    best = [result.instance_name(i).split(", ") for i in result.belief.best_queries()]
    assert len(best) == 8 and {(b[0], b[1], b[3]) for b in best} == {("Sunny", "Warm", "Weak")}
    vote = TOPIC.solve(edits.with_best_query(result.spec, SPORT), SPORT).vote
    assert vote.yes == 3 and "1.00 bits" in vote.detail


def test_following_the_suggestions_takes_the_fewest_queries_possible():
    asked = []
    for target in (h for level in solved().standing.lattice[0] for h in level):
        table = SPORT
        while solved(table).standing.size > 1:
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
    shares = [solved(TABLES[name], noise=0.1, query=query).vote.share for query in QUERIES]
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
    votes = result.belief.votes.reshape(grid + 1, -1)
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
    reading = TOPIC.solve(spec, NO_TABLE).readings[not case["sized"]]
    found = {name: share for name, share in zip(names, reading.posterior, strict=True) if share}
    assert found == {name: exactly(share) for name, share in case["posterior"].items()}
    assert set(names[reading.favourites]) == set(case["map"])
    assert set(names[reading.likeliest]) == set(case["ml"])
    for number, share in case["members"].items():
        assert reading.belief.shares[int(number) - 1] == exactly(share)
