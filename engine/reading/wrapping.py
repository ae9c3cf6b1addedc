"""Hard-wrapped text: telling it from one document a line, and putting its paragraphs together again."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice, pairwise

import regex

from ..phrases import phrase
from .lines import lines_of

_CJK = r"[\u2e80-\ud7af\uf900-\ufaff\uff01-\uff60]"
_UNSPACED = r"[\u2e80-\u9fff\uf900-\ufaff\uff01-\uff60]"  # not Korean, which is wrapped at its spaces
_WIDE, _SPACED, _BREAK = map(re.compile, (_CJK, f"{_CJK} {_CJK}", f"(?<={_UNSPACED})\n(?={_UNSPACED})"))
SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)]*$")
_HYPHEN_AT_END = regex.compile(r"[-\u2010\u00ad](?<=(\p{L}[\p{L}\p{M}]{0,40}).)\n(?=(\p{L}[\p{L}\p{M}]{0,40}))")
_COMPOUND = regex.compile(r"[-\u2010](?<=(\p{L}[\p{L}\p{M}]{0,40}).)(?=(\p{L}[\p{L}\p{M}]{0,40}))")


def is_hard_wrapped(text: str) -> bool:
    """Whether lines end because the next word would not fit, and not because the writer was done."""
    sample = "\n".join(line.strip()[:200] for line in islice(lines_of(text), 5000)).strip().split("\n")
    breaks = [(line, following) for line, following in pairwise(sample) if line and following]
    if not breaks:
        return False
    width = sorted(_columns(line) for line, _ in breaks)[int(0.95 * len(breaks))]
    firsts = [2 if _WIDE.match(following) else len(following.split()[0]) for _, following in breaks]
    full = sum(_columns(line) + 1 + first > 0.9 * width for (line, _), first in zip(breaks, firsts, strict=True))
    ended = sum(bool(SENTENCE_END.search(line)) for line, _ in breaks)
    # Records of equal length are "full" too, so ask for a sign of prose: paragraphs, or sentences ending mid-line.
    prose = "" in sample or sum(". " in line or "。" in line[:-1] for line in sample) > len(sample) / 10
    return 30 <= width <= 132 and prose and full >= 0.8 * len(breaks) and ended < len(breaks) / 2


def paragraphs(text: str, rejoin: bool, remarks: list[str]) -> Iterator[str]:
    """The runs of lines between blank ones. With `rejoin`, a word that was hyphenated at a line's end is made whole,
    unless the text also has it with a hyphen in mid-line, as it may have well-known."""
    compounds: set[tuple[str, str]] | None = None
    rejoined = 0

    def mend(hyphen: regex.Match[str]) -> str:
        nonlocal compounds, rejoined
        before, after = hyphen.groups()
        if compounds is None:
            compounds = {(each[1].lower(), each[2].lower()) for each in _COMPOUND.finditer(text)}
        is_name = after[0].isupper() and not before.isupper()  # Anglo-Saxon
        if hyphen[0][0] != "\u00ad" and (is_name or (before.lower(), after.lower()) in compounds):
            return "-"
        rejoined += 1
        return ""

    for filled, lines in groupby(map(str.strip, lines_of(text)), bool):
        if filled:
            yield _unwrapped(lines, mend if rejoin else None)
    if rejoined:
        remarks.append(phrase("Words that were hyphenated at the end of a line were rejoined."))


def _unwrapped(lines: Iterable[str], mend: Callable[[regex.Match[str]], str] | None) -> str:
    """Chinese without spaces is wrapped in the middle of words, so its lines join with nothing between."""
    text = "\n".join(lines)
    if mend and ("-\n" in text or not text.isascii()):
        text = _HYPHEN_AT_END.sub(mend, text)
    return (text if text.isascii() or _SPACED.search(text) else _BREAK.sub("", text)).replace("\n", " ")


def _columns(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
