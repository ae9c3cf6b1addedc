"""Named arrays on disk: safetensors, with a format version in the header."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from .arrays import Array
from .files import replacing
from .uncached import write_uncached

VERSION = "1"


def write_arrays(path: Path, arrays: Mapping[str, Array], uncached: bool = False) -> None:
    """`uncached` is for a file that may never be read, written while the cores have other work."""
    whole = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with replacing(path) as scratch:
        if uncached and all(a.dtype == "<f4" for a in whole.values()) and write_uncached(scratch, _pieces(whole)):
            return
        try:
            save_file(whole, scratch, {"wordlab": VERSION})
        except SafetensorError as error:
            raise OSError(str(error)) from None


def _pieces(floats: Mapping[str, Array]) -> list[Array]:
    """The bytes that save_file would write. The library hands them over only as a copy, in fresh pages."""
    header: dict[str, object] = {"__metadata__": {"wordlab": VERSION}}
    pieces, end = [], 0
    for name, array in sorted(floats.items()):
        header[name] = {"dtype": "F32", "shape": array.shape, "data_offsets": (end, end := end + array.nbytes)}
        pieces.append(array.ravel().view(np.uint8))
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return [np.frombuffer(len(text).to_bytes(8, "little") + text, np.uint8), *pieces]


def read_arrays(path: Path) -> dict[str, Array]:
    """Raises OSError if the file is missing, damaged or of another version."""
    try:
        with safe_open(path, "np") as file:
            if (file.metadata() or {}).get("wordlab") != VERSION:
                raise OSError(f"{path.name} is not in array format {VERSION}")
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (SafetensorError, TypeError) as error:
        raise OSError(f"{path.name}: {error}") from None
