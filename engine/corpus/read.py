"""From bytes to documents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..errors import WordlabError
from .options import CorpusOptions
from .source import Source
from .tables import is_table, table_documents

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "big5", "cp932"]
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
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
            "If its words look wrong, set the encoding (--encoding)."
        )


def read_documents(source: Source, options: CorpusOptions, readings: list[Reading]) -> Iterator[str]:
    """Adds a Reading to `readings` for each file."""
    for name, data in source.unpacked():
        text, encoding, *others = decode(name, data, options.encoding)
        if is_table(name) or (options.column and not name.lower().endswith(".md")):
            readings.append(Reading(name, encoding, tuple(others), "rows"))
            yield from table_documents(name, text, options.column)
            continue
        if name.lower().endswith((".md", ".markdown")):
            text = _LINK_TARGET.sub(" ", text)
        lines = [line.strip() for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")]
        del text, data
        wrapped = options.documents == "paragraphs" or (options.documents == "auto" and is_hard_wrapped(lines))
        readings.append(Reading(name, encoding, tuple(others), "paragraphs" if wrapped else "lines"))
        if wrapped:
            yield from (" ".join(block) for filled, block in groupby(lines, bool) if filled)
        else:
            yield from filter(None, lines)


def decode(name: str, data: bytes, encoding: str | None) -> tuple[str, ...]:
    """The text, then its encoding, then any other encodings that fit."""
    if data.startswith(b"%PDF-"):
        raise WordlabError(f"{name} is a PDF, not text. Export or copy its text into a .txt file.")
    found = [encoding or "utf-8"]
    try:
        text = data.decode(found[0])
    except LookupError:
        raise WordlabError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or gb18030.") from None
    except ValueError:
        if encoding:
            raise WordlabError(f"{name} is not {encoding} text. Name another encoding, or leave it on auto.") from None
        text = "\0"
    if not encoding and "\0" in text[:4096]:  # not UTF-8; UTF-16 without a BOM looks like UTF-8 with NULs
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=ENCODINGS)
        text, found = str(matches.best() or "\0"), [match.encoding.replace("_", "-") for match in matches]
    head = text[:4096]
    if len(_CONTROLS.findall(head)) > len(head) / 100:
        raise WordlabError(f"{name} does not look like text. Save it as UTF-8 plain text, or name its encoding.")
    return text.removeprefix("\ufeff"), *found


def is_hard_wrapped(lines: list[str]) -> bool:
    """Whether lines end because the next word would not fit, and not because the writer was done."""
    sample = "\n".join(line[:200] for line in lines[:5000]).strip().split("\n")
    breaks = [(line, following) for line, following in pairwise(sample) if line and following]
    if not breaks:
        return False
    width = sorted(len(line) for line, _ in breaks)[int(0.95 * len(breaks))]
    full = sum(len(line) + 1 + len(following.split()[0]) > 0.9 * width for line, following in breaks)
    ended = sum(bool(_SENTENCE_END.search(line)) for line, _ in breaks)
    # Records of equal length are "full" too, so ask for a sign of prose: paragraphs, or sentences ending mid-line.
    prose = "" in sample or sum(". " in line for line in sample) > len(sample) / 10
    return 30 <= width <= 132 and prose and full >= 0.8 * len(breaks) and ended < len(breaks) / 2
