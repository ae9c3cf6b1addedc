"""A run's tokenised text. Each folder holds its own name for it, and runs of one text share the bytes."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..corpus.tokenise import Tokens
from ..files import replacing
from ..tensors import read_arrays, write_arrays


def write_text(path: Path, tokens: Tokens, others: Iterable[Path]) -> None:
    """If one of `others` holds the same, `path` becomes a hard link to it, on a disk that has those."""
    arrays = {**tokens.pack(), "ids": tokens.ids.astype(np.min_scalar_type(len(tokens.words)))}
    write_arrays(path, arrays)
    for other in others:
        with suppress(OSError):  # damaged, or just deleted
            if other == path or other.stat().st_size != path.stat().st_size:
                continue
            theirs = read_arrays(other)
            if all(np.array_equal(theirs.get(name, ()), array) for name, array in arrays.items()):
                with suppress(OSError), replacing(path) as scratch:
                    scratch.hardlink_to(other)
                return


def read_text(path: Path) -> Tokens:
    """Raises OSError, ValueError or KeyError on a damaged file."""
    arrays = read_arrays(path)
    return Tokens.unpack({**arrays, "ids": arrays["ids"].astype(np.int32, copy=False)})
