"""Compiles the fused step into the cache. numba compiles one thing at a time in a process, so on a first start the app
runs this beside itself, while it compiles what reads and counts the text."""

from .slopes import glove_slopes
from .step import SLOPES, compiled_steps
from .wordrank_slopes import hinge_slopes

if __name__ == "__main__":
    compiled_steps()
    for slopes in (glove_slopes, hinge_slopes):
        slopes.compile(SLOPES)
