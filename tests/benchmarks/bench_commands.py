"""Each command as a whole process: its time and peak memory, and how they grow with the rows."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bayesgui.data.writing import write_csv
from tests.benchmarks.bench_window import table_of
from tests.benchmarks.harness import Row

COMMANDS = (
    "inspect",
    "em -k 3",
    "naive-bayes --label label --folds 10",
    "version-space --label label --positive yes",
    "least-squares --x m0 --y m1 --degree 5",
    "cross-entropy --label label --positive yes",
    "mdl --x m0 --y m1",
    "mdl --label label",
)
# The child reports its own peak, since a forked one would inherit ours.
_RUN = """
import re, sys
from bayesgui.cli import main
status = main(sys.argv[2:])
open(sys.argv[1], "w").write(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
sys.exit(status)
"""


def process(folder, *arguments):
    """Seconds and megabytes."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    start, peak = time.perf_counter(), Path(folder, "peak")
    command = [sys.executable, "-c", _RUN, peak, *arguments]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start, int(peak.read_text()) / 1000


def run():
    with tempfile.TemporaryDirectory() as folder:
        for numeric in (2, 20):
            paths = [Path(folder, f"{rows}.csv") for rows in (100_000, 1_000_000)]
            for path in paths:
                write_csv(table_of(int(path.stem), numeric), path)
            for command in COMMANDS:
                name, *flags = command.split()
                small, large = (process(folder, name, path, *flags) for path in paths)
                growth = (
                    f"{large[0] / small[0]:.1f}x the time and {large[1] / small[1]:.1f}x the memory"
                )
                yield Row(
                    f"1M x {numeric + 2}: {command}",
                    large[0],
                    note=f"{large[1]:.0f} MB; {growth} of 100k rows",
                )
        for ending in ("png", "pdf", "svg", "gif", "md", "tex", "csv"):
            seconds, megabytes = process(
                folder, "export", "--topic", "em", "-o", Path(folder, f"a.{ending}")
            )
            yield Row(
                f"export EM's opening example as {ending}", seconds, note=f"{megabytes:.0f} MB"
            )
