import subprocess
import sys

import pytest

from tests.stress.walk import Walk


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk_breaks_nothing_and_undoes_to_the_start(app, tmp_path, seed):
    walk = Walk(app, tmp_path, seed)
    for _ in range(200):
        walk.step()
    assert len(app.window.document.history) or walk.path.exists()
    walk.undo_everything()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_damaged_files_give_a_result_or_a_sentence():
    done = subprocess.run(
        [sys.executable, "-m", "tests.stress.fuzz", "600"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
