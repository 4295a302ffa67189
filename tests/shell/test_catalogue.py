"""Topics are imported when first needed, by the window and by its workers."""

import subprocess
import sys

# The worker is held inside the topic's package while the other thread enters by a module of it.
RACE = """
import sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from bayesgui import catalogue

inside = threading.Event()

def hold(event, arguments):
    if event == "import" and arguments[0] == "bayesgui.topics.least_squares.spec":
        inside.set()
        time.sleep(0.5)

sys.addaudithook(hold)
with ThreadPoolExecutor() as pool:
    topic = pool.submit(catalogue.topic, "least-squares")
    assert inside.wait(60)
    curve = catalogue.module("topics", "least-squares.curve")
    assert curve.CURVE in topic.result().modes
"""


def test_two_threads_can_enter_a_topic_by_different_modules():
    done = subprocess.run([sys.executable, "-c", RACE], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
