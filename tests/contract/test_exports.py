"""Every topic exports in every format, and other programs agree on what the files show."""

import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import minimum_filter

from bayesgui import catalogue
from bayesgui.documents.document import Document
from bayesgui.protocol.report import Fact
from bayesgui.protocol.steps import Steps
from bayesgui.writers import blocks
from bayesgui.writers.latex import as_latex
from bayesgui.writers.markdown import as_markdown
from tests.contract.cases import each_topic
from tests.contract.tables import AWKWARD, HOSTILE

pytestmark = pytest.mark.usefixtures("qapp")


def tool(name, *arguments, cwd=None):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    done = subprocess.run(
        [name, *arguments], cwd=cwd, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr
    return done.stdout


def compiled(path):
    tool(
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        path.name,
        cwd=path.parent,
    )
    return tool("pdftotext", path.with_suffix(".pdf"), "-")


def assert_alike(one, other, reach):
    """Wherever one picture has ink, the other has some within `reach` pixels."""
    pictures = [np.asarray(Image.open(path).convert("L")) for path in (one, other)]
    for dark, light in (pictures, pictures[::-1]):
        ink = dark < 150
        assert np.count_nonzero(ink) > 500
        assert np.count_nonzero(
            ink & (minimum_filter(light, reach) > 235)
        ) < 0.004 * np.count_nonzero(ink)


def steps_of(topic):
    found = catalogue.topic(topic)
    return Steps(found, found.opening, Document().table(found.opening.table), 300)


@each_topic
@pytest.mark.parametrize("subject", [["--plot", 1], []], ids=["plot", "tab"])
def test_figures_look_the_same_in_every_format(command, topic, subject, tmp_path):
    for ending in ("png", "pdf", "svg"):
        output = tmp_path / f"a.{ending}"
        assert (
            command("export", "--topic", topic, "-o", output, "--size", "1280x720", *subject)[0]
            == 0
        )
    assert Image.open(tmp_path / "a.png").size == (1280, 720)
    size = ["-scale-to-x", "1280", "-scale-to-y", "720"]
    tool("pdftoppm", "-png", "-singlefile", *size, "a.pdf", "pdf", cwd=tmp_path)
    assert_alike(tmp_path / "a.png", tmp_path / "pdf.png", 9)
    tool(
        "rsvg-convert",
        "-w",
        "1280",
        "-h",
        "720",
        "-b",
        "white",
        "-o",
        "svg.png",
        "a.svg",
        cwd=tmp_path,
    )
    assert_alike(tmp_path / "a.png", tmp_path / "svg.png", 15)

    texts = [text.text for text in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    longest = max(" ".join(texts).split(), key=len)
    assert len(texts) > 1 and longest in tool("pdftotext", tmp_path / "a.pdf", "-")


@each_topic
def test_a_run_exports_as_a_gif_and_as_pages(command, topic, tmp_path, monkeypatch):
    monkeypatch.setattr("bayesgui.shell.export.jobs._MOST_FRAMES", 4)
    steps = min(len(steps_of(topic)), 4)
    status, _, errors = command(
        "export", "--topic", topic, "-o", tmp_path / "a.gif", "--size", "640x360"
    )
    if steps == 1:
        assert (status, errors) == (2, "This view has no steps to animate.\n")
        return
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((640, 360), steps)
    assert command("export", "--topic", topic, "-o", tmp_path / "a.pdf", "--steps")[0] == 0
    assert tool("pdftotext", tmp_path / "a.pdf", "-").count("\f") == steps


@each_topic
def test_the_worked_solution_has_every_step(command, topic, tmp_path):
    assert command("export", "--topic", topic, "-o", tmp_path / "a.md")[0] == 0
    text = (tmp_path / "a.md").read_text("utf-8")
    for result in steps_of(topic).results(""):
        assert " ".join(result.working.formula) in text


@each_topic
def test_the_latex_of_every_example_compiles(app, topic, tmp_path, monkeypatch):
    monkeypatch.setattr("bayesgui.writers.solution.MOST_STEPS", 6)
    app.dialogs.path, bodies = tmp_path / "a.tex", []
    for preset in (None, *(each.title for each in catalogue.topic(topic).presets), "hostile"):
        app.go(topic, None if preset == "hostile" else preset)
        if preset == "hostile":
            app.do("new")
            app.use(AWKWARD["hostile names"])
        if app.result:
            app.do("solution")
            preamble, _, body = app.dialogs.path.read_text("ascii").partition("\\begin{document}")
            bodies.append(body.replace("\\end{document}", ""))
    app.dialogs.path.write_text(f"{preamble}\\begin{{document}}{''.join(bodies)}\\end{{document}}")
    text = compiled(app.dialogs.path)
    assert "The working" in text
    assert "[U+" not in text


def test_any_text_stays_text_in_a_solution(tmp_path):
    said = " ".join([*HOSTILE[:3], "[x] {y} ^^5c café σ² ≥ 漢 \\input{/etc/hostname}"])
    rows = blocks.Rows(said, [[said, "x"], *[[said, "1"]] * 80], [False, True])
    found = [
        blocks.Heading(said, 1),
        blocks.Facts([Fact(said, said)]),
        blocks.Paragraph(said),
        rows,
    ]
    (tmp_path / "a.tex").write_text(as_latex(found), "utf-8")
    text = compiled(tmp_path / "a.tex")
    assert all(part in text for part in ("R&D", "100%", "[U+6F22]", "input{/etc/hostname}"))
    assert "age\\<30 \\<b\\> R\\&D \\$" in as_markdown(found)
