"""A corpus as it arrives: named pieces of bytes, from a path, a pipe or an upload."""

import hashlib
import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from ..errors import WordlabError
from ..paths import user_path
from ..phrases import phrase
from .archives import TooLarge, Unpacker, is_visible
from .limits import TextMeter

MAX_BYTES = 2**31  # of text, after unpacking
PASTED = phrase("pasted text")
PIPED = "standard input"
_BLOCK = 1 << 20  # bytes
_Watcher = Callable[[bytes], object]


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    name: str
    files: tuple[tuple[str, bytes], ...]
    origin: str = ""  # the path or catalogue name that would load it again, if any
    most_bytes: int = MAX_BYTES

    def __repr__(self) -> str:
        return f"<Source {self.name!r}: {sum(len(data) for _, data in self.files):,} bytes>"

    @classmethod
    def from_text(cls, text: str, name: str = PASTED) -> "Source":
        return cls(name, ((name, text.encode("utf-8", "replace")),))

    @classmethod
    def from_path(cls, path: str | Path) -> "Source":
        """One file, or all the visible files under a folder."""
        path = user_path(path)
        try:
            paths = [path]
            if path.is_dir():
                paths = sorted(p for p in path.rglob("*") if p.is_file() and is_visible(p.relative_to(path).as_posix()))
            if sum(p.stat().st_size for p in paths) > MAX_BYTES:
                raise TooLarge(path.name, MAX_BYTES)
            return cls(path.resolve().name, tuple((p.name, _read_file(p)) for p in paths), str(path.resolve()))
        except OSError as error:
            raise unreadable(path, error) from None

    @classmethod
    def from_stdin(cls) -> "Source":
        try:
            return cls(PIPED, ((PIPED, _read_at_most(standard_input(), PIPED)),))
        except OSError:
            raise _closed() from None

    @cached_property
    def digest(self) -> str:
        """Names the content. Names count too: endings say how a file is read, and the reader's notes quote them."""
        whole = hashlib.sha256()
        for name, data in self.files:
            whole.update(ascii(name).encode() + hashlib.sha256(data).digest())
        return whole.hexdigest()

    @property
    def key(self) -> tuple[object, ...]:
        return self.name, self.origin, self.digest, self.most_bytes

    def unpacked(self, watch: _Watcher = lambda _: None) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content, an archive's in the order of their names. `watch` sees all the content block
        by block first, and may raise to refuse it.

        What swells more than text does is first measured and thrown away, so that a huge one is never held."""
        likely = 10 * sum(len(data) for _, data in self.files) + _BLOCK
        files = self._unpack(likely, watch)
        if files is None:
            files = self._unpack(self.most_bytes, lambda _: None) or []
        files.reverse()
        while files:
            yield files.pop()

    def _unpack(self, most_kept: int, watch: _Watcher) -> list[tuple[str, bytes]] | None:
        """None if there is more than `most_kept` bytes."""
        files = []
        size = 0
        for name, data in self.files:
            inside = []
            for member in Unpacker(name, self.most_bytes).members(io.BytesIO(data)):
                kept = io.BytesIO()
                while block := member.stream.read(_BLOCK):
                    size += len(block)
                    if size > self.most_bytes:
                        raise TooLarge(name, self.most_bytes)
                    watch(block)
                    if size <= most_kept and not member.is_plain:
                        kept.write(block)
                inside.append((member.name, data if member.is_plain else kept.getvalue()))
            files += sorted(inside, key=lambda file: file[0])
        return files if size <= most_kept else None


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise _closed()
    return sys.stdin.buffer


def unreadable(path: str | Path, error: OSError) -> WordlabError:
    return WordlabError(
        "Cannot read {path}: {cause}. Check the path and its permissions.", path=path, cause=error.strerror
    )


def _closed() -> WordlabError:
    return WordlabError("Standard input is closed. Pipe a file in, or give its path in place of -.")


def _read_file(path: Path) -> bytes:
    if path.is_file():
        return path.read_bytes()
    with path.open("rb") as stream:
        return _read_at_most(stream, path.name)


def _read_at_most(stream: IO[bytes], name: str) -> bytes:
    """A pipe or a device has no size to check beforehand, and may never end."""
    content = io.BytesIO()
    meter = TextMeter(name)
    while block := stream.read(_BLOCK):
        if content.tell() + len(block) > MAX_BYTES:
            raise TooLarge(name, MAX_BYTES)
        meter.add(block)
        content.write(block)
    return content.getvalue()
