"""The `wordlab` command."""

import gc
import sys
from importlib import import_module

from wordlab import set_thread_defaults


def main() -> None:
    set_thread_defaults()
    # numba makes a million objects as it loads. Searching them for garbage, then and at exit, costs half a second.
    gc.set_threshold(200_000)
    status = import_module("wordlab.engine.cli").main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
