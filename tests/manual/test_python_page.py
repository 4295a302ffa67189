import doctest
import warnings
from pathlib import Path

from bayesgui.data.samples import sample_table
from bayesgui.data.writing import write_csv

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_print_what_the_page_says(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(sample_table("sample:penguins"), Path("penguins.csv"))
    columns = "bill length (mm),flipper length (mm)"
    command("em", "penguins.csv", "-k", "auto", "--columns", columns, "--save", "penguins.bayes")
    with warnings.catch_warnings(action="ignore"):
        found = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert found.attempted > 15 and not found.failed
