"""Subtotals, versions and addresses, which look like measurements and are not."""

import numpy as np
import pytest

from tests.data.cells import cells, table_of

GROUPS = {"North": [(12, 340.5), (7, 120.25), (9, 88.0)], "East": [(4, 61.5)]}
GROUPS["South"] = [(15, 410.0), (3, 52.75)]
STAFF = [12, 7, 9, 4, 15, 3]


def report(mark, above=False, grand="", off=0):
    lines = []
    for region, rows in GROUPS.items():
        own = [f"{region},shop {'abc'[i]},{n},{s},{s / n:.2f}" for i, (n, s) in enumerate(rows)]
        staff, sales = np.sum(rows, axis=0) + off
        total = f"{mark.format(region)},{staff:g},{sales},{sales / staff:.2f}"
        lines += [total, *own] if above else [*own, total]
    return "\n".join(["region,shop,staff,sales,each", *lines, grand])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (report("{} Total,"), 3),
        (report("{},Subtotal", grand="Total,,50,1073,21.46"), 4),
        (report("{},Zwischensumme", grand="Gesamt,alle,50,1073,21.46"), 4),
        (report("{} yhteensä,", grand="Kaikki,,50,1073,21.46"), 4),
        (report("{},Total", above=True), 3),
    ],
)
def test_subtotals_are_left_out_and_counted(text, count):
    table = table_of(text)
    assert cells(table)["staff"] == STAFF
    assert set(table.find("region").levels) == set(GROUPS)
    assert f"Left out {count} rows" in table.notes[-1]


def test_subtotals_stay_in_a_chosen_range_and_those_that_do_not_add_up_are_pointed_out():
    assert table_of(report("{} Total,"), rows=(2, 10)).rows == 9
    table = table_of(report("{},Subtotal", off=2))
    assert table.rows == 9 and "named as subtotals: 3 rows" in table.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "season,n\nspring,5\nsummer,5\nspring,8\nsummer,8\nspring,2\nsummer,2",
        "note,n\na,0\nb,0\n,0\na,0\nb,0\n,0",
        "note,n\na,1\nb,1\n,2\na,1\nb,2\n,4",
    ],
)
def test_rows_that_only_stand_out_are_data(text):
    assert table_of(text).rows == 6


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("python", ["3.8", "3.9", "3.10", "3.11", "3.1"]),
        ("app_version", ["1.1", "1.10", "2.3", "1.1"]),
        ("version", ["1.1", "1.2"] * 300 + ["1.10"]),
        ("host", ["192.168.100.200", "172.217.160.110", "192.168.100.201"]),
        ("host", ["192.168.100.200"] * 9 + ["10.0.0.1"]),
    ],
)
def test_versions_and_addresses_are_kept_as_written(name, values):
    text = f"{name},load\n" + "\n".join(f"{value},{i}.5" for i, value in enumerate(values))
    assert cells(table_of(text))[name] == values


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1.1", "1.10", "2.50", "1.9"], [1.1, 1.1, 2.5, 1.9]),
        (["1.09", "1.10", "1.11"], [1.09, 1.1, 1.11]),
        (["1.200.100.250", "3.480.000.000"], [1_200_100_250, 3_480_000_000]),
    ],
)
def test_amounts_that_resemble_them_are_numbers(values, expected):
    text = "price;shop\n" + "\n".join(f"{value};a" for value in values)
    assert cells(table_of(text))["price"] == expected
