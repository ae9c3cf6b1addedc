"""Undoing what an earlier program did to a text: a second encoding, escapes, and parts of speech on its words."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..phrases import phrase
from .reading import Reading

_SAMPLE = 500  # documents that show whether a file has escapes or tags
_ESCAPE = re.compile(r"\\([nrt'\"\\]|x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})")
_SURE_ESCAPE = re.compile(r"\\(n(?![a-z])|x[0-9a-f]{2}|u[0-9a-f]{4})")
_COMMAND = re.compile(r"\\(?![nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U000)[A-Za-z]")  # as in LaTeX, or a path on Windows
_BYTES = re.compile(r"""b(['"])(.*)\1""", re.DOTALL)
_TAG = re.compile(r"(?<=\S)(/([A-Za-z][A-Za-z$*+-]{0,11}|[^\w\s]{1,2})|_[A-Z][A-Z0-9$]{1,4})(?!\S)")


def mended(documents: Iterable[str], reading: Reading) -> Iterator[str]:
    documents = iter(documents)
    first = list(islice(documents, _SAMPLE))
    sample = " ".join(each[:2000] for each in first)
    are_bytes = 2 * sum(each.startswith(("b'", 'b"')) for each in first) > len(first)
    has_escapes = are_bytes or len(_SURE_ESCAPE.findall(sample)) > len(_COMMAND.findall(sample))
    has_tags = len(_TAG.findall(sample[:2000])) > max(3, 0.7 * len(sample[:2000].split()))
    for document in chain(first, documents):
        if has_escapes:
            document = _unescaped(document, reading)
        if not document.isascii():
            document = _encoded_once(document, reading)
        if has_tags:
            document, count = _TAG.subn("", document)
            reading.removed[phrase("parts of speech")] += count
        yield document


def _unescaped(document: str, reading: Reading) -> str:
    if quoted := _BYTES.fullmatch(document):
        document = quoted[2]
        reading.removed[phrase("b'…' around a text")] += 1
    document, count = _ESCAPE.subn(lambda escape: escape[0].encode().decode("unicode_escape"), document)
    reading.removed[phrase("escapes such as \\n")] += count
    return document


def _encoded_once(document: str, reading: Reading) -> str:
    from ftfy import fix_encoding

    fixed = fix_encoding(document)
    reading.removed[phrase("a second encoding, as in cafÃ©")] += fixed != document
    return fixed
