"""Which lines are the table, which are its header, and what is said of the rest."""

import csv
import io
import random
from pathlib import Path

import openpyxl
import pytest

from bayesgui.data.reading import read_table
from bayesgui.errors import InputError
from tests.data.cells import cells, table_of

FAULTS = Path(__file__).with_name("faults")
SURVEY = ["How old are you?", "How many hours do you sleep?", "Do you drink coffee?"]
RATINGS = [f"Rate each part {part}" for part in ("Food", "Room", "Staff")]


def names(table):
    return [column.name for column in table.columns]


def said(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    ("name", "rows", "last_names", "note"),
    [
        ("spilled-row.csv", 20, ["label", "message"], "line 17"),
        ("german-errors.csv", 6, ["x", "ok"], ""),
        ("hash-in-first-cell.csv", 5, ["rank", "score", "team"], "#3"),
        ("instrument-footer.csv", 25, ["Wavelength (nm)", "Abs"], "4 lines below"),
        ("prose-above.dat", 5, ["y", "x"], "12 lines above"),
        ("totals-german.csv", 10, ["shop", "staff", "sales"], "Summe"),
        ("survey-three-headers.csv", 30, ["ResponseId", *SURVEY], "part of the header"),
        ("survey-two-headers.csv", 24, ["Your age?", *RATINGS, "Would you come back?"], "header"),
        ("logger.dat", 24, ["TIMESTAMP", "RECORD", "AirT", "RH"], "1 line above"),
    ],
)
def test_files_that_were_misread(name, rows, last_names, note):
    table = read_table(FAULTS / name)
    assert (table.rows, names(table)[-len(last_names) :]) == (rows, last_names)
    assert note in said(table)


XY = "1,2.5\n2,3.5\n4,1.5\n7,9.5\n"
SHOPS = "a,10,34\nb,18,54\nc,31,98\nd,16,51\n"
TALK = "ham,see you at noon\nspam,win a prize now\nham,on my way home\n"


@pytest.mark.parametrize(
    ("text", "rows", "expected", "note"),
    [
        ("Year,2024\nRun,7\n\nname,score\nann,1\nbo,5\ncy,2\ndi,4\n", 4, "name|score", "2 lines"),
        ("Operator,lab\nSlit,2\nx,y\n" + XY, 4, "x|y", "2 lines above"),
        ("Sales, by month\nx,y\n" + XY, 4, "x|y", "1 line above"),
        ("".join(f"key {i},v{i}\n" for i in range(9)) + "s,a,b\n" + SHOPS * 2, 8, "s|a|b", "9 lin"),
        ("A line of prose\n" * 40 + "x,y\n" + XY, 4, "x|y", "40 lines above"),
        ("x,y\n" + XY + "\n" + "A line of prose, a long one, too\n" * 9, 4, "x|y", "9 lines below"),
        ("x,y\n" + XY + "Slit,2\nRate,600\n", 4, "x|y", "2 lines below"),
        ("x,y\n" + XY + "(4 rows)\n", 4, "x|y", "1 line below"),
        ("x,y\n" + XY + "\nslope,offset\n1.5,2\n", 4, "x|y", "2 lines below"),
        ("x,y\n" + XY + "\n" + XY, 8, "x|y", ""),
        ("x,y\n" + XY + "x,y\n" + XY, 8, "x|y", "1 copy of the header"),
        ("x,y\n" + XY + "\nx,y\n" + XY * 2, 12, "x|y", "1 copy of the header"),
        ("x,y\n" + XY + "# lamp changed\n" + XY, 8, "x|y", "1 comment"),
        ("x,y\n" + XY + "8,lost\n", 5, "x|y", "lost"),
        ("x,y\n#DIV/0!,#WERT!\n" + XY * 3, 13, "x|y", ""),
        ("x,y\n" + XY * 3 + "#NV,#NV\n", 13, "x|y", ""),
        ("who,score\nann,absent\nbo,2\ncy,7\ndi,4\ned,9\nflo,1\n", 6, "who|score", "absent"),
        ("who,score\nbo,2\ncy,7\ndi,4\ned,9\nflo,1\nann,absent\n", 6, "who|score", "absent"),
        ("x,y\n<0.1,<0.2\n" + XY * 3, 13, "x|y", "<0.1"),
        ("x,y\n" + XY * 3 + "A1,4\nA2,5\n", 14, "x|y", "A1"),
        ("x,y\n" + XY + "13\n", 5, "x|y", "fewer than 2"),
        ("who,n\nal,7\nflo,3\n\nann,absent\nbo,2\ned,5\ncy,9\n", 6, "who|n", "absent"),
        (" id | v\n----+---\n  1 | 2\n  3 | 5\n(2 rows)\n", 2, "id|v", "1 line below"),
        ("#x,y\n" + XY, 4, "x|y", ""),
        ("when\n2024-01-01 10:00:00\n2024-01-02 11:00:00\n", 2, "when", ""),
        ("day\nMarch 1, 2024\nMarch 9, 2024\n", 2, "day", ""),
        ("address\n12 High St\n7 Low Rd\n9 Mid Way\n", 3, "address", ""),
        ("tag,n\n#python,10\n#rust,7\n#go,1\n", 3, "tag|n", ""),
        ("tag\n#python\n#rust\n#go\n", 3, "tag", ""),
        ("rank,team\n# 1,a\n# 2,b\n# 3,a\n", 3, "rank|team", ""),
        ("# x y\n1 2.5\n2 3.5\n", 2, "x|y", ""),
        ("Run 7\n\n  t  v\n  0  1.5\n  1  2.5\n  2  2.9\nEnd of run 7\n", 3, "t|v", "1 line below"),
        ("x,y\n\n" + XY.replace("\n", "\n\n"), 4, "x|y", ""),
        ("a,b,c\n1,2\n3,4\n5,6,7\n8,9\n", 4, "a|b|c", "fewer than 3"),
        ("s,a,b\nx,1\n" + SHOPS, 5, "s|a|b", "line 2"),
        ("label,text\n" + TALK + "ham,yes, of course, I will\n" + TALK, 7, "label|text", "line 5"),
        ("label,text\n" + TALK + "ham,yes, of course, I will\n", 4, "label|text", "line 5"),
        ("s,a,b,\n" + SHOPS.replace("\n", ",\n") + "e,1,2,check\n", 5, "s|a|b|column 4", "row 5"),
        (",Before,,After,\nid,h,w,h,w\na,1,2,3,4\nb,5,6,7,9\n", 2,
         "id|Before h|Before w|After h|After w", "header"),
        (",Sales,Sales\nland,2019,2020\na,1,2\nb,3,7\n", 2, "land|Sales 2019|Sales 2020", "header"),
        ("Body mass,Wing length\ng,mm\n" + XY, 4, "Body mass g|Wing length mm", "header"),
        ("name,height\n,cm\nann,170\nbo,181\n", 2, "name|height cm", "header"),
        ("day,weather\n2024-01-01,sun\n2024-01-02,rain\n\nBy: me\n", 2, "day|weather", "1"),
        ("Pets\nkind,size\ncat,small\ndog,big\ncat,big\n\nAsked in May\n", 3, "kind|size", "below"),
    ],
)  # fmt: skip
def test_a_line_with_the_shape_of_the_table_is_data(text, rows, expected, note):
    table = table_of(text)
    assert (table.rows, "|".join(names(table))) == (rows, expected)
    assert note in said(table)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("s,a,b\n" + SHOPS + "合計,75,237\n", 4),
        ("s,a,b\n합계,75,237\n" + SHOPS, 4),
        ("s,a,b\n" + SHOPS + ",75,237\n", 4),
        ("s,a,b\n" + SHOPS + "\nGesamt,,237\n", 4),
        ("s,a,b\n" + SHOPS + "Total,75,237\nMean,18.75,59.25\n", 4),
        ("s,a,b\n" + SHOPS + "Moyenne,18.75,59.25\n", 4),
        ("s,a,b\n" + SHOPS + "Mean,18.8,59.3\nSD,8.8,27.3\n", 4),
        ("year,n\n2019,5\n2020,8\n2021,2\n2022,7\nSumme,22\n", 4),
        ("s,n,rate\na,10,1.5\nb,20,2.5\nc,40,3.5\nd,11,2.0\nAlle,81,2.8\n", 4),
        ("s,share\na,33.3\nb,16.7\nc,16.7\nd,16.7\ne,16.7\nAlle,100.0\n", 5),
        ('s,n\na,"1,200"\nb,"3,400"\nc,950\nd,50\nAlle,"5,600"\n', 4),
        ("a,b\n3,1\n5,9\n8,2\n1,7\n4,4\n21,23\n", 5),
        ("s,gain\na,812.5\nb,-310.25\nc,44.1\nd,95\nSumme,641.35\n", 4),
        ("s,gain\na,8\nb,-3\nc,-5\nTotal,0\n", 3),
        ("v,s,n\n7.5,a,3\n1.7,b,5\n16.39,c,3\n-5.74,d,3\n-4.86,e,5\n", 5),
        ("s,a,b\na,1,1\nb,1,5\nc,1,9\nd,3,\n", 4),
        ("name,goals\nAnn,10\nBo,4\nCy,3\nDi,2\nEd,1\n", 5),
        ("s,a,b\n" + SHOPS + "Total,20,61\n", 5),
        ("x,y\n1,2\n2,4\n3,6\n", 3),
        ("s,x\na,1\nb,2\nc,3\n", 3),
        ("s,x\na,0\nb,0\nc,0\nd,0\ne,0\nf,0\n", 6),
        ("s,x\na,1\nb,-1\nc,2\nd,-2\ne,1\nf,1\n", 6),
        ("a,b\n-1,-1\n1,-1\n-1,1\n1,1\n0,0\n", 5),
    ],
)
def test_totals_are_known_by_their_arithmetic(text, rows):
    table = table_of(text)
    assert table.rows == rows
    assert ("Left out" in said(table)) == (rows < len(text.split()) - 1)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("name,age\nAnn,12\nBo,23\nCy,31\nDi,66\n", "“Di 66” may be the sum"),
        ("g,s,n\nA,x,11\nA,y,23\nA,Both,34\nB,x,41\nAll,Total,75\n", "does not add up"),
    ],
)
def test_a_row_that_may_be_a_total_is_kept_and_pointed_out(text, note):
    table = table_of(text)
    assert table.rows == text.count("\n") - 1 and note in said(table)


@pytest.mark.parametrize(
    ("header", "first", "expected"),
    [
        ("Price,Close,High\nTicker,AB,AB\nDate,,\n", "2024-01-0{}", "Date|Close|High"),
        (",v,v\n,mean,std\ngroup,,\n", "g{}", "group|v mean|v std"),
        ("site,Weight,\nsite,before,after\n", "s{}", "site|Weight before|Weight after"),
    ],
)
def test_names_in_levels(header, first, expected):
    table = table_of(header + "".join(f"{first.format(n)},{n}.5,{n * n}.25\n" for n in (1, 2, 5)))
    assert (table.rows, "|".join(names(table))) == (3, expected)


def test_questions_over_a_single_column_of_numbers_are_names():
    questions = ["How old are you?", "Where do you live?", "Do you drive?"]
    answers = "".join(f"{20 + n},{'ab'[n % 2]},{'yn'[n % 2]}\n" for n in range(6))
    assert names(table_of(f"Q1,Q2,Q3\n{','.join(questions)}\n{answers}")) == questions


def test_a_total_leaves_no_trace_in_its_columns():
    table = table_of("year,s,n\n2019,a,5\n2020,b,8\n2021,a,2\n2022,b,7\nSumme,alle,22\n")
    assert (table.columns[0].kind, table.columns[1].levels) == ("number", ("a", "b"))


def test_the_chosen_rows_are_final():
    text = "Shops\ns,a,b\n" + SHOPS + "Total,75,237\nClosed,,\n"
    assert cells(table_of(text, rows=(2, 8)))["s"] == ["a", "b", "c", "d", "Total", "Closed"]
    assert cells(table_of(text, rows=(4, 5))) == {"s": ["b", "c"], "a": [18, 31], "b": [54, 98]}
    assert table_of(text, rows=(2, 6), header=False).rows == 5
    assert names(table_of(text, rows=(3, 6), header=True)) == ["a", "10", "34"]
    assert table_of("h,w\ncm,kg\n" + XY, rows=(1, None), header=True).rows == 5


def test_the_header_setting_is_final():
    assert table_of("h,w\ncm,kg\n" + XY, header=False).rows == 6
    assert names(table_of("# x,y\n" + XY, header=False)) == ["column 1", "column 2"]
    assert names(table_of("Trial\n" + XY, header=True)) == ["1", "2.5"]


def test_the_rows_offered_for_a_file_cut_short_read_it():
    text = "Shops\ns,a,b\n" + SHOPS + "e,1"
    with pytest.raises(InputError, match="rows 2:6"):
        table_of(text)
    assert table_of(text, rows=(2, 6)).rows == 4


ABOVE = [[], [["Trial results"]], [["Site:", "North"], []], [["# by hand"], ["# in May"]],
         [["Notes on the trial"], [], ["Run", 7], ["Lamp", "new"], []]]  # fmt: skip
BELOW = [[], [[], ["Source: the lab book"]], [["* two were weighed again"]],
         [[], ["Operator", "lab"], ["Printed by the balance"]]]  # fmt: skip


def laid_out(rng):
    """Return a random table's columns, and its rows among titles, totals and footnotes."""
    count = rng.choice((6, 15, 60))
    columns = {"plot": [f"{rng.choice(('', '#'))}p{row}" for row in range(count)]}
    for name in ("mass", "height", "width")[: rng.randint(2, 3)]:
        scale = rng.choice((1, 4))
        columns[name] = [rng.randint(5, 400) / scale for _ in range(count)]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    total = [rng.choice(("Total", "Summe", "合計")), *map(sum, list(columns.values())[1:])]
    rows = rng.choice((rows, [*rows, total], [total, *rows], [*rows, [], total]))
    above, below = rng.choice(ABOVE), rng.choice(BELOW)
    return columns, [*above, list(columns), *rows, *below], above, below


def as_text(rows, rng):
    stream, width = io.StringIO(), rng.choice((0, max(map(len, rows))))
    writer = csv.writer(stream, delimiter=rng.choice(",;\t"), quoting=rng.choice((0, 0, 1, 2)))
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    return stream.getvalue()


def as_spaced(rows, rng):
    return "".join(" ".join(f"{cell:>8}" for cell in row) + "\n" for row in rows)


def as_workbook(rows, rng):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(("write", "cases"), [(as_text, 300), (as_spaced, 100), (as_workbook, 40)])
def test_a_table_in_any_layout_reads_back(write, cases):
    for seed in range(cases):
        rng = random.Random(seed)
        columns, rows, above, below = laid_out(rng)
        table = table_of(write(rows, rng))
        assert cells(table) == columns, seed
        assert ("above" in said(table), "below" in said(table)) == (bool(above), bool(below)), seed
