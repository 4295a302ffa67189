"""Follows the tutorial in the real window, and finds what it shows in the page's words."""

from pathlib import Path

from PySide6.QtCore import Qt

from bayesgui.data.samples import sample_table

PAGE = " ".join((Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8").split())


def told(app, *names):
    """Return the tab's answers of these names that the page does not quote."""
    texts = (app.result.report[name].text for name in names)
    return [text for text in texts if text not in PAGE]


def test_the_tutorial_shows_what_it_says(app, tmp_path):
    app.go("em").model.choose_table("sample:penguins")
    assert sample_table("sample:penguins").name in PAGE
    app.dialogs.path = tmp_path / "penguins.csv"
    app.do("save_table")
    app.do("new")
    app.dialogs.operate = lambda dialog: app.push("Find groups\nEM mixture", dialog) or True
    app.open(tmp_path / "penguins.csv")

    app.push("Columns")
    inputs = app.find("Columns to use")
    for name in ("bill depth (mm)", "body mass (g)", "year"):
        inputs.findItems(name, Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Unchecked)
        app.settle()
    assert app.result.dataset.keys == ("bill length (mm)", "flipper length (mm)")
    app.push("E step →")
    app.push("M step →")
    app.push("To end")
    assert not told(app, "BIC")
    app.push("Find the groups")
    assert app.model.spec.k == 3 and not told(app, "BIC", "Class sizes", "Adjusted Rand index")

    app.dialogs.operate = lambda dialog: True
    app.dialogs.path = tmp_path / "groups.pdf"
    app.do("figure")
    app.dialogs.path = tmp_path / "groups.csv"
    app.window.exports.save_results("memberships")
    app.settle()
    assert (tmp_path / "groups.pdf").exists()
    assert len((tmp_path / "groups.csv").read_text("utf-8").splitlines()) == 1 + 344

    app.go("naive-bayes").choose("Table", "penguins")
    app.choose("Mode", "Is it any good?")
    assert not told(app, "Held-out rows right")
