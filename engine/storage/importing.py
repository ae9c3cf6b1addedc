"""Bringing in a file, whichever kind it is. Vectors are streamed, so a file may be far larger than memory."""

import io
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from ..corpus.corpus import Corpus
from ..corpus.options import CorpusOptions
from ..corpus.tokenise import Tokens
from ..errors import OptionError, WordlabError
from ..models.imported import Imported
from ..models.vectors import Vectors
from ..paths import user_path
from ..phrases import phrase, sentences, with_commas
from ..reading.archives import HEAD, ZIP, Member, TooLarge, Unpacker, is_visible, limited, peek, seekable
from ..reading.source import MAX_BYTES, PIPED, Source, standard_input, unreadable
from ..training.loop import Checkpoint
from ..transformer import hub
from ..transformer.network import Transformer
from .archive import is_archive, unpack_archive
from .manifest import Status
from .run import Run, new_folder, new_id, runs_folder
from .staging import staged
from .vector_files import VectorFile, holds_vectors, read_vectors, too_many_words

IMPORTED = "imported-"  # begins the id of a run that came from an archive
_SMALL = 1 << 24  # bytes; a tar of this size is quickly read through, to list what it holds
_LARGEST_ZIP = 4 * MAX_BYTES  # that may wait in a scratch file
_GLANCE = 1 << 18  # bytes that show whether a member holds vectors


@dataclass(frozen=True)
class _File:
    name: str
    stream: IO[bytes]
    origin: str = ""
    most_bytes: int = MAX_BYTES  # that may be read, unpacked

    def size(self) -> int | None:
        """None for a pipe."""
        if not self.stream.seekable():
            return None
        size = self.stream.seek(0, io.SEEK_END)
        self.stream.seek(0)
        return size

    def members(self) -> Generator[Member, None, None]:
        if self.stream.seekable():
            self.stream.seek(0)
        return Unpacker(self.name, self.most_bytes).members(self.stream)


def import_file(
    file: str | Path | Source,
    out: str | Path | None = None,
    keep_partial: bool = False,
    *,
    max_vocab: int = 0,
    member: str | None = None,
    admit: Callable[[Run], object] | None = None,
) -> Run:
    """Make a run from published vectors, or from a run that was exported whole. It appears only once it is complete.

    Args:
        file: A path, or "-" for standard input. "hf:NAME" or "hf:FOLDER" takes the whole words of a transformer's
            input table, and downloads a named model if it is not on disk.
        out: The run's folder; by default it goes among the saved runs.
        keep_partial: Whether to keep the whole vectors of a file that is cut off.
        max_vocab: Take only this many of the first words, and read no further; 0 takes all.
        member: Which file of an archive to read.
        admit: Called with the run before it appears, and may refuse it by raising.
    """
    max_vocab = CorpusOptions.specs()["max_vocab"].parse("max_vocab", max_vocab or 0)
    chosen = user_path(out) if out else None
    try:
        if isinstance(file, str | Path) and hub.is_transformer(file):
            target = new_folder(new_id(Imported()), chosen)
            with staged(target) as folder:
                run = _import_transformer(hub.full_name(file), folder, max_vocab)
                if admit:
                    admit(run)
            return Run.open(target)
        with _opened(file, member) as opened:
            whole_run = _whole_run(opened)
            target = new_folder(f"{IMPORTED}{uuid.uuid4().hex[:12]}" if whole_run else new_id(Imported()), chosen)
            with staged(target) as folder:
                if whole_run:
                    run = unpack_archive(opened.name, whole_run, folder, opened.most_bytes * 4)
                else:
                    run = import_vectors(opened, folder, keep_partial, max_vocab, member)
                if admit:
                    admit(run)
    except OSError as error:
        raise WordlabError(
            "Could not save the run in {folder}: {error}. Free some space, or choose another folder.",
            folder=chosen or runs_folder(),
            error=str(error),
        ) from None
    return Run.open(target)


def vector_members(source: Source) -> list[str]:
    """The files of vectors in an archive, for a page to offer. Empty if it cannot be listed quickly."""
    with _opened(source, None) as file:
        return [] if _whole_run(file) else [name for name, has_vectors in _listing(file).items() if has_vectors]


def import_vectors(file: _File, folder: Path, keep_partial: bool, max_vocab: int, member: str | None) -> Run:
    """A finished run that holds the file's vectors. Its message says what was left out."""
    name, read = _read(file, keep_partial, max_vocab, member)
    return _run_of(read, name, file.name, file.origin, folder)


def _import_transformer(name: str, folder: Path, max_vocab: int) -> Run:
    words, matrix = Transformer.load(hub.download(name)).input_table()
    first = slice(max_vocab or None)
    note = phrase("These are the whole words of a transformer's input table. Pieces of words are left out.")
    read = VectorFile(words[first], matrix[first], [note])
    return _run_of(read, hub.title(name), hub.title(name), hub.PREFIX + name, folder)


def _run_of(read: VectorFile, name: str, corpus_name: str, origin: str, folder: Path) -> Run:
    size, dim = read.matrix.shape
    tokens = Tokens(read.words, np.arange(size, dtype=np.int32), np.array([0, size], np.int64))
    corpus = Corpus(corpus_name, tokens, CorpusOptions(min_count=1, holdout=0), origin)
    run = Run.create(corpus, Imported(dim=dim), folder=folder)
    run.add_epoch(Checkpoint(run.model, Vectors(read.matrix), ({"epoch": 0, "seconds": 0.0},)))
    run.update(name=name, status=Status.FINISHED, message=" ".join(read.notes))
    return run


@contextmanager
def _opened(file: str | Path | Source, member: str | None) -> Iterator[_File]:
    with ExitStack() as stack:
        if isinstance(file, Source):
            if len(file.files) != 1:
                raise WordlabError(
                    "{name} must be exactly one file of vectors, or one archive. Choose one.", name=file.name
                )
            opened = _File(file.name, io.BytesIO(file.files[0][1]), file.origin, file.most_bytes)
        elif file == "-":
            opened = _File(PIPED, limited(standard_input(), PIPED, _LARGEST_ZIP))
        else:
            path = user_path(file)
            try:
                path = _file_in(path, member) if path.is_dir() else path
                opened = _File(path.resolve().name, stack.enter_context(path.open("rb")), str(path.resolve()))
            except OSError as error:
                raise unreadable(path, error) from None
        head, stream = peek(opened.stream, HEAD)
        if head.startswith(ZIP):
            stream = stack.enter_context(seekable(stream, opened.name, _LARGEST_ZIP))
        yield replace(opened, stream=stream)


def _file_in(folder: Path, member: str | None) -> Path:
    listing = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and is_visible(name := path.relative_to(folder).as_posix()):
            with path.open("rb") as stream:
                listing[name] = any(_listing(_File(path.name, stream)).values())
    return folder / _chosen(folder.name, listing, member)


def _whole_run(file: _File) -> bytes | None:
    """The file's content, if it is an exported run."""
    size = file.size()
    if not size or not (head := file.stream.read(256)).startswith(ZIP):
        return None
    file.stream.seek(max(size - 65536, 0))
    if not is_archive(head + file.stream.read()):
        return None
    if size > MAX_BYTES:
        raise TooLarge(file.name, MAX_BYTES)
    file.stream.seek(0)
    return file.stream.read()


def _listing(file: _File) -> dict[str, bool]:
    """Each member's name, and whether it holds vectors. Empty where that would mean reading a long stream through."""
    size = file.size()
    listing: dict[str, bool] = {}
    with closing(file.members()) as members:
        for each in members if size is not None else ():
            if each.is_in_tar and size and size > _SMALL:
                return {}
            listing[each.name] = holds_vectors(each.name, io.BytesIO(peek(each.stream, _GLANCE)[0]))
    return listing


def _chosen(name: str, listing: dict[str, bool], member: str | None) -> str:
    offered = [each for each, has_vectors in listing.items() if has_vectors] or list(listing)
    found = [each for each in listing if _is_named(each, member)] if member else offered
    if len(found) == 1:
        return found[0]
    if not member and not any(listing.values()):
        files = with_commas(offered[:20]) or phrase("nothing")
        raise WordlabError("There is no file of vectors in {name}. It holds: {files}.", name=name, files=files)
    problem = phrase("{name} holds {count:,} files of vectors.", name=name, count=len(offered))
    if member:
        problem = phrase("{name} has no one file called {member!r}.", name=name, member=member)
    cure = phrase("Set “File in the archive” to one of: {files}.", files=with_commas(offered[:20]))
    raise OptionError(sentences(problem, cure), "member")


def _is_named(path: str, member: str) -> bool:
    bare = member.removesuffix(".gz").removesuffix(".bz2").removesuffix(".xz")  # a member's name is unpacked too
    return not {member, bare}.isdisjoint((path, PurePosixPath(path).name))


def _read(file: _File, keep_partial: bool, max_vocab: int, member: str | None) -> tuple[str, VectorFile]:
    """A name for the run, and the vectors."""
    try:
        listing = _listing(file)
        wanted = _chosen(file.name, listing, member) if len(listing) > 1 else None
        passed: dict[str, bool] = {}
        with closing(file.members()) as members:
            for each in members:
                stream = each.stream
                notes = []
                if wanted:
                    is_wanted = each.name == wanted
                elif each.is_in_tar and not listing:
                    head, stream = peek(stream, _GLANCE)
                    passed[each.name] = holds_vectors(each.name, io.BytesIO(head))
                    is_wanted = _is_named(each.name, member) if member else passed[each.name]
                    notes = (
                        []
                        if member
                        else [phrase("Read {name}, the first file of vectors in the archive.", name=each.name)]
                    )
                else:
                    is_wanted = True
                if is_wanted:
                    if each.is_plain:
                        if not max_vocab and (file.size() or 0) > file.most_bytes:
                            raise TooLarge(file.name, file.most_bytes)
                        stream = limited(stream, file.name, file.most_bytes)
                    read = read_vectors(each.name, stream, keep_partial, max_vocab, file.most_bytes)
                    is_one_of_many = bool(member) or sum(listing.values()) > 1
                    name = PurePosixPath(each.name).name if is_one_of_many else file.name
                    return name, replace(read, notes=notes + read.notes)
        _chosen(file.name, passed, member)
        raise WordlabError("There is no file of vectors in {name}.", name=file.name)
    except TooLarge:
        problem = phrase(
            "{name} is larger than the {limit:,.0f} MiB that may be read, which is the limit.",
            name=file.name,
            limit=file.most_bytes / 2**20,
        )
        raise too_many_words(problem) from None
