"""Reading a file of vectors as far as is wanted, and saying what was odd in it."""

import io
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import IO

import numpy as np

from ..arrays import Array
from ..errors import OptionError, WordlabError
from ..memory import memory_left
from ..models.vectors import READABLE
from ..phrases import phrase, sentences
from ..reading.archives import CutOff
from ..reading.decode import detect
from ..reading.source import MAX_BYTES
from .vector_rows import FORM, Rows, is_number, vector_rows

USUAL_WORDS = 50_000  # the most frequent words of a published file: enough for the test sets, and quick to show
_ALL_SHOWN = 1000  # words; in a whole file of no more, their order matters little
# Of memory, with the copies that are made on the way to a saved run.
_BYTES_A_NUMBER = 16
_BYTES_A_WORD = 400


@dataclass(frozen=True, eq=False)
class VectorFile:
    words: list[str]
    matrix: Array
    notes: list[str]


@dataclass
class _Taken:
    words: dict[bytes, None] = field(default_factory=dict)
    numbers: bytearray = field(default_factory=bytearray)
    rows: int = 0  # all that were read, whether kept or not
    repeated: int = 0
    first_repeated: bytes = b""
    blank: int = 0
    bad_lines: list[int] = field(default_factory=list)
    long_lines: list[int] = field(default_factory=list)  # their words end in a number, which may be one too many
    is_cut_off: bool = False
    has_more: bool = False


def read_vectors(
    name: str, data: bytes | IO[bytes], keep_partial: bool = False, max_vocab: int = 0, most_bytes: int = MAX_BYTES
) -> VectorFile:
    """The first `max_vocab` words, or all if that is 0. The rest of the file is never read."""
    file = vector_rows(name, io.BytesIO(data) if isinstance(data, bytes) else data)
    room = min(most_bytes // max(file.dim, 1), memory_left() // (_BYTES_A_NUMBER * file.dim + _BYTES_A_WORD))
    taken = _take(name, file, max_vocab, room)
    if not taken.words:
        raise WordlabError("There are no whole vectors in {name}. {form}", name=name, form=FORM)
    notes = _on_extent(name, file, taken, keep_partial) + _on_odd_lines(taken)
    words = _decoded(name, list(taken.words), notes)
    if all(re.fullmatch(r"-?\d*\.\d+(e[+-]?\d+)?|-?\d", word) for word in words) and any("." in word for word in words):
        raise WordlabError("{name} has numbers but no words. {form}", name=name, form=FORM)
    matrix = np.frombuffer(taken.numbers, "<f4").reshape(len(words), file.dim)
    with np.errstate(invalid="ignore"):
        is_sound = (matrix.max(1) < READABLE) & (matrix.min(1) > -READABLE)
    if unsound := int((~is_sound).sum()):
        example = words[is_sound.argmin()]
        if _is_too_many(unsound, len(words)):
            raise WordlabError(
                "The vector of “{example}” in {name} is not finite. Mend or remove it.", example=example, name=name
            )
        notes.append(
            phrase(
                "Left out, as their vectors are not finite: {unsound:,}, such as “{example}”.",
                unsound=unsound,
                example=example,
            )
        )
        words = [word for word, keep in zip(words, is_sound, strict=True) if keep]
        matrix = matrix[is_sound]
    is_zero = ~matrix.any(1)  # such a vector has no direction, so its word is in effect unknown
    if is_zero.all():
        raise WordlabError("Every vector in {name} is all zeros. Get it again, or export it again.", name=name)
    if is_zero.any():
        example = words[is_zero.argmax()]
        notes.append(
            phrase(
                "Left out, as their vectors are all zeros: {count:,}, such as “{example}”.",
                count=is_zero.sum(),
                example=example,
            )
        )
        words = [words[at] for at in np.flatnonzero(~is_zero)]
        matrix = matrix[~is_zero]
    if (taken.has_more or len(words) > _ALL_SHOWN) and _is_alphabetical(words):
        notes.insert(0, _on_order(name, words, taken.has_more))
    return VectorFile(words, matrix, notes)


def _is_alphabetical(words: list[str]) -> bool:
    """Nearly, since programs differ on where capitals and accents go. In order of frequency, about half would be."""
    in_order = sum(a <= b or a.lower() <= b.lower() for a, b in pairwise(words))
    return len(words) >= 8 and in_order >= 0.97 * (len(words) - 1)


def _on_order(name: str, words: list[str], has_more: bool) -> str:
    told = phrase("{name} is in alphabetical order, so its first words are not the most frequent.", name=name)
    effect = phrase("Maps and analogies use only the first words of a large file.")
    if has_more:
        effect = phrase(
            "Only “{first}” to “{last}” were taken. To take all, set “Words to take” to 0.",
            first=words[0],
            last=words[-1],
        )
    return sentences(told, effect)


def holds_vectors(name: str, stream: IO[bytes]) -> bool:
    """Whether its first rows are mostly words with numbers, as a README's are not."""
    with suppress(WordlabError):
        file = vector_rows(name, stream)
        rows = [row for _, row in zip(range(5), file.rows, strict=False)]
        return (file.promised > 0 or file.dim > 1) and 2 * sum(row.vector is not None for row in rows) > len(rows)
    return False


def too_many_words(problem: str) -> OptionError:
    cure = phrase(
        "Take only its first words, which are the most frequent: set “Words to take” to {usual_words}, or "
        "to fewer than now.",
        usual_words=USUAL_WORDS,
    )
    return OptionError(sentences(problem, cure), "max_vocab")


def _take(name: str, file: Rows, max_vocab: int, room: int) -> _Taken:
    problem = phrase(
        "{name} has more words than the {room:,} of this size that there is room for here.", name=name, room=room
    )
    too_large = too_many_words(problem)
    if min(file.promised, max_vocab or file.promised) > room:
        raise too_large
    taken = _Taken()
    try:
        for line, word, vector in file.rows:
            if max_vocab and len(taken.words) == max_vocab:
                taken.has_more = True
                break
            taken.rows += 1
            if vector is None:
                taken.bad_lines.append(line)
                if _is_too_many(len(taken.bad_lines), max(taken.rows, 1000)):
                    break
            elif not word.strip():
                taken.blank += 1
            elif word in taken.words:
                taken.repeated = taken.repeated + 1
                taken.first_repeated = taken.first_repeated or word
            else:
                taken.words[word] = None
                taken.numbers += vector.data
                if len(parts := word.split()) > 1 and is_number(parts[-1]):
                    taken.long_lines.append(line)
            if taken.rows > room:
                raise too_large
    except CutOff:
        taken.has_more = 0 < max_vocab == len(taken.words)
        taken.is_cut_off = not taken.has_more
    odd = taken.bad_lines if _is_too_many(len(taken.bad_lines), taken.rows) else []
    if odd := odd or (taken.long_lines if 4 * len(taken.long_lines) > taken.rows else []):
        if file.dim:
            raise WordlabError(
                "Line {line:,} of {name} is not a word and {dim} numbers. Mend or remove it, and any like it. {form}",
                line=odd[0],
                name=name,
                dim=file.dim,
                form=FORM,
            )
        raise WordlabError(
            "Line {line:,} of {name} is not a word and its numbers. Mend or remove it, and any like it. {form}",
            line=odd[0],
            name=name,
            form=FORM,
        )
    return taken


def _is_too_many(odd: int, rows: int) -> bool:
    """A few odd lines are a file's blemishes. More mean that it is not being read as it was meant."""
    return odd > min(rows / 4, 10 + rows / 100)


def _on_extent(name: str, file: Rows, taken: _Taken, keep_partial: bool) -> list[str]:
    promises_more = file.promised > taken.rows
    if taken.has_more and promises_more:
        return [
            phrase("Took the first {count:,} of {promised:,} words.", count=len(taken.words), promised=file.promised)
        ]
    if taken.has_more:
        return [phrase("Took the first {count:,} words.", count=len(taken.words))]
    if promises_more:
        told = phrase(
            "{name} is cut off after {rows:,} of {promised:,} vectors.",
            name=name,
            rows=taken.rows,
            promised=file.promised,
        )
    elif taken.is_cut_off:
        told = phrase("{name} is cut off after {rows:,} vectors.", name=name, rows=taken.rows)
    else:
        return []
    if not keep_partial:
        cure = phrase("Get the file again, or choose to keep the whole ones.")
        raise OptionError(sentences(told, cure), "keep_partial")
    return [told]


def _on_odd_lines(taken: _Taken) -> list[str]:
    notes = []
    if taken.repeated:
        example = taken.first_repeated.decode("utf-8", "replace")
        notes.append(
            phrase(
                "Duplicate words: {repeated:,}, such as “{example}”. The first vector of each is kept.",
                repeated=taken.repeated,
                example=example,
            )
        )
    if taken.bad_lines:
        notes.append(
            phrase(
                "Lines left out, as they are not a word and its numbers: {count:,}, such as line {line:,}.",
                count=len(taken.bad_lines),
                line=taken.bad_lines[0],
            )
        )
    if taken.blank:
        notes.append(phrase("Vectors left out, as their word is only white space: {blank:,}.", blank=taken.blank))
    if taken.long_lines:
        notes.append(
            phrase(
                "Words taken to end in a number, as “route 66” does: {count:,}, such as that on line {line:,}.",
                count=len(taken.long_lines),
                line=taken.long_lines[0],
            )
        )
    return notes


def _decoded(name: str, raw: list[bytes], notes: list[str]) -> list[str]:
    """As UTF-8, unless most words beyond ASCII are not that. word2vec cuts long words, even inside a character."""
    beyond = [word for word in raw if not word.isascii()]
    spoilt = [word for word in beyond if word.decode("utf-8", "ignore").encode() != word]
    encoding = "utf-8"
    if 2 * len(spoilt) > len(beyond) and not all(map(_is_cut_utf8, spoilt)):
        encoding = detect(name, b" ".join(raw))
        notes.append(
            phrase("Its words were read as {encoding}. If they look wrong, save the file as UTF-8.", encoding=encoding)
        )
    elif spoilt:
        example = spoilt[0].decode("utf-8", "replace")
        notes.append(
            phrase(
                "Words with bytes that are not UTF-8: {count:,}, such as “{example}”.",
                count=len(spoilt),
                example=example,
            )
        )
    words: dict[str, None] = {}
    for each in raw:
        word = each.decode(encoding, "replace").replace("\n", " ")
        words[f"{word}\ufffd{len(words)}" if word in words else word] = None  # two cut words may look alike
    return list(words)


def _is_cut_utf8(word: bytes) -> bool:
    """Its only fault is at its end, and what comes before that shows it to be UTF-8."""
    text = word.decode("utf-8", "replace")
    return "\ufffd" not in text[:-1] and not text[:-1].isascii()
