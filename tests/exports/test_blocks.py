"""One list of blocks gives PDF, Markdown and LaTeX."""

import re

import pytest

from bayesgui import catalogue
from bayesgui.errors import InputError
from bayesgui.models.runner import Runner
from bayesgui.shell.export.publishing import publish
from bayesgui.writers import latex_text
from bayesgui.writers.blocks import Heading, Note, Paragraph, Picture, Room, Rows, Together
from bayesgui.writers.files import write_blocks
from bayesgui.writers.markdown import as_markdown
from bayesgui.writers.markup import FORMULA, Span, passages
from tests.contract.test_exports import compiled
from tests.exports.tools import pages_of


@pytest.fixture
def printed(qapp, tmp_path):
    def run(*blocks):
        notes = publish("Title", blocks, tmp_path / "a.pdf", Runner(synchronous=True), "a4")
        return pages_of(tmp_path / "a.pdf"), notes

    return run


class Bytes:
    def encoded(self, ending):
        return ending.encode()


def test_a_long_table_breaks_under_its_headings_on_numbered_pages(printed):
    cells = [["name", "value"], *([f"row{n}", f"{n}.5"] for n in range(200))]
    pages, _ = printed(Rows("Long", cells, [False, True]))
    assert len(pages) > 2
    for number, page in enumerate(pages, 1):
        assert "name value" in page and page.startswith(f"Title {number} ")
    assert re.findall(r"row(\d+) \1\.5", " ".join(pages)) == list(map(str, range(200)))


def test_a_wide_table_and_a_cell_longer_than_a_page_lose_nothing(printed):
    long = [f"w{n}" for n in range(1500)]
    wide = [["key", *(f"column{n}" for n in range(30))], [" ".join(long), *map(str, range(30))]]
    pages, _ = printed(Rows("Wide", wide, [False] * 31))
    assert {*long, *wide[0]} <= set(" ".join(pages).split())


def test_what_belongs_together_stays_on_one_page(printed):
    question = [Together([Heading(f"Q{n}", 3), Room(9), Paragraph(f"end{n}")]) for n in range(7)]
    pages, _ = printed(*question)
    assert len(pages) > 1
    assert all(re.findall(r"Q(\d)", page) == re.findall(r"end(\d)", page) for page in pages)


def test_folding_a_table_keeps_each_row_whole():
    rows = Rows("", [["a", "b"], *([str(n), f"x{n}"] for n in range(9))], [True, False])
    assert rows.folded(40, 4).cells == [
        ["a", "b", "", "a", "b"],
        *([str(n), f"x{n}", "", str(n + 5), f"x{n + 5}"] for n in range(4)),
        ["4", "x4", "", "", ""],
    ]


def test_a_note_is_read_as_markdown():
    text, formula, item = passages(
        "A **bold $x_1$** snake_case 2 * 3, \\*, $5 or $6 <b>\n$$a\n+ b$$\n\n2. *one*"
    )
    assert text.spans == (
        Span("A "),
        Span("bold ", bold=True),
        Span("x_1", "formula", bold=True),
        Span(" snake_case 2 * 3, *, $5 or $6 <b>"),
    )
    assert (formula.kind, formula.spans[0].text) == ("formula", "a + b")
    assert (item.marker, item.spans) == ("2.", (Span("one", italic=True),))
    assert as_markdown([Note("**age<30** and $x$")]) == "**age\\<30** and $x$\n"


@pytest.mark.parametrize("latex", [r"\input{a}", r"\frac{1}{2", "}{", r"\def\a{b}", "5%", "^^5c"])
def test_a_formula_that_is_not_mathematics_stays_text(latex):
    assert latex_text.formula(latex) is None


def test_every_formula_of_the_lecture_goes_into_latex():
    found = [each for scene in catalogue.lecture() for each in FORMULA.finditer(scene.note)]
    assert found and all(latex_text.formula(each[1] or each[2]) for each in found)


def test_other_scripts_survive_or_are_reported(printed, tmp_path):
    said = Paragraph("Привет κόσμε café")
    pages, notes = printed(said, Note("**Привет** $\\sigma$ café"))
    assert said.text in pages[0] and not notes
    _, (note,) = printed(Paragraph("\U00012000"))  # cuneiform, which few computers have
    assert "No font" in note and "\U00012000" in note

    (note,) = write_blocks([said, Note("हिन्दी भाषा $\\sigma$")], tmp_path / "a.tex")
    source = (tmp_path / "a.tex").read_text("utf-8")
    assert "lualatex" in note and "Noto Sans Devanagari" in note
    assert source.startswith("% !TeX program = lualatex") and "{हिन्दी भाषा}" in source
    assert "[U+041F]" in compiled(tmp_path / "a.tex")
    assert not write_blocks([Paragraph("café σ² ≥ 1")], tmp_path / "a.tex")


def test_figures_replace_only_those_of_an_earlier_export(tmp_path):
    pictures, folder = [Picture("", 1, Bytes()) for _ in range(3)], tmp_path / "week-1-figures"
    write_blocks(pictures, tmp_path / "week 1.md")
    (folder / "mine.png").write_text("kept")
    write_blocks(pictures[:1], tmp_path / "week 1.md")
    assert sorted(path.name for path in folder.iterdir()) == ["figure-001.png", "mine.png"]
    assert (tmp_path / "week 1.md").read_text() == "![](week-1-figures/figure-001.png)\n"


def test_a_failure_leaves_the_earlier_file(tmp_path):
    for name in ("a.md", "a-figures"):
        (tmp_path / name).write_text("earlier")
    with pytest.raises(InputError, match="not a folder"):
        write_blocks([Picture("", 1, Bytes())], tmp_path / "a.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"] * 2
