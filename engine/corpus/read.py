"""From bytes to documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from .decode import decode
from .limits import TextMeter
from .lines import lines_of
from .options import CorpusOptions
from .source import Source
from .tables import is_plainly_table, is_table, table_documents

_CJK = r"[\u2e80-\ud7af\uf900-\ufaff\uff01-\uff60]"
_WIDE, _SPACED, _BREAK = map(re.compile, (_CJK, f"{_CJK} {_CJK}", f"(?<={_CJK})\n(?={_CJK})"))
_NEVER_A_TABLE = re.compile(r"\.md$|(^|/)(readme|licen[cs]e)[^/]*$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)]*$")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?(?: \"[^\"\n]*\")?\)")


@dataclass(frozen=True)
class Reading:
    """What the reader chose for one file."""

    file: str
    encoding: str
    others: tuple[str, ...]  # encodings that fit the bytes too, and would give another text
    documents: str  # lines, paragraphs or rows

    @property
    def doubt(self) -> str:
        if not self.others:
            return ""
        return (
            f"{self.file} was read as {self.encoding}, but it could also be {' or '.join(self.others)}. "
            "If its words look wrong, set Encoding."
        )


def read_documents(source: Source, options: CorpusOptions, readings: list[Reading]) -> Iterator[str]:
    """Adds a Reading to `readings` for each file."""
    is_alone = len(source.names()) == 1
    for name, data in source.unpacked(TextMeter(source.name).add):
        text, encoding, *others = decode(name, data, options.encoding)
        del data
        by_rows = is_table(name)
        if options.column and not by_rows and may_be_table(name):
            by_rows = is_alone or is_plainly_table(text, options.column)  # plain text may lie beside tables
        if by_rows:
            readings.append(Reading(name, encoding, tuple(others), "rows"))
            yield from table_documents(name, text, options.column)
            continue
        if name.lower().endswith((".md", ".markdown")):
            text = _LINK_TARGET.sub(" ", text)
        wrapped = options.documents == "paragraphs"
        if options.documents == "auto":
            wrapped = is_hard_wrapped(map(str.strip, lines_of(text)))
        readings.append(Reading(name, encoding, tuple(others), "paragraphs" if wrapped else "lines"))
        lines = map(str.strip, lines_of(text))
        if wrapped:
            yield from (_unwrapped(block) for filled, block in groupby(lines, bool) if filled)
        else:
            yield from filter(None, lines)


def may_be_table(name: str) -> bool:
    """Whether naming a column makes this file a table, as it must for standard input or a spreadsheet's .txt."""
    return not _NEVER_A_TABLE.search(name)


def _columns(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))


def _unwrapped(lines: Iterable[str]) -> str:
    """Chinese without spaces is wrapped in the middle of words, so its lines join with nothing between."""
    text = "\n".join(lines)
    return (text if text.isascii() or _SPACED.search(text) else _BREAK.sub("", text)).replace("\n", " ")


def is_hard_wrapped(lines: Iterable[str]) -> bool:
    """Whether lines end because the next word would not fit, and not because the writer was done."""
    sample = "\n".join(line[:200] for line in islice(lines, 5000)).strip().split("\n")
    breaks = [(line, following) for line, following in pairwise(sample) if line and following]
    if not breaks:
        return False
    width = sorted(_columns(line) for line, _ in breaks)[int(0.95 * len(breaks))]
    firsts = [2 if _WIDE.match(following) else len(following.split()[0]) for _, following in breaks]
    full = sum(_columns(line) + 1 + first > 0.9 * width for (line, _), first in zip(breaks, firsts, strict=True))
    ended = sum(bool(_SENTENCE_END.search(line)) for line, _ in breaks)
    # Records of equal length are "full" too, so ask for a sign of prose: paragraphs, or sentences ending mid-line.
    prose = "" in sample or sum(". " in line or "。" in line[:-1] for line in sample) > len(sample) / 10
    return 30 <= width <= 132 and prose and full >= 0.8 * len(breaks) and ended < len(breaks) / 2
