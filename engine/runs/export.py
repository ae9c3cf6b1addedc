"""Vectors in other programs' formats. Words go most frequent first."""

from pathlib import Path
from typing import BinaryIO

from ..arrays import Array
from ..errors import WordlabError
from ..files import replacing
from .run import Run

FORMATS = ("word2vec", "word2vec-binary", "glove", "projector")


def export(run: Run, path: str | Path, format: str = "word2vec", vectors: str = "sum") -> None:
    """Write the run's latest vectors. For the Embedding Projector, `path` is a folder that gets two files."""
    if format not in FORMATS:
        raise WordlabError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    path, matrix = Path(path), run.vectors().pick(vectors)
    files = {path / part: part for part in ("vectors.tsv", "metadata.tsv")} if format == "projector" else {path: format}
    try:
        for target, form in files.items():
            if target.is_char_device() or target.is_fifo():  # such as /dev/stdout, which cannot be replaced
                with target.open("wb") as file:
                    write_vectors(file, run.words, matrix, form)
                continue
            with replacing(target.resolve()) as scratch, scratch.open("wb") as file:
                write_vectors(file, run.words, matrix, form)
    except OSError as error:
        raise WordlabError(f"Cannot write {path}: {error.strerror}. Choose another path, or free some space.") from None


def write_vectors(file: BinaryIO, words: list[str], matrix: Array, form: str) -> None:
    if form.startswith("word2vec"):
        file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
    numbers = ("\t" if form == "vectors.tsv" else " ").join(["%.7g"] * matrix.shape[1])
    for word, vector in zip(words, matrix, strict=True):
        if form == "word2vec-binary":
            file.write(f"{word} ".encode() + vector.astype("<f4").tobytes() + b"\n")
        elif form == "metadata.tsv":
            file.write(f"{word}\n".encode())
        else:
            label = "" if form == "vectors.tsv" else f"{word} "
            file.write(f"{label}{numbers % tuple(vector.tolist())}\n".encode())
