"""bayesgui as an application of each system: its entry, its files, its streams and its licences."""

import errno
import io
import os
import plistlib
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from PySide6.QtWidgets import QMenu

from bayesgui.cli import main, outputs
from bayesgui.documents import storage
from bayesgui.documents.document import Document
from bayesgui.errors import InputError
from bayesgui.shell import licences
from bayesgui.shell.desktop import launcher, macos

linux = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("update-mime-database"),
    reason="needs shared-mime-info",
)
windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(folder))
    return folder


def python(script, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, timeout=90
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


@linux
@pytest.mark.skipif(
    not all(map(shutil.which, ("gio", "desktop-file-validate"))), reason="needs the desktop's tools"
)
@pytest.mark.parametrize("folder", ["plain", "my 100% \"own\" $HOME `x` \\ 'é'"])
def test_a_double_click_starts_this_copy_wherever_it_is(command, home, monkeypatch, folder):
    program, document, heard = home / folder / "python", home / "a b.bayes", home / "heard"
    program.parent.mkdir(parents=True)
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >~/draft && mv ~/draft ~/heard\n')
    program.chmod(0o755)
    storage.save(Document(), "em", document)
    monkeypatch.setattr(sys, "executable", str(program))
    assert command("desktop", "add")[0] == 0
    entry = home / "applications/bayesgui.desktop"
    assert subprocess.check_output(["desktop-file-validate", entry]) == b""
    subprocess.run(["gio", "open", document], check=True)
    for _ in range(600):
        if heard.exists():
            break
        time.sleep(0.05)
    assert heard.read_text().splitlines() == ["-P", "-m", "bayesgui", str(document)]


@linux
def test_the_menu_adds_the_entry_and_removes_every_trace(app, command, home):
    menu = next(m for m in app.window.findChildren(QMenu) if m.title() == "On this &computer")

    def traces():
        files = (path for path in home.rglob("*") if path.is_file())
        return [path for path in files if b"bayes" in path.name.encode() + path.read_bytes()]

    menu.aboutToShow.emit()
    assert not menu.actions()[1].isEnabled() and not home.exists()
    menu.actions()[0].trigger()
    assert home / "icons/hicolor/scalable/apps/bayesgui.svg" in traces()
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    assert "is no longer in" in app.dialogs.told[-1]
    assert traces() == []
    assert command("desktop", "remove")[:2] == (
        0,
        "bayesgui was not in the menu of applications.\n",
    )


@linux
def test_a_folder_that_cannot_be_written_gets_a_sentence(command, home):
    home.write_text("")
    status, _, said = command("desktop", "add")
    assert status == 2 and said.startswith("bayesgui could not be added to the menu")


@windows
def test_windows_gains_a_shortcut_and_a_type_and_keeps_another_programs_claim(
    command, home, monkeypatch, request
):
    import ctypes
    import winreg

    from PySide6.QtCore import QFileInfo

    from bayesgui.shell.desktop import windows as system

    user, root = winreg.HKEY_CURRENT_USER, rf"Software\bayesgui-test-{os.getpid()}"
    request.addfinalizer(lambda: ctypes.windll.shlwapi.SHDeleteKeyW(ctypes.c_void_p(user), root))
    for name in ("_TYPE_KEY", "_SUFFIX_KEY", "_CHOICES_KEY"):
        monkeypatch.setattr(system, name, rf"{root}\{getattr(system, name)}")
    assert command("desktop", "add")[0] == 0
    (shortcut,) = home.rglob("*.lnk")
    program = Path(sys.executable).with_stem("pythonw")
    assert Path(QFileInfo(str(shortcut)).symLinkTarget()) == program
    assert "-P -m bayesgui".encode("utf-16-le") in shortcut.read_bytes()
    opening = winreg.QueryValue(user, rf"{system._TYPE_KEY}\shell\open\command")
    assert opening == f'"{program}" -P -m bayesgui "%1"'
    assert winreg.QueryValue(user, system._SUFFIX_KEY) == "bayesgui.document"
    command("desktop", "remove")
    assert not [path for path in home.rglob("*") if path.is_file()]
    assert winreg.QueryInfoKey(winreg.OpenKey(user, rf"{root}\Software\Classes"))[0] == 0

    winreg.SetValue(user, system._SUFFIX_KEY, winreg.REG_SZ, "another.document")
    for action in ("add", "remove"):
        command("desktop", action)
        assert winreg.QueryValue(user, system._SUFFIX_KEY) == "another.document"


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_the_application_for_macos_owns_our_files_and_spares_a_whole_bundle(home, monkeypatch):
    monkeypatch.setattr(launcher, "command", lambda: ["echo", "it's  here"])
    macos.add()
    contents = home / "Applications/bayesgui.app/Contents"
    listed = plistlib.loads((contents / "Info.plist").read_bytes())
    (opened,), (declared,) = listed["CFBundleDocumentTypes"], listed["UTExportedTypeDeclarations"]
    assert opened["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == ["bayes"]
    script = contents / "MacOS" / listed["CFBundleExecutable"]
    assert subprocess.check_output([script, "a"]) == b"it's  here a\n"
    with Image.open(contents / "Resources" / listed["CFBundleIconFile"]) as icon:
        assert icon.getpixel((512, 100)) == (0x24, 0x57, 0xC5, 255)
    macos.remove()
    assert not contents.parent.exists()

    contents.mkdir(parents=True)
    with pytest.raises(InputError, match="another copy"):
        macos.add()
    macos.remove()
    assert contents.exists()


def test_macos_opens_a_file_by_an_event_and_changes_tabs_with_the_control_key(home, tmp_path):
    script = """
import sys
from PySide6.QtCore import QSettings, QStandardPaths, QTimer, QUrl
from PySide6.QtGui import QFileOpenEvent
from bayesgui.shell.application import Application, run_window
from bayesgui.shell.platform import start_qt
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
QStandardPaths.writableLocation = lambda _: sys.argv[2]
start_qt()
import importlib, bayesgui.shell.window
system, sys.platform = sys.platform, "darwin"
importlib.reload(bayesgui.shell.actions)
sys.platform = system
def look():
    window = next(w for w in Application.topLevelWidgets() if hasattr(w, "tabs"))
    if window.document.path:
        keys = window.commands["next_tab"].shortcut().toString()
        print(window.files.name, window.tabs.name, keys)
        timer.stop()
        window.close()
timer = QTimer(interval=20, timeout=look)
timer.start()
Application.postEvent(Application.instance(), QFileOpenEvent(QUrl.fromLocalFile(sys.argv[1])))
run_window(None)
"""
    storage.save(Document(), "mdl", tmp_path / "a.bayes")
    assert python(script, tmp_path / "a.bayes", home) == "a.bayes mdl Meta+Tab"


@pytest.fixture
def on_windows(monkeypatch, tmp_path):
    """Runs a command as on Windows, with this as its standard output."""
    (tmp_path / "t.csv").write_text("身高,الوزن\n1,2\n3,5\n", encoding="utf-8")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)

    def run(stdout):
        system = SimpleNamespace(platform="win32", stdout=stdout, stderr=None)
        monkeypatch.setattr(outputs, "sys", system)
        return main(["inspect", str(tmp_path / "t.csv")])

    return run


def test_a_pipe_on_windows_takes_any_script(on_windows):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    assert on_windows(pipe) == 0
    assert all(name.encode() in pipe.buffer.getvalue() for name in ("身高", "الوزن"))


def test_on_windows_neither_a_reader_that_has_gone_nor_no_console_is_an_error(on_windows, tmp_path):
    class Gone(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    with io.TextIOWrapper(Gone(tmp_path / "pipe", "w")) as pipe:
        assert on_windows(pipe) == on_windows(None) == 0


@windows
def test_a_command_on_windows_paints_with_the_systems_fonts():
    script = """
from PySide6.QtGui import QFontDatabase
from bayesgui.cli.painting import painter
painter()
print(bool(QFontDatabase.families(QFontDatabase.WritingSystem.Arabic)))
"""
    assert python(script) == "True"


def test_every_library_font_and_sample_has_its_notice():
    texts = licences.texts()
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = " ".join(texts).lower().replace("_", "-")
    for line in (*project["dependencies"], "narwhals", "ziafont", "python 3"):
        assert line.partition(">")[0].lower().removesuffix("-essentials") in listed
    assert "pytest" not in listed and min(map(len, texts.values())) > 500
    assert all(name in texts["Fonts"] for name in ("Inter", "STIX", "Bitstream", "OPEN FONT"))
    assert "Palmer Station" in texts["Data"]


def test_about_shows_the_licence_that_is_chosen(app):
    shown = []

    def operate(about):
        for row in range(about.parts.count()):
            about.parts.setCurrentRow(row)
            if about.parts.currentItem().text().startswith("Qt"):
                shown.append(about.text.toPlainText())

    app.dialogs.operate = operate
    app.do("about")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in shown[0]
