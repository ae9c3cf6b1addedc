"""Named arrays on disk: safetensors, with a format version in the header."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from .arrays import Array
from .files import replacing

VERSION = "1"


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    with replacing(path) as scratch:
        try:
            save_file({name: np.ascontiguousarray(a) for name, a in arrays.items()}, scratch, {"wordlab": VERSION})
        except SafetensorError as error:
            raise OSError(str(error)) from None


def read_arrays(path: Path) -> dict[str, Array]:
    """Raises OSError if the file is missing, damaged or of another version."""
    try:
        with safe_open(path, "np") as file:
            if (file.metadata() or {}).get("wordlab") != VERSION:
                raise OSError(f"{path.name} is not in array format {VERSION}")
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (SafetensorError, TypeError) as error:
        raise OSError(f"{path.name}: {error}") from None
