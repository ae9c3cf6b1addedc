"""Text that a script hands over: a string, or any iterable of documents, such as a pandas Series or a generator."""

import io
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import WordlabError
from .archives import TooLarge
from .limits import TextMeter
from .source import MAX_BYTES, PASTED, Source


class Given(NamedTuple):
    source: Source
    defaults: dict[str, str]  # the options that suit it
    missing: int  # documents that were None, NaN or the like


def given_text(text: Any) -> Given:
    """A list of tokens is not cut again, and a space inside one of them becomes an underscore."""
    if isinstance(text, str):
        return Given(Source.from_text(text), {}, 0)
    if hasattr(text, "columns"):
        raise WordlabError("text is a whole table. Give the column that holds the text, such as table['review'].")
    if isinstance(text, bytes | Mapping) or not isinstance(text, Iterable):
        raise WordlabError(
            "text must be a string, or an iterable of documents that are each a string or a list of tokens, "
            "not {kind}.",
            kind=type(text).__name__,
        )
    lines = io.BytesIO()
    meter = TextMeter("text")
    metered = 0
    missing = 0
    kinds = set()
    for number, document in enumerate(text, 1):
        if _is_missing(document):
            missing += 1
            continue
        if isinstance(document, bytes | Mapping):
            raise WordlabError(
                "Document {number:,} is of type {kind}. text must be a string, or an iterable of documents that "
                "are each a string or a list of tokens.",
                number=number,
                kind=type(document).__name__,
            )
        if isinstance(document, str) or not isinstance(document, Iterable):
            kinds.add("text")
            words = str(document).split()
        else:
            kinds.add("tokens")
            words = ["_".join(str(token).split()) for token in document if not _is_missing(token)]
        lines.write(" ".join(words).encode("utf-8", "replace") + b"\n")
        if lines.tell() - metered > 1 << 20:  # a generator may never end
            meter.add(lines.getbuffer()[metered:])
            metered = lines.tell()
            if metered > MAX_BYTES:
                raise TooLarge("text", MAX_BYTES)
    if len(kinds) > 1:
        raise WordlabError("text mixes strings with lists of tokens. Make all of its documents one or the other.")
    defaults = {"documents": "lines"} | ({"tokenizer": "whitespace"} if "tokens" in kinds else {})
    return Given(Source(PASTED, ((PASTED, lines.getvalue()),)), defaults, missing)


def _is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA and NaT, without importing pandas."""
    if isinstance(value, str | Iterable):
        return False
    return value is None or type(value).__name__ == "NAType" or bool(value != value)
