"""The `wordlab` command."""

import gc
import os
import sys

from . import ROOT


def main() -> None:
    # We spread work over our own threads. BLAS's would spin between calls, on the cores that training needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The app knows the engine as `engine`. Using the same name here lets both share one set of compiled kernels.
    sys.path.insert(0, str(ROOT))
    # numba makes a million objects as it loads. Searching them for garbage, then and at exit, costs half a second.
    gc.set_threshold(200_000)
    from engine.cli import main as run

    status = run()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
