"""Benchmarks: `python tasks.py bench` prints the tables of docs/speed.md."""

import os

# One thread for everyone, set before NumPy loads.
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
