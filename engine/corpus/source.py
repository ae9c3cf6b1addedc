"""A corpus as it arrives: named pieces of bytes, from a path, an archive or an upload."""

import bz2
import gzip
import hashlib
import io
import lzma
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import WordlabError
from ..paths import user_path

MAX_BYTES = 2**31  # of text, after unpacking
_BLOCK = 1 << 20  # bytes
_Stream = IO[bytes] | io.BufferedIOBase
_Watcher = Callable[[bytes], object]
_BZ2_BLOCKS = (b"1AY&SY", b"\x17rE8P\x90")  # what follows "BZh9" in a real bz2 file


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    files: tuple[tuple[str, bytes], ...]
    origin: str = ""  # the path or catalogue name that would load it again, if any
    most_bytes: int = MAX_BYTES

    @classmethod
    def from_text(cls, text: str, name: str = "pasted text") -> "Source":
        return cls(name, ((name, text.encode("utf-8", "replace")),))

    @classmethod
    def from_path(cls, path: str | Path) -> "Source":
        """One file, or all the visible files under a folder."""
        path = user_path(path)
        try:
            paths = [path]
            if path.is_dir():
                paths = sorted(p for p in path.rglob("*") if p.is_file() and _visible(p.relative_to(path).as_posix()))
            if sum(p.stat().st_size for p in paths) > MAX_BYTES:
                raise _too_large(path.name, MAX_BYTES)
            return cls(path.resolve().name, tuple((p.name, _read_file(p)) for p in paths), str(path.resolve()))
        except OSError as error:
            raise WordlabError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None

    @classmethod
    def from_stdin(cls) -> "Source":
        name = "standard input"
        try:
            if sys.stdin is None:
                raise OSError
            return cls(name, ((name, _read_at_most(sys.stdin.buffer, name)),))
        except OSError:
            raise WordlabError("Standard input is closed. Pipe a file in, or give its path in place of -.") from None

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

    def names(self) -> list[str]:
        """Those of the files, and of the files inside archives."""
        names: list[str] = []
        for name, data in self.files:
            with self._opening(name):
                names += [inner for inner, _ in _members(name, data, self.most_bytes)]
        return names

    def unpacked(self, watch: _Watcher = lambda _: None) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content. `watch` sees the content block by block first, and may raise to refuse it."""
        room = self.most_bytes
        for name, data in self.files:
            with self._opening(name):
                for inner, stream in _members(name, data, room):
                    content = _unpack(data, stream, room, watch)
                    room -= len(content)
                    yield inner, content

    @contextmanager
    def _opening(self, name: str) -> Iterator[None]:
        try:
            yield
        except _TooLarge:
            raise _too_large(name, self.most_bytes) from None
        except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError):
            raise WordlabError(
                f"{name} is a damaged, cut-off or locked archive. Get it again, or unpack it yourself."
            ) from None


class _TooLarge(Exception):
    pass


def _read_file(path: Path) -> bytes:
    if path.is_file():
        return path.read_bytes()
    with path.open("rb") as stream:
        return _read_at_most(stream, path.name)


def _read_at_most(stream: IO[bytes], name: str) -> bytes:
    """A pipe or a device has no size to check beforehand, and may never end."""
    content = io.BytesIO()
    while block := stream.read(_BLOCK):
        if content.tell() + len(block) > MAX_BYTES:
            raise _too_large(name, MAX_BYTES)
        content.write(block)
    return content.getvalue()


def _unpack(data: bytes, stream: _Stream, room: int, watch: _Watcher) -> bytes:
    """What swells more than text does is first measured and thrown away, so that a huge one is never held."""
    is_plain = isinstance(stream, io.BytesIO)
    likely = 0 if is_plain else 10 * len(data) + _BLOCK
    kept = io.BytesIO()
    size = 0
    while block := stream.read(_BLOCK):
        size += len(block)
        if size > room:
            raise _TooLarge
        watch(block)
        if size <= likely:
            kept.write(block)
    if is_plain:
        return data
    if size > likely:
        stream.seek(kept.tell())
        shutil.copyfileobj(stream, kept)
    return kept.getvalue()


def _members(name: str, data: bytes, room: int) -> Iterator[tuple[str, _Stream]]:
    """Archives are known by their first bytes, whatever they are called."""
    raw = io.BytesIO(data)
    if data.startswith(b"\x1f\x8b"):
        yield re.sub(r"(?i)\.gz$", "", name), gzip.GzipFile(fileobj=raw)
    elif data.startswith(b"BZh") and data[4:10] in _BZ2_BLOCKS:
        yield re.sub(r"(?i)\.bz2$", "", name), bz2.BZ2File(raw)
    elif data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(raw)
        if {"[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"} & set(archive.namelist()):
            raise WordlabError(f"{name} is an office document or e-book, not text. Save it as plain text or CSV first.")
        if sum(member.file_size for member in archive.infolist()) > room:
            raise _TooLarge
        for member in sorted(archive.namelist()):
            if not member.endswith("/") and _visible(member):
                yield member, archive.open(member)
    else:
        yield name, raw


def _visible(path: str) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(path).parts)


def _too_large(name: str, limit: int) -> WordlabError:
    return WordlabError(
        f"{name} holds more than {limit / 2**20:,.0f} MiB, unpacked, which is the limit. Use a part of it."
    )
