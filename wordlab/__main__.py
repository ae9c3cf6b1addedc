"""The `wordlab` command."""

import gc
import os
import sys
from importlib import import_module


def main() -> None:
    # We spread work over our own threads. BLAS's would spin between calls, on the cores that training needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # numba makes a million objects as it loads. Searching them for garbage, then and at exit, costs half a second.
    gc.set_threshold(200_000)
    status = import_module("wordlab.engine.cli").main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
