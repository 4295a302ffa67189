"""A document of each released format version must always open, whole."""

import json
import zipfile
from pathlib import Path

import msgspec
import pytest

from bayesgui.documents import storage

FOLDER = Path(__file__).parent.parent / "documents"


def test_the_current_version_has_its_document():
    assert (FOLDER / f"version-{storage.VERSION}.bayes").exists()


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.bayes")), ids=lambda path: path.stem)
def test_it_opens_with_every_tab_and_scene_as_saved(app, path):
    """The JSON beside it holds the formula that each tab, then each scene, showed."""
    expected = json.loads(path.with_suffix(".json").read_text("utf-8"))
    app.open(path)
    document = app.window.document.state
    with zipfile.ZipFile(path) as archive:
        stored = json.loads(archive.read("document.json"))
    assert len(stored["specs"]) == 8 and len(document.scenes) == len(stored["scenes"]) > 0
    for topic, fields in stored["specs"].items():
        opened = json.loads(msgspec.json.encode(document.spec(topic)))
        assert {name: opened[name] for name in fields} == fields
        assert list(app.go(topic).result.working.formula) == expected["tabs"][topic]
    for place, formula in enumerate(expected["scenes"]):
        app.window.lesson.go_to(place, ask=False)
        assert list(app.result.working.formula) == formula
