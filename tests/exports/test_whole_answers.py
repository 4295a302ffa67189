"""A whole answer may be among the givens too, so it is sought by changing it."""

import re
from collections import Counter
from unittest.mock import patch

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QSize

from bayesgui import catalogue
from bayesgui.documents import notes
from bayesgui.documents.document import Document
from bayesgui.models.runner import Runner
from bayesgui.protocol.pose import ASKING, SOLVED
from bayesgui.shell.export import figures
from bayesgui.shell.export.studio import Studio
from bayesgui.topics.bayes.spec import Numeric
from bayesgui.views.plots.rulers import Rulers
from bayesgui.writers import solution
from bayesgui.writers.markdown import as_markdown
from tests.contract.test_asking import text_of


def changed(first, second):
    """The numbers that one text has more often than the other."""
    one, other = (Counter(re.findall(r"\d+(?:\.\d+)?", text)) for text in (first, second))
    return set((one - other) + (other - one))


@pytest.fixture
def studio(qapp):
    studio = Studio(Document(), Runner(synchronous=True))
    yield studio
    studio.close()


@pytest.mark.parametrize(
    ("title", "answer", "change"),
    [
        (
            "Which die?",
            "Posterior median",
            {"numeric": Numeric(observations=(6, 6, 8, 7, 7, 5, 9))},
        ),
        ("Three heads in a row", "ML", {"tosses": (1, 1, 1)}),
        ("A shortcut: Find-S", "Hypotheses left", {"step": 1}),
        ("A very flexible curve", "Squared error", {"degree": 2}),
        ("Paying for a curve", "MDL picks degree", {"resolution": 5.0}),
    ],
)
def test_a_question_changes_only_where_its_givens_do(studio, title, answer, change):
    scene = next(each for each in catalogue.lecture() if each.title == title)
    pair = [notes.solved(Document(), scene, s) for s in (scene.spec, replace(scene.spec, **change))]

    def drawn(result, pose):
        stage = studio.staged(scene, result, pose)
        page = stage.isolate("page", QSize(1400, 800))
        with patch.object(Rulers, "paint"):
            return text_of(figures.svg(figures.of_part(stage.tab, page, "")).decode())

    def stated(result):
        tables = [rows.cells for rows in solution.listings(result, "problem", 100)]
        return f"{[fact.text for fact in result.report.givens]} {tables}"

    givens = changed(*map(stated, pair))
    answers = changed(*(each.report[answer].text for each in pair)) - givens
    assert answers & changed(*(drawn(each, SOLVED) for each in pair)), "no leak could be seen"
    assert changed(*(drawn(each, ASKING) for each in pair)) <= givens
    assert changed(*(as_markdown(solution.set_problem("", each)) for each in pair)) <= givens
