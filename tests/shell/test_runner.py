import threading
import time

import pytest

from bayesgui import progress
from bayesgui.errors import InputError
from bayesgui.models.runner import STOPPED, Runner


@pytest.fixture
def runner(qapp):
    made = Runner()
    yield made
    made.close()


def endless():
    while True:
        progress.report("Waiting", 0.5)
        time.sleep(0.001)


def test_quick_work_lands_at_once_and_off_the_gui_thread(runner, monkeypatch):
    monkeypatch.setattr("bayesgui.models.runner._PATIENCE", 10)
    landed = []
    runner.submit("lane", "", threading.current_thread, landed.append, landed.append)
    assert landed[0].name.startswith("bayesgui-runner")


def test_the_newest_request_wins(runner, qtbot):
    landed, gate = [], threading.Event()
    runner.submit("lane", "", lambda: gate.wait(10) and endless(), landed.append, landed.append)
    for number in range(5):
        runner.submit("lane", "", lambda number=number: number, landed.append, landed.append)
    gate.set()
    qtbot.waitUntil(lambda: not runner.busy())
    assert landed == [4]


def test_progress_and_cancel(runner, qtbot):
    landed = []
    runner.submit("lane", "", endless, landed.append, landed.append)
    qtbot.waitUntil(lambda: runner.status() == ("Waiting", 0.5))
    runner.cancel()
    qtbot.waitUntil(lambda: landed == [STOPPED])


def test_only_our_own_faults_count_as_crashes(runner, qtbot):
    def refuse():
        raise InputError("No.")

    failed, crashed = [], []
    runner.crashed.connect(crashed.append)
    runner.submit("one", "", refuse, None, failed.append)
    runner.submit("two", "", lambda: 1 / 0, None, failed.append)
    qtbot.waitUntil(lambda: len(failed) == 2)
    assert "No." in failed
    assert [type(error) for error in crashed] == [ZeroDivisionError]


def test_work_can_have_the_gui_thread_paint(runner, qtbot):
    landed = []
    runner.submit("lane", "", lambda: runner.on_gui(threading.current_thread), landed.append, None)
    qtbot.waitUntil(lambda: landed == [threading.main_thread()])


def test_quick_work_wakes_no_waiter_in_the_middle_of_its_submission(qtbot):
    runner, order = Runner(), []

    def landed(_):
        runner.after(("view",), lambda: order.append("woken"))

    runner.submit("lane", "Quick", lambda: None, landed, order.append)
    order.append("submitted")
    qtbot.waitUntil(lambda: len(order) == 2)
    runner.close()
    assert order == ["submitted", "woken"]
