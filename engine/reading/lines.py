"""A long text's lines, a block at a time: a list of them all can take thirty times the text's own memory."""

import re
from collections.abc import Iterator
from itertools import chain

_BLOCK = 1 << 16  # characters, and then the rest of that line
_LINE_END = re.compile(r"\r\n?|\n")


def lines_of(text: str) -> Iterator[str]:
    """Each line, without its end: LF, CRLF or CR. `splitlines` would also cut at form feeds and the like."""
    return chain.from_iterable(block.replace("\r\n", "\n").replace("\r", "\n").split("\n") for block in _blocks(text))


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while end := _LINE_END.search(text, start + _BLOCK):
        is_inside_crlf = end.group() == "\n" and text[end.start() - 1] == "\r"
        yield text[start : end.start() - 1 if is_inside_crlf else end.start()]
        start = end.end()
    yield text[start:]
