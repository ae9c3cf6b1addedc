"""From documents to numbered tokens."""

import hashlib
import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import regex

from ..arrays import Array, runs_of
from ..phrases import phrase, with_commas
from ..reading.reading import Reading
from ..reading.spelling import normalise
from .chunks import number_chunks

# Letters and digits, and what Unicode's rules for words (UAX 29) allow between them. We depart from those rules where
# people leave out a space: a colon ends a word, and so does a full stop that is not in an abbreviation ("war.The").
_WORD = regex.compile(
    r"""[\p{L}\p{N}][\p{L}\p{M}\p{N}]*
    (?:
        (?: '(?=\p{L})                                                # don't
          | _(?=[\p{L}\p{N}])                                         # new_york
          | (?<=\d)[\p{WB=MidNum}.'](?=\d)                            # 1,000 and 3.5
          | (?<=\p{WB=ALetter})·(?=\p{WB=ALetter})|(?<=\p{L})״(?=\p{L})  # in Catalan and Hebrew words
          | (?<=(?<![\p{L}\p{N}'])\p{Cased}{1,2})\.(?=\p{Cased}(?![\p{Cased}\p{N}']))  # u.s and ph.d
        )
        [\p{L}\p{M}\p{N}]+
    )*""",
    regex.VERBOSE,
)
_CHARACTER = regex.compile(r"[\p{L}\p{N}]\p{M}*")


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """A whole text. Words are numbered from the most frequent, so any vocabulary is a prefix of `words`."""

    words: list[str]
    ids: Array  # (tokens,) int32
    starts: Array  # (documents + 1,) int64: where each document begins in ids
    readings: tuple[Reading, ...] = ()

    def __repr__(self) -> str:
        return f"<Tokens: {len(self.ids):,} of {len(self.words):,} distinct words>"

    @property
    def is_case_folded(self) -> bool:
        """Whether the words are spelled as `spelling.case_folded` gives them."""
        return any(each.is_case_folded for each in self.readings)

    def without(self, stop_words: frozenset[str]) -> "Tokens":
        """The text less these words, with a note of what went."""
        is_kept = np.array([word not in stop_words for word in self.words])
        words = [word for word in self.words if word not in stop_words]
        keep = is_kept[self.ids]
        starts = np.unique(np.concatenate([[0], np.cumsum(keep)])[self.starts])
        readings = deepcopy(self.readings[:1]) + self.readings[1:]
        for first in readings[:1]:
            if gone := [word for word in self.words if word in stop_words]:
                first.remarks.insert(
                    0,
                    phrase(
                        "Stop words removed: {removed:,} of {tokens:,} tokens ({distinct:,} distinct). The commonest: "
                        "{words}.",
                        removed=(~keep).sum(),
                        tokens=len(keep),
                        distinct=len(gone),
                        words=with_commas(gone[:8]),
                    ),
                )
        return Tokens(words, (np.cumsum(is_kept) - 1).astype(np.int32)[self.ids[keep]], starts, readings)

    @cached_property
    def frequency(self) -> Array:
        return np.bincount(self.ids, minlength=len(self.words))

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256("\n".join(self.words).encode())
        digest.update(self.ids.data)
        digest.update(self.starts.data)
        return digest.hexdigest()

    def pack(self) -> dict[str, Array]:
        texts = {"words": "\n".join(self.words), "readings": json.dumps([each.saved() for each in self.readings])}
        packed = {name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()}
        return {**packed, "ids": self.ids, "starts": self.starts}

    @classmethod
    def unpack(cls, arrays: dict[str, Array]) -> "Tokens":
        """Raises ValueError on arrays that would send a kernel out of bounds."""
        words = arrays["words"].tobytes().decode().split("\n")
        ids = arrays["ids"]
        starts = arrays["starts"]
        sound = ids.dtype == np.int32 and starts.dtype == np.int64 and ids.ndim == starts.ndim == 1 and len(starts) > 1
        if not (sound and starts[0] == 0 and starts[-1] == len(ids) and (np.diff(starts) > 0).all()):
            raise ValueError("the documents' starts do not fit the tokens")
        if ids.min() < 0 or ids.max() >= len(words):
            raise ValueError("the tokens do not fit the list of words")
        try:
            readings = tuple(map(Reading.from_saved, json.loads(arrays["readings"].tobytes())))
        except (TypeError, OverflowError) as error:
            raise ValueError(error) from None
        return cls(words, ids, starts, readings)


_SPLITTERS: dict[str, Callable[[str], list[str]]] = {
    "auto": _WORD.findall,  # for these two, the reader has put spaces between Chinese words
    "chinese": _WORD.findall,
    "words": _WORD.findall,
    "whitespace": str.split,
    "characters": _CHARACTER.findall,
}


def tokenise(documents: Iterable[str], tokenizer: str) -> Tokens:
    """Cuts at white space first, so that the slow Unicode rules run once for each distinct chunk."""
    chunks, chunk_ids, starts = number_chunks(documents)
    split = _SPLITTERS[tokenizer]
    plain = tokenizer != "characters"
    numbers: dict[str, int] = defaultdict(count().__next__)
    parts = array("i")
    sizes = array("i")
    for chunk in chunks:
        words = (
            [chunk.lower()]
            if plain and chunk.isascii() and chunk.isalnum()
            else [word for piece in chunk.split() for word in split(normalise(piece))]
        )
        parts.extend(map(numbers.__getitem__, words))
        sizes.append(len(words))

    size = np.asarray(sizes, np.int32)
    if (size != 1).any():
        lengths = size[chunk_ids]
        starts = np.concatenate([[0], np.cumsum(lengths)])[starts]
        chunk_ids = runs_of((np.cumsum(size) - size)[chunk_ids], lengths)
    return _by_frequency(list(numbers), np.asarray(parts, np.int32)[chunk_ids], np.unique(starts))


def _by_frequency(words: list[str], ids: Array, starts: Array) -> Tokens:
    alphabetical = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
    order = alphabetical[np.argsort(-np.bincount(ids, minlength=len(words))[alphabetical], kind="stable")]
    return Tokens([words[old] for old in order.tolist()], np.argsort(order).astype(np.int32)[ids], starts)
