"""Text in other scripts, as LaTeX."""

import pytest

from bayesgui.writers.blocks import Note, Paragraph
from bayesgui.writers.latex import as_latex
from bayesgui.writers.latex_text import escaped, scripts


@pytest.mark.parametrize(
    ("text", "script"),
    [("\u0644\u0645، \u0644\u0645؟", "Arabic"), ("「雨」《晴》ｱ", "CJK"), ("भाषा।", "Devanagari")],
)
def test_punctuation_is_set_in_the_font_of_its_script(text, script):
    assert scripts([text]) == [script]


def test_a_lone_greek_letter_is_a_symbol_only_among_other_words():
    assert "$" not in escaped("η κλίση") and escaped("a rate η") == r"a rate $\eta$"


def test_a_paragraph_runs_the_way_of_most_of_its_letters():
    word = "\u0644\u0645\u0644"
    blocks = [Note(f"ok $x + y$ {word}"), Paragraph(f"{word} is a name"), Paragraph(f"({word})")]
    paragraphs = as_latex(blocks).split("\n\n")[1:-1]
    assert [each.startswith(r"\leftwards{") for each in paragraphs] == [True, False, True]
