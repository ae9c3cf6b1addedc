"""Wordlab. The Python API is `from wordlab import engine`."""

import os
from pathlib import Path

# A wheel holds app.py, engine and the rest inside this package. A checkout holds them beside it.
_HERE = Path(__file__).resolve().parent
ROOT = _HERE if (_HERE / "engine").is_dir() else _HERE.parent
if ROOT != _HERE:
    __path__.append(str(ROOT))


def set_thread_defaults() -> None:
    """For Wordlab's own processes, before NumPy and torch load. We spread work over our own threads. BLAS's and
    OpenMP's would spin between calls, on the cores that training needs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
