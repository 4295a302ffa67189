"""Saving, opening and closing lose nothing."""

import errno
import json
import os
import subprocess
import sys
import threading
import zipfile

import numpy as np
import pytest

from bayesgui.data import edits
from bayesgui.data.cells import Cells
from bayesgui.data.table import Table, categories, numbers
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.documents.migrations import VERSION
from bayesgui.errors import InputError
from tests.data.cells import cells
from tests.driver import Driver

TABLE = Table(
    "mine",
    (
        numbers("x", [0.1, np.nan, 1e-300, 4, 5]),
        numbers("y", [1, 2, 3, 5, 8]),
        categories("c", ["a", None, "é\n", "a", "a"], "label", levels=["unused"]),
    ),
    switches=Cells(np.array([False, False, False, True, False])),
)


@pytest.fixture
def saved(tmp_path):
    document, key = Document().with_table(edits.renamed(TABLE, "x", "size"))
    storage.save(document.showing("em", key), "em", tmp_path / "a.bayes")
    return tmp_path / "a.bayes"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["document.json"])
    change(manifest, members)
    members["document.json"] = json.dumps(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def test_tables_come_back_exactly(saved):
    table = storage.load(saved).document.table("table:1")
    assert list(cells(table).values()) == list(cells(TABLE).values())
    assert (table.column("x").name, table.label.levels) == ("size", ("unused", "a", "é\n"))
    assert table.disabled.tolist() == TABLE.disabled.tolist()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda m, _: m.update(version=VERSION + 1), "newer"),
        (lambda m, _: m["specs"]["em"].update(novelty=1), "damaged.*novelty"),
        (lambda m, _: m["specs"].update(astrology={}), "damaged.*astrology"),
        (lambda m, _: m["specs"]["em"].update(k=0), r"damaged.*\$.k"),
        (lambda m, _: m["specs"]["em"].update(table="table:9"), "not there"),
        (lambda m, _: m["tables"]["table:1"].update(rows=4), "wrong length"),
        (lambda m, _: m["tables"]["table:1"].update(rows=10**8), "limit"),
        (lambda m, _: m["columns"][2].update(levels=[]), "impossible"),
        (lambda _, members: members.pop("values/1"), "damaged"),
    ],
)
def test_an_edited_document_is_refused_in_a_sentence(saved, change, words):
    rewrite(saved, change)
    with pytest.raises(InputError, match=words):
        storage.load(saved)


def test_a_bad_file_leaves_the_open_work_alone(app, saved):
    app.use(TABLE)
    state = app.window.document.state
    saved.write_bytes(saved.read_bytes()[:-40])
    app.open(saved)
    assert "damaged" in app.dialogs.told[0]
    assert app.window.document.state is state and not app.dialogs.asked


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_keeps_the_old_file_and_the_window(app, saved, monkeypatch, code):
    before = saved.read_bytes()
    app.open(saved)
    app.use(TABLE)

    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    app.dialogs.unsaved = "save"
    app.do("quit")
    assert os.strerror(code).lower() in app.dialogs.told[0]
    assert app.window.isVisible() and app.window.document.modified
    assert saved.read_bytes() == before
    assert not list(saved.parent.glob("*.part"))


def test_a_folder_that_cannot_be_written_to_gets_a_sentence(saved):
    with pytest.raises(InputError, match="could not be written"):
        storage.save(Document(), "em", saved / "inside a file.bayes")


def test_a_kill_in_mid_save_keeps_the_old_file(saved):
    before = saved.read_bytes()
    script = """
import os, sys, pathlib
from bayesgui import progress
from bayesgui.documents import storage
progress.report = lambda text, fraction: fraction >= 0.5 and os._exit(9)
path = pathlib.Path(sys.argv[1])
storage.save(storage.Document(), "em", path)
"""
    assert subprocess.run([sys.executable, "-c", script, saved]).returncode == 9
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("answer", "closes", "saves"),
    [("cancel", False, False), ("discard", True, False), ("save", True, True)],
)
def test_closing_with_unsaved_work_asks_first(app, tmp_path, answer, closes, saves):
    app.use(TABLE)
    app.dialogs.unsaved, app.dialogs.path = answer, tmp_path / "b.bayes"
    app.window.close()
    app.settle()
    assert app.dialogs.asked == ["Untitled"]
    assert (app.window.isVisible(), app.dialogs.path.exists()) == (not closes, saves)


def test_undoing_back_to_what_was_saved_is_unmodified(app, saved):
    app.open(saved)
    app.use(TABLE)
    assert app.window.isWindowModified()
    app.press("Ctrl+Z")
    assert not app.window.isWindowModified()
    assert app.window.preferences.recent() == [saved]


def test_an_edit_during_a_save_is_still_unsaved(app, tmp_path, monkeypatch):
    gate, save = threading.Event(), storage.save
    monkeypatch.setattr(storage, "save", lambda *given: gate.wait(10) and save(*given))
    app.window.runner.synchronous, app.dialogs.path = False, tmp_path / "b.bayes"
    app.window.commands["save"].trigger()
    app.window.importing.add_table(TABLE)
    gate.set()
    app.settle()
    assert app.window.document.modified and app.window.document.path == app.dialogs.path


def crash(driver):
    """Leave the copy as a killed process would: there, and not locked."""
    driver.window.recovery.keep()
    driver.window.recovery._lock.unlock()
    driver.close()


def test_work_is_offered_after_a_crash_but_not_while_its_window_lives(app):
    living, dying = Driver(), Driver()
    living.use(edits.renamed(TABLE, "x", "living"))
    living.window.recovery.keep()
    dying.use(TABLE)
    crash(dying)
    app.window.recovery.offer()
    assert app.dialogs.asked == ["recovery"]
    assert cells(app.model.table) == cells(TABLE)
    assert app.window.document.modified and app.window.recovery.path.exists()
    living.close()
    assert not living.window.recovery.path.exists()


@pytest.mark.parametrize(("answer", "kept"), [("later", True), ("discard", False)])
def test_a_copy_goes_only_when_it_is_discarded(app, answer, kept):
    dying = Driver()
    dying.use(TABLE)
    crash(dying)
    app.dialogs.recovery = answer
    app.window.recovery.offer()
    assert dying.window.recovery.path.exists() == kept


def test_the_copy_is_kept_unasked_and_goes_on_saving(app, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("bayesgui.shell.recovery._DELAY_MS", 1)
    app.use(TABLE)
    qtbot.waitUntil(app.window.recovery.path.exists)
    app.dialogs.path = tmp_path / "b.bayes"
    app.do("save")
    assert not app.window.recovery.path.exists()
