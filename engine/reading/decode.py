"""From bytes to text."""

import codecs
from contextlib import suppress
from typing import NamedTuple

from ..errors import OptionError, WordlabError

_LEAST = 0.02  # confidence. Damaged UTF-8 scores about 0.01 as anything else, and a two-word text about 0.06


class NotText(WordlabError):
    """A file that holds no text, or none that can be read. Beside other files, it is passed over."""


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(name: str, data: bytes, encoding: str | None) -> Decoded:
    """In the encoding named, or else as UTF-8 if it is that, and as chardet finds it if not."""
    with suppress(UnicodeDecodeError):
        if not encoding and b"\0" not in data[:4096]:  # UTF-16 without a BOM would pass for UTF-8
            return Decoded(data.decode("utf-8-sig"), "utf-8")
    encoding = encoding or detect(name, data)
    try:
        b" ".decode(encoding, "ignore")  # refuses codecs that are not for text, such as zip
        text = codecs.getincrementaldecoder(encoding)().decode(data)  # drops a last character that was cut in two
    except LookupError:
        raise OptionError(
            "There is no encoding called {encoding!r}. Set Encoding to utf-8, cp1252, gb18030 or the like.",
            "encoding",
            encoding=encoding,
        ) from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise OptionError(
            "Line {line:,} of {name} is not {encoding} text. Mend that line, or set Encoding to another.",
            "encoding",
            line=line,
            name=name,
            encoding=encoding,
        ) from None
    return Decoded(text.removeprefix("\ufeff"), encoding)


def detect(name: str, data: bytes) -> str:
    """UTF-8 if no encoding is likely, so that the line at fault is shown."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, no_match_encoding=None)
    if not found["encoding"]:
        raise NotText("{name} does not look like text. Save it as UTF-8 plain text, or set Encoding.", name=name)
    return codecs.lookup(found["encoding"]).name if found["confidence"] >= _LEAST else "utf-8"
