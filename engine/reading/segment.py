"""Scripts that are written without spaces between words."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, chain, islice, pairwise
from typing import Any

import regex

from ..phrases import phrase
from .reading import Reading
from .spelling import normalise

_HAN = regex.compile(r"\p{Han}+")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_CJK_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+")
_CJK_GAP = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー][ \u3000\u00a0]+(?=[^\x00-\x7f])")
_OTHERS = {
    script: regex.compile(rf"\p{{{script}}}+")
    for script in (phrase("Thai"), phrase("Lao"), phrase("Khmer"), phrase("Myanmar"))
}
# Quicker than the Unicode properties, and a little wider.
_ANY = re.compile(
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_SAMPLE = 500  # documents, from the first that has such a script
# The mean length of a run of letters, in text that has been split into words, is at most:
_CJK_WORD = 4
_OTHER_WORD = 8


def segmented(documents: Iterable[str], tokenizer: str, reading: Reading) -> Iterator[str]:
    """Puts spaces between Chinese words, unless the file has them already. Warns of what it cannot segment."""
    documents = iter(documents)
    for document in documents:
        if not document.isascii() and _ANY.search(document):
            first = [document, *islice(documents, _SAMPLE)]
            rest = chain(first, documents)
            must_cut = _must_cut("\n".join(each[:2000] for each in first), tokenizer, reading)
            yield from map(_cut, rest) if must_cut else rest
        else:
            yield document


def _must_cut(sample: str, tokenizer: str, reading: Reading) -> bool:
    unsplit = [script for script, letters in _OTHERS.items() if _is_unsplit(letters.findall(sample), sample)]
    runs = _CJK_RUN.findall(sample)
    size = sum(map(len, runs))
    is_split = 0 < size <= _CJK_WORD * len(runs) and len(_CJK_GAP.findall(sample)) >= 0.3 * len(runs)
    if not is_split and len(_KANA.findall(sample)) > max(size / 5, len(sample) / 20):
        unsplit.append(phrase("Japanese"))
    reading.warnings += [
        phrase(
            "This {script} text is not segmented, and Wordlab cannot find its words, so the tokens are not "
            "words. Put spaces between the words with a segmenter first, or set Tokenizer to characters.",
            script=script,
        )
        for script in unsplit
    ]
    if is_split and tokenizer == "auto":
        reading.remarks.append(
            phrase(
                "Chinese or Japanese that has spaces between its words was not cut again. If it should be, set "
                "Tokenizer "
                "to chinese."
            )
        )
    return tokenizer == "chinese" or (tokenizer == "auto" and not is_split)


def _is_unsplit(runs: list[str], sample: str) -> bool:
    return sum(map(len, runs)) > max(_OTHER_WORD * len(runs), len(sample) / 10)


def _cut(document: str) -> str:
    if document.isascii() or not _ANY.search(document):
        return document
    plain = " ".join(map(normalise, document.split()))
    return str(_HAN.sub(lambda run: f" {' '.join(_words(run[0]))} ", plain))


def _words(run: str) -> list[str]:
    """jieba's dictionary is of simplified characters. So the run is cut where its simplified form would be."""
    import rjieba  # loads a dictionary, so only when Chinese is met

    simple = converter("t2s").convert(run)
    if simple == run or len(simple) != len(run):
        return list(rjieba.cut(run))
    ends = accumulate(map(len, rjieba.cut(simple)), initial=0)
    return [run[start:end] for start, end in pairwise(ends)]


@cache
def converter(direction: str) -> Any:
    """Between traditional and simplified characters: t2s, s2t, or s2tw for Taiwan's."""
    import opencc

    return opencc.OpenCC(direction)
