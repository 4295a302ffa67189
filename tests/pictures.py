"""Regenerates the manual's pictures: make pictures"""

from pathlib import Path

from PIL import Image

from bayesgui import catalogue
from tests.benchmarks.harness import window

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
STEPS = {"em": 9, "version-space": 3}


def main():
    FOLDER.mkdir(exist_ok=True)
    with window("em") as app:
        app.window.invitation.hide()
        for topic in catalogue.TITLES:
            app.go(topic).press("Right", STEPS.get(topic, 0))
            path = FOLDER / f"{topic}.png"
            app.window.grab().save(str(path))
            Image.open(path).convert("RGB").quantize(dither=Image.Dither.NONE).save(
                path, optimize=True
            )


if __name__ == "__main__":
    main()
