"""How the time to count grows with the vocabulary, when every word occurs five times in random order.

python -m benchmarks.vocabulary
"""

import time

import numpy as np

from wordlab.engine.corpus.counts import count, window_weights
from wordlab.engine.corpus.split import Stretches

from .measure import print_table

SIZES = (250_000, 500_000, 1_000_000)


def cpu_seconds(words: int) -> float:
    ids = np.random.default_rng(0).permutation(np.arange(5 * words, dtype=np.int32) % words)
    began = time.process_time()
    count(Stretches(ids, np.array([0, len(ids)])), words, window_weights(10, "harmonic"))
    return time.process_time() - began


def main() -> None:
    cpu_seconds(100)  # compiles the kernels
    times = [cpu_seconds(size) for size in SIZES]
    rows = [
        [f"{size:,}", f"{took:.1f}", f"{took / size / (times[0] / SIZES[0]):.2f}×"]
        for size, took in zip(SIZES, times, strict=True)
    ]
    print_table(["Words", "CPU seconds", "Time a word, against the first"], rows)


if __name__ == "__main__":
    main()
