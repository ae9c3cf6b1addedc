"""One spelling for all the ways in which a word can be saved."""

import unicodedata

import regex

_SAME = str.maketrans("’‘ʼ´＇", "'''''")
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}]")
_HAN = regex.compile(r"\p{Han}+")
_SPACE_IN_CHINESE = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")


def normalise(text: str) -> str:
    """Lower case, with one form of each accent, ligature and apostrophe. The word stays the same word: maße is not
    masse, and Greek keeps its final ς."""
    lower = _composed(text).replace("İ", "i").lower()  # Python would leave Turkish İ's dot behind as a mark
    return unicodedata.normalize("NFKC", lower).replace("\u0e4d\u0e32", "\u0e33")  # NFKC splits this Thai vowel


def loosely(phrase: str) -> str:
    """One spelling for New York, new york and New_York, as test sets and imported vectors variously have it."""
    return "_".join(phrase.lower().split() if phrase.isascii() else map(normalise, phrase.split()))


def split_words(typed: str) -> list[str]:
    """The words of a typed list, between spaces, commas or Chinese marks. The comma in 1,000 is part of its word."""
    return list(regex.findall(r"(?:[^\s,，、：；]|(?<=\d),(?=\d{3}\b))+", typed))


def is_han(word: str) -> bool:
    """Whether it is all in Chinese characters."""
    return _HAN.fullmatch(word) is not None


def as_written(tokens: str) -> str:
    """Tokens with spaces between them, as people write them: Chinese has no spaces."""
    return str(_SPACE_IN_CHINESE.sub("", tokens))


def case_folded(text: str) -> str:
    """The spelling in runs that were saved with full case folding: masse for maße, and σ for ς."""
    return unicodedata.normalize("NFKC", _composed(text).casefold())


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text.translate(_SAME)))
