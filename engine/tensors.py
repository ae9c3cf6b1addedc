"""Named arrays on disk: safetensors, with a format version and a checksum in the header."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file
from xxhash import xxh3_64

from .arrays import Array
from .files import replacing

VERSION = "2"
_WITHOUT_CHECKSUM = "1"


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    whole = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    with replacing(path) as scratch:
        try:
            save_file(whole, scratch, {"wordlab": VERSION, "xxh3": _checksum(whole)})
        except SafetensorError as error:
            raise OSError(str(error)) from None


def read_arrays(path: Path) -> dict[str, Array]:
    """Raises OSError if the file is missing, damaged or of a later version."""
    try:
        with safe_open(path, "np") as file:
            header = file.metadata() or {}
            if header.get("wordlab") not in (VERSION, _WITHOUT_CHECKSUM):
                raise OSError(f"{path.name} is not in array format {_WITHOUT_CHECKSUM} or {VERSION}")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (SafetensorError, TypeError) as error:
        raise OSError(f"{path.name}: {error}") from None
    if header["wordlab"] == VERSION and header.get("xxh3") != _checksum(arrays):
        raise OSError(f"{path.name} does not match its checksum")
    return arrays


def _checksum(arrays: Mapping[str, Array]) -> str:
    digest = xxh3_64()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.ravel().view(np.uint8).data)
    return digest.hexdigest()
