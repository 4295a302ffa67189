"""Finding the groups, choosing a family, and leaps, in the real window."""

import csv
import time

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QComboBox

from bayesgui import progress, words
from bayesgui.maths.em.search import Search
from bayesgui.views.widgets.transport import LEAP
from tests.driver import pixels
from tests.em.cases import as_table, groups, said

FIND = "Find the groups"


def offered(app, name):
    box = app.find(name, QComboBox)
    return [box.itemText(index) for index in range(box.count())]


def test_one_button_fills_the_plot_and_loads_the_winner_as_one_undo_step(app):
    app.go("em").push("Start and stop")
    assert "Found by search" not in offered(app, "Start")
    before, seen = app.model.spec, []
    app.model.solved.connect(lambda: seen.append(app.result.comparison))
    app.push(FIND)
    assert not seen[0].scored and any(c.scored and not c.finished for c in seen)
    card = app.page.side_card
    assert card.figure.text() == "best: k = 3, tied"
    assert app.result.run.log_likelihood == pytest.approx(-1126.31593, abs=1e-3)
    assert "BIC 2,314.30" in app.hover(card.plot, (3, 2314.3))
    assert app.find("Start", QComboBox).currentText() == "Found by search"
    app.model.undo()
    assert app.model.spec == before


def test_a_click_finishes_a_model_and_the_button_brings_the_winner_back(app):
    app.go("em", "How many components?").push(FIND)
    card = app.page.side_card
    model = min((c for c in card.points.models if c.k == 6), key=lambda c: c.bic)
    assert ("unfinished" in app.hover(card.plot, (6, model.bic))) != model.finished
    app.click(card.plot, (6, model.bic))
    assert (app.result.spec.k, app.result.spec.covariance) == (6, model.covariance)
    assert app.result.timeline.finished
    assert card.loaded.y.tolist() == pytest.approx([app.result.model.bic])
    app.push(FIND)
    assert (app.result.spec.k, app.result.spec.covariance) == (3, "tied")


def test_a_cancelled_search_keeps_what_it_has_and_resumes(app, monkeypatch):
    def after(search, rounds, usual=Search.after):
        while rounds > 1:
            progress.check()
            time.sleep(0.001)
        return usual(search, rounds)

    app.go("em", "How many components?")
    monkeypatch.setattr(Search, "after", after)
    app.window.runner.synchronous = False
    app.find(FIND).click()
    while not app.result.comparison.scored:
        QApplication.processEvents()
    app.do("cancel")
    assert app.result.comparison.scored and not app.result.comparison.finished
    assert app.page.side_card.figure.text().startswith("so far")
    monkeypatch.undo()
    app.push(FIND)
    assert app.result.comparison.finished


def test_a_winner_at_the_limit_is_named_and_the_limit_can_be_lifted(app):
    app.go("em", "How many components?")
    app.type("Up to k", "65")
    assert "1 to 64" in app.tab.refusal.text()
    app.type("Up to k", "2")
    app.push(FIND)
    assert "largest k allowed, 2" in said(app.result)
    app.type("Up to k", "")
    app.push(FIND)
    assert app.model.spec.most_k is None and "largest k" not in said(app.result)


def test_the_grid_of_scores_is_exported(app, tmp_path):
    app.go("em").push(FIND)
    app.dialogs.path = tmp_path / "grid.csv"
    app.window.exports.save_results("comparison", at_step=True)
    rows = list(csv.DictReader(app.dialogs.path.read_text("utf-8-sig").splitlines()))
    counts = {row["model"]: int(row["parameters"]) for row in rows if row["k"] == "3"}
    assert len(counts) == 14
    assert [counts[name] for name in ("EII", "EEE", "VEV", "VVV")] == [9, 11, 15, 17]  # mclust's
    (chosen,) = (row for row in rows if row["chosen"] == "yes")
    assert (chosen["k"], chosen["model"], chosen["finished"]) == ("3", "EEE", "yes")
    assert float(chosen["ICL"]) == pytest.approx(app.result.icl, abs=0.01)


def test_the_plain_families_come_first_and_each_row_has_its_own_look(app):
    app.go("em")
    names, box = offered(app, "Covariance"), app.find("Covariance", QComboBox)
    assert names[:4] == ["Full", "Tied", "Diagonal", "Spherical"] and len(names) == 14
    box.showPopup()
    view = box.view()
    assert view.width() > 2 * box.width() and not view.verticalScrollBar().isVisible()
    box.hidePopup()
    pictures = set()
    for name in names:
        app.choose("Covariance", name)
        pictures.add(pixels(box)[:, -60:].tobytes())
    assert len(pictures) == 14 and app.result.run.mixture.family.model == "EVV"
    app.go("em", "One column")
    assert offered(app, "Covariance") == names[:4]


@pytest.mark.parametrize("side", ["Log-likelihood", "Lower bound"])
def test_a_leap_is_marked_and_never_called_an_m_step(app, side):
    app.go("em").use(as_table(groups(0, 400, 2, apart=0.6)))
    app.type("Components", "4")
    app.choose("Side view", side)
    app.press("End")
    run, transport = app.result.run, app.tab.transport
    assert transport.slider.leaps == tuple(2 * i for i in run.leapt) != ()
    leap = run.leapt[1]
    transport.slider.setValue(2 * leap - 1)
    app.settle()
    app.push("Leap →")
    working = app.result.working
    assert "M step" not in f"{transport.caption.text()} {working.title} {working.text}"
    assert words.number(np.diff(run.log_likelihoods)[leap - 1]) in working.text
    assert np.any(pixels(app.page.score_plot) & 0xFFFFFF == int(LEAP[1:], 16))

    transport.slider.setValue(2 * run.leapt[0] - 1)
    app.settle()
    promised = app.result.timeline.forward
    app.press("Right")
    assert app.result.working.title == promised
