"""Work the bundle in a root with no Python, and compare its answers with the checkout's.

`prove` runs this as root, with a display and a table of mounts of its own.
"""

import bz2
import gzip
import lzma
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
from arro3.core import Array, Table
from arro3.io import write_parquet
from PIL import Image

from bayesgui import catalogue
from bayesgui.documents import storage
from bayesgui.documents.document import Document

ROOT, BUNDLE = (Path(name).resolve() for name in sys.argv[1:])
HOME, TESTS = ROOT / "home/student", Path(__file__).resolve().parents[2] / "tests"
NOBODY = 65534
INSIDE = [
    *("chroot", f"--userspec={NOBODY}:{NOBODY}", ROOT, "env", "-i", "-C", "/home/student"),
    *("HOME=/home/student", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "XAUTHORITY=.Xauthority"),
]
PROGRAM = "/opt/bayesgui/bayesgui"


def furnish():
    assert not [*ROOT.glob("usr/**/bin/python*"), *ROOT.glob("usr/lib/**/libpython*")]
    for source, name in ((BUNDLE, "opt/bayesgui"), ("/tmp/.X11-unix", "tmp/.X11-unix")):
        (ROOT / name).mkdir(parents=True, exist_ok=True)
        subprocess.run(["mount", "--bind", "-o", "ro", source, ROOT / name], check=True)
    subprocess.run(["mount", "-t", "proc", "proc", ROOT / "proc"], check=True)
    shutil.rmtree(HOME, ignore_errors=True)
    HOME.mkdir()
    os.chown(HOME, NOBODY, NOBODY)
    shutil.copyfile(os.environ["XAUTHORITY"], HOME / ".Xauthority")
    os.chdir(HOME)


def run(line):
    done = subprocess.run([*INSIDE, PROGRAM, *line.split()], capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, (line, done.stderr)
    return done.stdout


def compare(line):
    bare = {"LANG": "C.UTF-8", "PYTHONPATH": str(TESTS.parent)}  # no setting that tunes BLAS
    command = [sys.executable, "-B", "-m", "bayesgui", *line.split()]
    ours = subprocess.run(command, env=bare, capture_output=True)
    assert run(line) == ours.stdout.decode() != "", line
    print("The same answer:", line)


def write_tables():
    """Write a table in each format, and return their names."""
    rng, side = np.random.default_rng(0), np.arange(80) % 2
    x, y = (rng.normal(size=(2, 80)) + 9 * side).round(3)
    frame = pd.DataFrame({"x": x, "y": y, "side": np.array(["près", "éloigné"])[side]})
    frame.to_csv("t.csv", index=False)
    frame.to_csv("t-cp1252.csv", index=False, encoding="cp1252")
    frame.to_csv("t-utf16.csv", index=False, encoding="utf-16")
    frame.assign(day=pd.date_range("2024-01-01", periods=80)).to_excel("t.xlsx", index=False)
    frame.to_json("t.json", orient="records")
    frame.to_json("t.jsonl", orient="records", lines=True)
    pyreadstat.write_sav(frame, "t.sav")
    pyreadstat.write_sav(frame, "t.zsav", compress=True)
    pyreadstat.write_dta(frame, "t.dta")
    write_parquet(Table.from_pydict({"x": Array(x), "y": Array(y)}), "t.parquet")
    np.save("t.npy", np.column_stack([x, y]))
    for ending, packer in (("gz", gzip), ("bz2", bz2), ("xz", lzma)):
        Path(f"t.{ending}").write_bytes(packer.compress(Path("t.csv").read_bytes()))
    with zipfile.ZipFile("t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("t.csv")
    shutil.copyfile(TESTS / "data/faults/escapes.arff", "t.arff")
    shutil.copyfile(TESTS / "data/faults/orange-flags.tab", "t.tab")
    return sorted(path.name for path in Path().glob("t[.-]*"))


def try_commands():
    for name in write_tables():
        compare(f"inspect {name} --json")
    words = np.random.default_rng(0).choice([f"word{n}" for n in range(900)], (300, 9))
    Path("text.csv").write_text("message\n" + "\n".join(map(" ".join, words)))
    for line in (
        "em t.csv -k auto",
        "em text.csv -k 2",
        "naive-bayes t.csv --label side --folds 4",
        "version-space t.csv --label side --derive band=bins(x,2) --columns band",
        "least-squares t.csv --y y --x x",
        "cross-entropy t.csv --label side",
        "mdl t.csv --label side",
        "exercises --list",
    ):
        compare(line)
    for path in TESTS.glob("documents/version-*.bayes"):
        shutil.copyfile(path, path.name)
        run(f"export {path.name} --topic em -o {path.stem}.csv")
    for line in (
        *(f"export --topic {topic} -o {topic}.png" for topic in catalogue.TITLES),
        *(f"export --topic em -o em.{end}" for end in ("pdf", "svg", "md", "tex", "csv")),
        "export --topic em --size 640x360 -o em.gif",
        "export --lesson handout -o handout.pdf",
        "exercises --topic all --key key.pdf -o homework.pdf",
    ):
        run(line)
        assert Path(line.split()[-1]).stat().st_size > 100
        print("Written:", line)
    run("desktop add")
    assert f"Exec={PROGRAM} %f" in Path(".local/share/applications/bayesgui.desktop").read_text()
    assert "*.bayes" in Path(".local/share/mime/globs2").read_text()
    run("desktop remove")


def xdotool(*words):
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.split()


def wait(condition, what):
    for _ in range(300):
        if found := condition():
            return found
        time.sleep(0.2)
    raise SystemExit(f"Waited in vain for {what}.")


def press(title, *keys, typing=""):
    """Press keys in the window whose title matches, once there is one."""
    window = wait(lambda: xdotool("search", "--onlyvisible", "--name", title), title)[0]
    xdotool("windowfocus", "--sync", window, "sleep", "2")
    if typing:
        xdotool("key", "ctrl+a", "type", typing)
    xdotool("key", "--delay", "600", *keys)


def try_window():
    storage.save(Document(), "em", Path("lesson.bayes"))
    os.chown("lesson.bayes", NOBODY, NOBODY)
    main, display = r"^lesson\.bayes", f"DISPLAY={os.environ['DISPLAY']}"
    window = subprocess.Popen([*INSIDE, display, PROGRAM, "lesson.bayes"], stderr=subprocess.PIPE)

    def saved():
        return storage.load(Path("lesson.bayes")).document

    try:
        press(main, "Right", "Right", "Right", "Right", "ctrl+s")
        wait(lambda: saved().spec("em").step == 4, "four steps of EM")
        press(main, "ctrl+e")
        press("^Export a figure", "Return")
        press("^Export a figure", "Return", typing="figure.png")
        wait(Path("figure.png").exists, "the figure")
        assert len(Image.open("figure.png").getcolors(1 << 24)) > 100
        press(main, "ctrl+o")
        press("^Open", "Return", typing="t.xlsx")
        press(r"t\.xlsx", "Return")
        press(main, "ctrl+s")
        wait(lambda: saved().tables, "the workbook's table")
        press(main, "alt+h", "a")
        press("^About bayesgui", "Escape")
        press(main, "ctrl+q")
        assert window.wait(60) == 0
    finally:
        window.kill()
        said = window.communicate()[1].decode()
        print(said, end="")
    assert "Traceback" not in said
    print("The window opened a document, stepped EM, exported a figure and read a workbook.")


furnish()
try_commands()
try_window()
