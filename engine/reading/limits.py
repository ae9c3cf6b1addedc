"""Refusing a text that cannot fit in memory, while it is still being read."""

from dataclasses import dataclass, field

import numpy as np

from ..errors import WordlabError
from ..memory import memory_left

BYTES_A_TOKEN = 20
BYTES_A_DOCUMENT = 80  # its start, and the arrays that assign it to a share
BYTES_A_NODE = 400  # a parser's record of one JSON object, or one line of a test set


@dataclass
class TextMeter:
    """Adds up what a text will need as its bytes go by, and refuses it as soon as that is too much."""

    name: str
    needed: int = 0
    allowed: int = field(default_factory=memory_left)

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
                "{name} has too many words and lines for the {allowed:,.2f} GB of memory here. Use a part of it.",
                name=self.name,
                allowed=self.allowed / 1000000000.0,
            )
