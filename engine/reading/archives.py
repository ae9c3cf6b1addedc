"""The files inside gz, bz2, xz, zip and tar, as streams. Archives are known by their first bytes, whatever they are
called, and one may hold another."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO, Any

from ..errors import WordlabError
from ..phrases import phrase

ZIP = b"PK\x03\x04"
HEAD = 512  # bytes that tell every kind apart
_DEEPEST = 5  # layers; a .tar.gz is two
_DOCUMENT_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"}
_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
)


class TooLarge(WordlabError):
    def __init__(self, name: str, limit: int) -> None:
        message = phrase(
            "{name} holds more than {limit:,.0f} MiB, unpacked, which is the limit. Use a part of it.",
            name=name,
            limit=limit / 2**20,
        )
        super().__init__(message)


class CutOff(WordlabError):
    """A file ends in the middle of something. What came before is sound."""


@dataclass(frozen=True)
class Member:
    """One file. Its stream can be read until the next member is asked for."""

    name: str
    stream: IO[bytes]
    is_plain: bool = False  # the very file that was given, with nothing to unpack
    is_in_tar: bool = False  # so the members after it can be reached only by reading through it


@dataclass
class Unpacker:
    """Refuses as soon as the files of any one layer come to more than `limit` bytes."""

    name: str
    limit: int
    _read: Counter[int] = field(default_factory=Counter)  # bytes, by layer

    def members(self, stream: IO[bytes]) -> Generator[Member, None, None]:
        """Hidden files are left out. An office document or e-book is one file, though it is a zip."""
        with self._guarded():
            yield from self._members(self.name, stream, 0, False)

    def _members(self, name: str, stream: IO[bytes], layer: int, is_in_tar: bool) -> Iterator[Member]:
        if layer > _DEEPEST:
            raise WordlabError(
                "{name} has archives inside archives, over {limit} deep. Unpack it yourself.",
                name=self.name,
                limit=_DEEPEST,
            )
        head, stream = peek(stream, HEAD)
        for start, decompress in _COMPRESSED.items():
            if re.match(start, head):
                inner = re.sub(r"(?i)\.t?(gz|bz2?|xz)$", "", name)
                yield from self._members(inner, self._counted(decompress(stream), layer), layer + 1, is_in_tar)
                return
        folder = f"{name}/" if layer and name not in self.name else ""
        if head.startswith(ZIP):
            with seekable(stream, self.name, self.limit) as file, zipfile.ZipFile(file) as archive:
                if _DOCUMENT_PARTS & set(archive.namelist()):
                    file.seek(0)
                    yield Member(name, file, not layer, is_in_tar)
                    return
                for path in sorted(filter(is_visible, archive.namelist())):
                    if not path.endswith("/"):
                        content = self._counted(archive.open(path), layer)
                        yield from self._members(folder + path, content, layer + 1, is_in_tar)
        elif head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]:
            with tarfile.open(fileobj=stream, mode="r|") as tar:
                for entry in tar:
                    if entry.isfile() and is_visible(entry.name):
                        content = self._counted(tar.extractfile(entry), layer)
                        path = entry.name.removeprefix("./").encode("utf-8", "replace").decode()
                        yield from self._members(folder + path, content, layer + 1, True)
            while stream.read(1 << 16):  # the checksum of a compressed tar comes after its last file
                pass
        else:
            yield Member(name, stream, not layer, is_in_tar)

    def _counted(self, stream: Any, layer: int) -> IO[bytes]:
        def read(size: int) -> bytes:
            with self._guarded():
                block: bytes = stream.read1(size)
            self._read[layer] += len(block)
            if self._read[layer] > self.limit:
                raise TooLarge(self.name, self.limit)
            return block

        return _stream_of(read)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            kind = CutOff if isinstance(error, EOFError) else WordlabError
            message = phrase(
                "{name} is a damaged, cut-off or locked archive. Get it again, or unpack it yourself.", name=self.name
            )
            raise kind(message) from None


def peek(stream: IO[bytes], size: int) -> tuple[bytes, IO[bytes]]:
    """The first bytes of a stream, and a stream that still starts with them."""
    if stream.seekable():
        start = stream.tell()
        head = stream.read(size)
        stream.seek(start)
        return head, stream
    taken = io.BytesIO()
    cut = None
    read = getattr(stream, "read1", stream.read)
    try:
        while taken.tell() < size and (block := read(size - taken.tell())):
            taken.write(block)
    except CutOff as error:  # it is raised when the reader gets that far
        cut = error
    taken.seek(0)

    def read_again(most: int) -> bytes:
        if block := taken.read(most):
            return block
        if cut:
            raise cut
        return read(most)

    return taken.getvalue(), _stream_of(read_again)


@contextmanager
def seekable(stream: IO[bytes], name: str, limit: int) -> Iterator[IO[bytes]]:
    """A zip's index is at its end, so one that comes through a pipe or another archive waits in a scratch file."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(limited(stream, name, limit), file)
        file.seek(0)
        yield file


def limited(stream: IO[bytes], name: str, limit: int) -> IO[bytes]:
    """The same bytes, or TooLarge in place of those past the limit."""
    return Unpacker(name, limit)._counted(stream, 0)


def is_visible(path: str) -> bool:
    """Not one of the files that macOS, Windows and Office leave beside people's own."""
    return not any(
        (part.startswith((".", "~$")) and part != "..") or part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        for part in PurePosixPath(path).parts
    )


class _Raw(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def _stream_of(read: Callable[[int], bytes]) -> IO[bytes]:
    return io.BufferedReader(_Raw(read), 1 << 16)
