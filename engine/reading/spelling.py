"""One spelling for all the ways in which a word can be saved."""

import unicodedata

import regex

_SAME = str.maketrans("’‘ʼ´＇", "'''''")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}]")


def normalise(text: str) -> str:
    """Lower case, with one form of each accent, ligature and apostrophe. The word stays the same word: maße is not
    masse, and Greek keeps its final ς."""
    lower = _composed(text).replace("İ", "i").lower()  # Python would leave Turkish İ's dot behind as a mark
    return unicodedata.normalize("NFKC", lower).replace("\u0e4d\u0e32", "\u0e33")  # NFKC splits this Thai vowel


def loosely(phrase: str) -> str:
    """One spelling for New York, new york and New_York, as test sets and imported vectors variously have it."""
    return "_".join(phrase.lower().split() if phrase.isascii() else map(normalise, phrase.split()))


def split_words(typed: str) -> list[str]:
    """The words of a typed list, between spaces or commas. The comma in 1,000 is part of its word."""
    return list(regex.findall(r"(?:[^\s,，、]|(?<=\d),(?=\d{3}\b))+", typed))


def case_folded(text: str) -> str:
    """The spelling in runs that were saved with full case folding: masse for maße, and σ for ς."""
    return unicodedata.normalize("NFKC", _composed(text).casefold())


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text.translate(_SAME)))
