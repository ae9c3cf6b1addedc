"""Vectors in other programs' formats. Words go most frequent first."""

import bz2
import gzip
import os
import re
import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from ..errors import WordlabError
from ..files import replacing
from ..paths import user_path
from ..phrases import with_commas
from .archive import write_archive
from .run import Run

_UNSPLIT = str.maketrans(" \t", "__")  # only imported words can hold these, and no format could read them back
_PROJECTOR = ("vectors.tsv", "metadata.tsv")
_STANDARD = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
FORMATS = ("word2vec", "word2vec-binary", "glove", "projector", "run")


def export(run: Run, path: str | Path, format: str = "word2vec", vectors: str = "sum") -> None:
    """Write the run's latest vectors, or the whole run.

    Args:
        run: A trained or imported run.
        path: A file, compressed if it ends in .gz or .bz2. For the Embedding Projector, a folder that gets two files.
        format: "word2vec", "word2vec-binary", "glove", "projector", or "run" for all of it in one file, which
            `import_file` opens on any installation.
        vectors: "sum" for u + v, "word" or "context".
    """
    if format not in FORMATS:
        raise WordlabError(
            "The format must be one of {formats}, not {format!r}.", formats=with_commas(FORMATS), format=format
        )
    if format != "projector" and str(path).endswith(("/", os.sep)):
        raise WordlabError("{path} names a folder. Add a file's name to it.", path=path)
    path = user_path(path)
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix, open) if format in FORMATS[:3] else open
    files = {path / part: part for part in _PROJECTOR} if format == "projector" else {path: format}
    try:
        for target, form in files.items():
            if stream := _stream(target):
                with stream, TemporaryFile() as whole:  # a zip is written out of order
                    write(whole, run, vectors, form)
                    whole.seek(0)
                    shutil.copyfileobj(whole, stream)
                continue
            with replacing(target.resolve()) as scratch, opener(scratch, "wb") as file:
                write(file, run, vectors, form)
    except BrokenPipeError:  # the reader has all that it wanted
        raise
    except OSError as error:
        raise WordlabError(
            "Cannot write {path}: {cause}. Choose another path, or free some space.", path=path, cause=error.strerror
        ) from None


def write_text(path: str | Path, text: str) -> None:
    path = user_path(path)
    try:
        if stream := _stream(path):
            with stream:
                stream.write(text.encode())
            return
        with replacing(path.resolve()) as scratch:
            scratch.write_bytes(text.encode())
    except OSError as error:
        raise WordlabError(
            "Cannot write {path}: {cause}. Choose another path, or free some space.", path=path, cause=error.strerror
        ) from None


def _stream(path: Path) -> IO[bytes] | None:
    """A device, a pipe or an open descriptor is written to as it stands. Behind /dev/stdout there may be a log that
    the shell opened for appending, which must not be replaced."""
    name = path.absolute().as_posix()
    if found := re.fullmatch(r"/dev/fd/(\d+)|/proc/self/fd/(\d+)", _STANDARD.get(name, name)):
        return os.fdopen(int(found[1] or found[2]), "wb", closefd=False)
    return path.open("wb") if path.is_char_device() or path.is_fifo() else None


def exported(run: Run, format: str, vectors: str = "sum") -> bytes:
    """The same as one download. The Projector's two files come in a zip."""
    file = BytesIO()
    if format != "projector":
        write(file, run, vectors, format)
        return file.getvalue()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for part in _PROJECTOR:
            with archive.open(part, "w", force_zip64=True) as member:
                write(member, run, vectors, part)
    return file.getvalue()


def write(file: IO[bytes], run: Run, vectors: str, form: str) -> None:
    if form == "run":
        write_archive(run, file)
        return
    words = [word.translate(_UNSPLIT) for word in run.read_corpus().words]
    if form == "metadata.tsv":
        file.write("".join(f"{word}\n" for word in words).encode())
        return
    matrix = run.vectors().pick(vectors)
    if form.startswith("word2vec"):
        file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
    numbers = ("\t" if form == "vectors.tsv" else " ").join(["%.7g"] * matrix.shape[1])
    for word, vector in zip(words, matrix, strict=True):
        if form == "word2vec-binary":
            file.write(f"{word} ".encode() + vector.astype("<f4").tobytes() + b"\n")
        else:
            label = "" if form == "vectors.tsv" else f"{word} "
            file.write(f"{label}{numbers % tuple(vector.tolist())}\n".encode())
