"""Regenerates the manual's pictures: make pictures"""

from pathlib import Path

from PIL import Image

from bayesgui import catalogue
from tests.benchmarks.harness import window
from tests.exercises.kinds import all_kinds

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
STEPS = {"em": 9, "version-space": 3}
ANIMATED = (*range(8), *range(8, 40, 3))  # EM's steps, which then skip ahead


def grabbed(widget):
    image = widget.grab().toImage()
    size = image.width(), image.height()
    return Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "BGRX")


def save(widget, name):
    grabbed(widget).quantize(dither=Image.Dither.NONE).save(FOLDER / f"{name}.png", optimize=True)


def animate(app):
    """The frames share a palette, so that each holds only what has changed."""
    frames = []
    for step in range(ANIMATED[-1] + 1):
        frames += [grabbed(app.window)] if step in ANIMATED else []
        app.press("Right")
    palette = frames[len(frames) // 2].quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *others = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    times = [1200, *[800] * 7, *[350] * (len(frames) - 9), 2500]
    first.save(FOLDER / "em.gif", save_all=True, append_images=others, duration=times, loop=0)
    app.press("Home")


def practise(app):
    app.go("bayes").do("practise")
    practice = app.window.practice
    practice.resize(1140, 500)
    practice.ask(all_kinds()["one-test"], "3")
    app.settle()
    app.type(practice.attempt.problem.parts[1].name, "90%", practice)
    for _ in range(2):
        app.push("Hint", practice)
    save(practice, "practice")
    practice.hide()


def main():
    FOLDER.mkdir(exist_ok=True)
    with window("em") as app:
        app.window.invitation.hide()
        animate(app)
        for topic in catalogue.TITLES:
            app.go(topic).press("Right", STEPS.get(topic, 0))
            save(app.window, topic)
        practise(app)


if __name__ == "__main__":
    main()
