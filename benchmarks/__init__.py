"""Benchmarks. Each module runs with `python -m` and exits with status 1 if it misses a target."""
