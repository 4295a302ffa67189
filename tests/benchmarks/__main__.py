"""python -m tests.benchmarks [NAME...]"""

import gc
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

# A forced BLAS kernel would slow us and the peers unequally.
for forced in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(forced, None)

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
gc.disable()  # as in the application
names = [path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*"))]
for name in sys.argv[1:] or names:
    print(f"\n{name}")
    for row in import_module(f"tests.benchmarks.bench_{name}").run():
        print(f"  {row}", flush=True)
        gc.collect()
