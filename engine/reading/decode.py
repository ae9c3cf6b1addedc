"""From bytes to text."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from ..errors import OptionError

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_UNUSED = re.compile(r"[\x80-\x9f]")  # what the ISO encodings make of Windows' curly quotes
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_SAMPLE = 200_000  # bytes that chardet is shown
_LEAST = 0.02  # confidence. Damaged UTF-8 scores about 0.01 as anything else, and a two-word text about 0.06
_CLOSE = 0.8  # of the best encoding's confidence: one that comes this near is worth a mention


class Decoded(NamedTuple):
    text: str
    encoding: str
    others: tuple[str, ...] = ()  # encodings that fit nearly as well, and would give another text


def decode(name: str, data: bytes, encoding: str | None) -> Decoded:
    """In the encoding named; or else as UTF-8 if it is that, and as chardet finds it if not."""
    others: tuple[str, ...] = ()
    if encoding is None:
        with suppress(UnicodeDecodeError):
            if b"\0" not in data[:4096]:  # UTF-16 without a BOM would pass for UTF-8
                return Decoded(_checked(name, data.decode()), "utf-8")
        encoding, *rest = detect(name, data)
        others = tuple(rest)
    try:
        b" ".decode(encoding, "ignore")  # refuses codecs that are not for text, such as zip
        text = codecs.getincrementaldecoder(encoding)().decode(data)  # drops a last character that was cut in two
    except LookupError:
        raise OptionError(
            f"There is no encoding called {encoding!r}. Set Encoding to utf-8, cp1252, gb18030 or the like.", "encoding"
        ) from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise OptionError(
            f"Line {line:,} of {name} is not {encoding} text. Mend that line, or set Encoding to another.", "encoding"
        ) from None
    return Decoded(_checked(name, text), encoding, others)


def detect(name: str, data: bytes) -> list[str]:
    """The likeliest encoding, and then up to two close rivals. UTF-8 if none is likely, so that its fault is shown."""
    import chardet

    first = _BEYOND_ASCII.search(data)  # ASCII is the same in them all, so the sample starts near where it ends
    start = max(0, first.start() - 1000) // 4 * 4 if first else 0
    sample = data[start : start + _SAMPLE]
    found = chardet.detect_all(sample, ignore_threshold=True, prefer_superset=True, no_match_encoding=None)
    if not found[0]["encoding"]:
        raise _not_text(name)
    texts: dict[str, str] = {}
    for each in found:
        if each["encoding"] and each["confidence"] >= max(_LEAST, _CLOSE * found[0]["confidence"]):
            text = sample.decode(each["encoding"], "replace")
            if not (texts and _UNUSED.search(text)):
                texts.setdefault(text, codecs.lookup(each["encoding"]).name)
    return list(texts.values())[:3] or ["utf-8"]


def _checked(name: str, text: str) -> str:
    head = text[:4096]
    if len(_CONTROLS.findall(head)) > len(head) / 100:
        raise _not_text(name)
    return text.removeprefix("\ufeff")


def _not_text(name: str) -> OptionError:
    return OptionError(f"{name} does not look like text. Save it as UTF-8 plain text, or set Encoding.", "encoding")
