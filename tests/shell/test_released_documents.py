"""A document of each released format version must always open, whole."""

import json

import pytest

from bayesgui import catalogue
from bayesgui.documents import storage
from tests.documents.make import FOLDER, schema


def test_the_format_has_not_changed_without_a_new_version():
    """If this fails, raise VERSION, add a migration, and run python -m tests.documents.make."""
    assert (FOLDER / f"version-{storage.VERSION}.bayes").exists()
    assert schema() == json.loads((FOLDER / "schema.json").read_text("utf-8"))


@pytest.mark.parametrize("path", sorted(FOLDER.glob("version-*.bayes")), ids=lambda path: path.stem)
def test_it_opens_with_every_tab_and_scene_as_saved(app, path):
    """shown.json holds the formula, with its numbers, that each tab and each scene showed."""
    expected = json.loads((FOLDER / "shown.json").read_text("utf-8"))
    app.open(path)
    assert len(app.window.lesson.scenes) == len(expected["scenes"]) == 27
    for topic, formula in expected["tabs"].items():
        assert list(app.go(topic).result.working.formula) == formula
    for place, formula in enumerate(expected["scenes"]):
        app.window.lesson.go_to(place, ask=False)
        assert list(app.result.working.formula) == formula


def test_version_1_keeps_the_choices_whose_defaults_have_changed():
    """Its scenes left every column to the defaults; the JSON holds what that release showed."""
    scenes = storage.load(FOLDER / "defaults-1.bayes").document.scenes
    expected = json.loads((FOLDER / "defaults-1.json").read_text("utf-8"))
    for scene, formula in zip(scenes, expected, strict=True):
        result = catalogue.topic(scene.topic).solve(scene.spec, scene.table)
        assert list(result.working.formula) == formula, scene.title


def test_a_regression_of_version_4_still_leaves_out_the_label_of_classes():
    document = storage.load(FOLDER / "version-4.bayes").document
    scenes = [scene.spec for scene in document.scenes if scene.topic == "least-squares"]
    assert not any(spec.groups for spec in [document.specs["least-squares"], *scenes])
