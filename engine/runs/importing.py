"""Bringing in a file, whichever kind it is."""

from pathlib import Path

from ..corpus.source import Source
from .archive import import_archive, is_archive
from .run import Run
from .vector_files import import_vectors


def import_file(file: str | Path | Source, out: str | Path | None = None, keep_partial: bool = False) -> Run:
    """Make a run from word2vec or GloVe vectors, or from a run that was exported whole."""
    source = file if isinstance(file, Source) else Source.from_path(Path(file).expanduser())
    folder = Path(out).expanduser() if out else None
    if len(source.files) == 1 and is_archive(source.files[0][1]):
        return import_archive(*source.files[0], folder, source.most_bytes * 4)
    return import_vectors(source, folder, keep_partial)
