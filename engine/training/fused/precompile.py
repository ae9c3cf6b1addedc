"""Compiles the fused step into the cache. numba compiles one thing at a time in a process, so on a first start the app
runs this beside itself, while it compiles what reads and counts the text."""

import numpy as np

from .slopes import glove_slopes
from .step import compiled_steps
from .wordrank_slopes import hinge_slopes

if __name__ == "__main__":
    compiled_steps()
    row, table = np.zeros(16, np.float32), np.zeros((2, 16), np.float32)
    for slopes in (glove_slopes, hinge_slopes):
        slopes(row, row, row, 0, 0, row, row, table)
