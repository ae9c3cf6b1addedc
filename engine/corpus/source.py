"""A corpus as it arrives: named pieces of bytes, from a path, an archive or an upload."""

import bz2
import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import WordlabError

MAX_BYTES = 2**31  # of text, after unpacking
_BZ2_BLOCKS = (b"1AY&SY", b"\x17rE8P\x90")  # what follows "BZh9" in a real bz2 file


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    files: tuple[tuple[str, bytes], ...]
    origin: str = ""  # the path or catalogue name that would load it again, if any

    @classmethod
    def from_text(cls, text: str, name: str = "pasted text") -> "Source":
        return cls(name, ((name, text.encode("utf-8", "replace")),))

    @classmethod
    def from_path(cls, path: Path) -> "Source":
        """One file, or all the visible files under a folder."""
        try:
            paths = [path]
            if path.is_dir():
                paths = sorted(p for p in path.rglob("*") if p.is_file() and _visible(p.relative_to(path).as_posix()))
            if sum(p.stat().st_size for p in paths) > MAX_BYTES:
                raise _too_large(path.name)
            return cls(path.resolve().name, tuple((p.name, p.read_bytes()) for p in paths), str(path.resolve()))
        except OSError as error:
            raise WordlabError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None

    @cached_property
    def digest(self) -> str:
        """Names the content. Endings count too, since they say how a file is read."""
        whole = hashlib.sha256()
        for name, data in self.files:
            whole.update(ascii(PurePosixPath(name).suffixes).encode() + hashlib.sha256(data).digest())
        return whole.hexdigest()

    def unpacked(self) -> Iterator[tuple[str, bytes]]:
        room = MAX_BYTES
        for name, data in self.files:
            try:
                for inner, stream in _members(name, data):
                    content = io.BytesIO()
                    while block := stream.read(1 << 24):
                        room -= content.write(block)
                        if room < 0:
                            raise _too_large(name)
                    yield inner, content.getvalue()
            except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
                raise WordlabError(
                    f"{name} is a damaged, cut-off or locked archive. Get it again, or unpack it yourself."
                ) from None


def _members(name: str, data: bytes) -> Iterator[tuple[str, IO[bytes] | io.BufferedIOBase]]:
    """Archives are known by their first bytes, whatever they are called."""
    raw = io.BytesIO(data)
    if data.startswith(b"\x1f\x8b"):
        yield name.removesuffix(".gz"), gzip.GzipFile(fileobj=raw)
    elif data.startswith(b"BZh") and data[4:10] in _BZ2_BLOCKS:
        yield name.removesuffix(".bz2"), bz2.BZ2File(raw)
    elif data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(raw)
        if {"[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"} & set(archive.namelist()):
            raise WordlabError(f"{name} is an office document or e-book, not text. Save it as plain text or CSV first.")
        for member in sorted(archive.namelist()):
            if not member.endswith("/") and _visible(member):
                yield member, archive.open(member)
    else:
        yield name, raw


def _visible(path: str) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in PurePosixPath(path).parts)


def _too_large(name: str) -> WordlabError:
    return WordlabError(f"{name} holds more than {MAX_BYTES / 2**30:g} GiB of text, which is the limit. Use a part of it.")
