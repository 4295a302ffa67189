"""The formula language, against numpy, pandas and Python's own grammar."""

import math
import tracemalloc
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgui.data import derived, edits
from bayesgui.data.formulas.syntax import spelled, split_definition
from bayesgui.data.table import Table, categories, dated, numbers
from bayesgui.errors import InputError

X, Y = np.array([-2.5, 0, 1, 4, 9.75, np.nan]), np.array([3.0, 2, 0, 4, -1, 1])
TABLE = Table(
    "t",
    (
        numbers("x", X),
        numbers("y", Y),
        categories("c", ["a", "b", "a", None, "c", "b"]),
        categories("d", ["c", "b", "b", "a", "c", "z"]),
        dated("day", 19723 + np.arange(6)),
        numbers("mass (g)", Y),
    ),
)
N = None


def worked(formula, table=TABLE):
    return edits.with_derived(table, "new", formula).columns[-1]


def listed(column):
    if column.kind == "number":
        return [None if math.isnan(value) else value for value in column.values]
    return [column.cell(row) or None for row in range(len(column.cells))]


@pytest.mark.parametrize(
    "name", ["log", "log10", "log2", "exp", "sqrt", "abs", "round", "floor", "ceil", "sin", "cos"]
)
def test_a_function_agrees_with_numpy_and_is_never_infinite(name):
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(X)
    expected[np.isinf(expected)] = np.nan
    np.testing.assert_array_equal(worked(f"{name}(x)").values, expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x > 1", [0, 0, 0, 1, 1, N]),
        ("0 <= x < y", [0, 1, 0, 0, 0, N]),
        ("x > 1 or y = 1", [0, 0, 0, 1, 1, 1]),
        ("x > 1 AND y == 4", [0, 0, 0, 1, 0, 0]),
        ("not x > 1 & y ≥ 2", [1, 1, 0, 0, 0, 0]),
        ("x ^ 0", [1, 1, 1, 1, 1, N]),
        ("1 / (1 / y)", [3, 2, N, 4, -1, 1]),
        ("if(missing(x), 0, max(x, y))", [3, 2, 1, 4, 9.75, 0]),
        ("y - min(y)", [4, 3, 1, 5, 0, 2]),
        ("round(x, 1) + round(149, -2)", [97.5, 100, 101, 104, 109.8, N]),
        ("c == 'a'", [1, 0, 1, N, 0, 0]),
        ('"b" != c', [1, 0, 1, N, 1, 0]),
        ("c == d", [0, 1, 0, N, 1, 0]),
        ('if(y > 1, c, "low")', ["a", "b", "low", N, "low", "low"]),
        ("cut(y, 0, 2.5)", ["> 2.5", "(0, 2.5]", "≤ 0", "> 2.5", "≤ 0", "(0, 2.5]"]),
        ('day >= "2024-01-04"', [0, 0, 0, 1, 1, 1]),
        ('"2024-01-02" > day', [1, 0, 0, 0, 0, 0]),
        ("[y]and`mass (g)`", [1, 1, 0, 1, 1, 1]),
        ("cos(pi) * Y", [-3, -2, 0, -4, 1, -1]),
    ],
)
def test_worked_examples(formula, expected):
    assert listed(worked(formula)) == expected


_EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "2.0", "0.5", "3.0"]),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "%", "**"]), inner).map(" ".join)
        | inner.map("-{}".format)
        | inner.map("({})".format)
    ),
    max_leaves=7,
)


@given(_EXPRESSIONS)
def test_precedence_is_pythons(expression):
    table = Table("t", (numbers("a", [1.7]), numbers("b", [0.3])))
    found = worked(expression, table).values[0]
    try:
        expected = eval(expression, {"a": 1.7, "b": 0.3})
    except (ArithmeticError, TypeError):
        expected = math.nan
    expected = math.nan if isinstance(expected, complex) else expected
    assert found == pytest.approx(expected, nan_ok=True)


@given(st.integers(0, 10_000), st.integers(2, 7))
def test_constants_are_those_of_the_rows_in_use_as_often_as_they_count(seed, bins):
    rng = np.random.default_rng(seed)
    x, counts, off = rng.lognormal(size=60), rng.integers(0, 3, 60), np.arange(5)
    table = Table("t", (numbers("x", x), numbers("n", counts, "weight")))
    table = edits.with_enabled(table, off, False)
    used = pd.Series(x[5:].repeat(counts[5:]))
    assert worked("standardise(x)", table).values == pytest.approx((x - used.mean()) / used.std())
    codes = worked(f"bins(x, {bins})", table).values[5:].repeat(counts[5:])
    assert codes.tolist() == pd.qcut(used, bins, labels=False).tolist()


def test_ties_and_extremes():
    def of(formula, values):
        return listed(worked(formula, Table("t", (numbers("x", values),))))

    assert of("bins(x)", [0, 0, 0, 0, 0, 0, 0, 5]) == ["≤ 0"] * 7 + ["> 0"]
    assert len(set(of("bins(x)", 1e9 + np.arange(8) / 1e3))) == 4
    assert of("bins(x)", [np.nan, 3]) == [N, "all"]
    assert of("standardise(x)", [0.1, 0.1, 0.1]) == [N, N, N]
    assert of("standardise(x)", [-1e308, 0, 1e308]) == pytest.approx([-1, 0, 1])


@given(st.text(min_size=1).filter(str.split) | st.sampled_from(["and", "pi", "2", "a]]b", "log"]))
def test_any_name_can_be_used_and_shown(name):
    table = edits.with_derived(Table("t", (numbers(name, [2]),)), "new", f"1 + {spelled(name)}")
    again = edits.with_derived(table, "again", derived.shown(table, table.columns[1]))
    assert [column.values[0] for column in again.columns] == [2, 3, 3]
    assert split_definition(f"{spelled(name)}=x==1") == (name, "x==1")


def test_names_of_plain_words_need_no_brackets():
    names = ["body mass", "Sepal.Length", "column 1", "वज़न"]
    table = Table("t", tuple(numbers(name, [2]) for name in names))
    assert listed(worked(" * ".join(names) + " and not body mass > 5", table)) == [1]


@pytest.mark.parametrize(
    ("formula", "sentence"),
    [
        ("", "is empty"),
        ("log(x", "needs a closing parenthesis"),
        ("2x", "has “x” where it needs an operator"),
        ("[x", "never closed"),
        ("z + 1", "no column “z”; the columns are “x”"),
        ("mass (g) / 2", "Write that column as [mass (g)]"),
        ('log("x")', "Write that column as x"),
        ("log(c)", "category “c” is not a number"),
        ("log(x, 2)", "Write it like log(x)"),
        ("c == 1", "go in quotes"),
        ("c < 'a'", "has no order"),
        ("c == 'A'", "has no value “A”; they are “a”, “b” and “c”"),
        ("if(x, 1, 'a')", "both be numbers"),
        ("bins(x, 1e9)", "from 2 to 100"),
        ("bins(x, y)", "plain numbers"),
        ("cut(x, 2, 1)", "must rise"),
        ("__import__('os')", "no function “__import__”"),
        ("x.__class__", "no column"),
        ("'a' * 1e9", "is not a number"),
        ("x; y", "means nothing"),
        ("(" * 150 + "x" + ")" * 150, "nested too deeply"),
        ("-" * 300 + "x", "nested too deeply"),
        ("x+" * 500 + "x", "too long"),
        ("(1<" * 15 + "x" + "<1)" * 15, "too long"),
        ("x" * 1_000_000, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_gets_a_sentence(formula, sentence):
    with pytest.raises(InputError) as refusal:
        worked(formula)
    assert sentence in str(refusal.value)


_PIECES = [*"xyc()(),,+-^<=1'[]", "day", "'a'", "1e999", " and ", "not ", "if(", "bins(", "sd("]


@given(st.integers(0, 10_000))
def test_whatever_is_typed_is_refused_or_gives_a_sound_column(seed):
    rng = np.random.default_rng(seed)
    for _ in range(100):
        with suppress(InputError):
            column = worked("".join(rng.choice(_PIECES, rng.integers(1, 7))))
            assert len(listed(column)) == 6 and not np.isinf(column.values).any()


def test_a_deep_formula_takes_the_memory_of_one_column():
    table = Table("t", (numbers("x", np.ones(1_000_000)),))
    tracemalloc.start()
    values = worked("(x + 1) + (" * 14 + "9^9^9^9 > 0 or x" + ")" * 14, table).values
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.all(values == 29) and peak < 2 * values.nbytes
