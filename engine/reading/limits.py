"""Refusing work that cannot fit, before any of it is allocated."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from ..arrays import Array
from ..errors import WordlabError

LONGEST_WORD = 1000  # characters
BYTES_A_PAIR = 24  # a context, a count and a weight, and a second copy of each while they are being made
BYTES_A_TOKEN = 20
BYTES_A_DOCUMENT = 80  # its start, and the arrays that assign it to a share
BYTES_A_NODE = 400  # a parser's record of one tag, one subtitle line or one JSON object


def machine_memory() -> int:
    total = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):  # a container may be allowed less than the machine has
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def memory_left() -> int:
    """The machine's memory, or what is left of a limit on this process, such as `ulimit -v` sets."""
    if not hasattr(psutil, "RLIMIT_AS"):  # only Linux and FreeBSD enforce one
        return machine_memory()
    process = psutil.Process()
    limit = process.rlimit(psutil.RLIMIT_AS)[0]
    return machine_memory() if limit < 0 else min(machine_memory(), limit - int(process.memory_info().vms))


def expected_pairs(frequency: Array, window: int) -> int:
    """How many non-zero counts the same words would give in random order. Real text gives somewhat fewer."""
    levels, words = np.unique(frequency, return_counts=True)
    draws = np.geomspace(1, 2 * window * levels[-1] + 1, 64)
    distinct = -np.expm1(-np.outer(draws, levels / frequency.sum())) @ words
    return round(np.exp(np.interp(np.log(2 * window * levels), np.log(draws), np.log(distinct))) @ words)


def check_memory(needed: float, what: str, allowed: float | None = None) -> None:
    allowed = allowed or machine_memory()
    if needed > allowed:
        raise WordlabError(
            f"{what} would need about {needed / 1e9:,.2f} GB of memory, and the limit here is {allowed / 1e9:,.2f} GB. "
            "Raise the minimum count, or lower the vocabulary cap, the window or the dimensions."
        )


@dataclass
class TextMeter:
    """Adds up what a text will need as its bytes go by, and refuses it as soon as that is too much."""

    name: str
    needed: int = 0
    allowed: int = field(default_factory=lambda: memory_left())

    def add(self, block: bytes | memoryview) -> None:
        data = np.frombuffer(block, np.uint8)
        is_line_end = (data == ord("\n")) | (data == ord("\r"))
        is_space = is_line_end | (data == ord(" ")) | (data == ord("\t"))
        tokens = np.count_nonzero(is_space[1:] & ~is_space[:-1])
        lines = np.count_nonzero(is_line_end[1:] & ~is_line_end[:-1])
        self.needed += int(2 * len(data) + BYTES_A_TOKEN * tokens + BYTES_A_DOCUMENT * lines)
        self.check()

    def check(self, briefly: int = 0) -> None:
        """`briefly` is what a parser will hold for one file, and then let go."""
        if self.needed + briefly > self.allowed:
            raise WordlabError(
                f"{self.name} has too many words and lines for the {self.allowed / 1e9:,.2f} GB of memory here. "
                "Use a part of it."
            )
