"""Ratios to peers, measured side by side. Each `bench_*.py` has a `run()` that yields `Row`s."""
