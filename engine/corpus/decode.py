"""From bytes to text."""

import codecs
import re

from ..errors import WordlabError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030", "big5", "cp932"]
_NOT_TEXT = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF document"}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
_SAMPLE = 1 << 22  # bytes


def decode(name: str, data: bytes, encoding: str | None) -> tuple[str, ...]:
    """The text, then its encoding, then any other encodings that fit."""
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise WordlabError(f"{name} is {kind}, not text. Export or copy its text into a .txt file.")
    found = [encoding or "utf-8"]
    try:
        text = data.decode(found[0])
    except LookupError:
        raise WordlabError(f"There is no encoding called {encoding!r}. Try utf-8, cp1252 or gb18030.") from None
    except UnicodeDecodeError as error:
        is_cut = error.reason == "unexpected end of data" and (error.start < len(data) - 1 or not data[:-1].isascii())
        if not is_cut and (encoding or is_mostly_utf8(data)):
            line = data.count(b"\n", 0, error.start) + 1
            raise WordlabError(
                f"Line {line:,} of {name} is not {found[0]} text. Mend that line, or name another encoding."
            ) from None
        text = data[: error.start].decode(found[0]) if is_cut else "\0"
    except ValueError:
        raise WordlabError(f"{name} is not {encoding} text. Name another encoding, or leave it on auto.") from None
    if not encoding and "\0" in text[:4096]:  # not UTF-8; UTF-16 without a BOM looks like UTF-8 with NULs
        from charset_normalizer import from_bytes

        western = from_bytes(data, cp_isolation=["cp1252"], threshold=0.5) if _is_western(data) else None
        matches = western or from_bytes(data, cp_isolation=_ENCODINGS)
        text, found = str(matches.best() or "\0"), [match.encoding.replace("_", "-") for match in matches]
    head = text[:4096]
    if len(_CONTROLS.findall(head)) > len(head) / 100:
        raise WordlabError(f"{name} does not look like text. Save it as UTF-8 plain text, or name its encoding.")
    return text.removeprefix("\ufeff"), *found


def is_mostly_utf8(data: bytes) -> bool:
    """A few bad bytes among many good characters are damage, and not a sign of another encoding."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(data[:_SAMPLE])
    bad = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - bad > 3 * bad


def _is_western(data: bytes) -> bool:
    """Accents and curly quotes stand alone among ASCII. The detector would pair each with the next letter, and
    call the text Shift-JIS."""
    runs = re.findall(rb"[\x80-\xff]+", sample := data[:_SAMPLE])
    high = sum(map(len, runs))
    return b"\0" not in sample and high < len(sample) / 4 and sum(len(run) == 1 for run in runs) >= 0.6 * high
