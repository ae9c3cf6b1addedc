"""numba's disk cache, made safe against damage."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from xxhash import xxh3_64_digest

_DIGEST = 8  # bytes


class _CheckedFiles(IndexDataCacheFile):
    """A checksum follows each kernel, where numba does not read. Damaged machine code would crash the process."""

    def _dump(self, obj: Any) -> bytes:
        data: bytes = super()._dump(obj)
        return data + xxh3_64_digest(data)

    def _load_data(self, name: str) -> Any:
        data = Path(self._data_path(name)).read_bytes()
        return super()._load_data(name) if data[-_DIGEST:] == xxh3_64_digest(data[:-_DIGEST]) else None


class KernelCache(FunctionCache):
    """A damaged or unwritable file costs one compilation. numba's own cache would raise on every later start."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # reading a damaged index can raise almost anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(sig, data)
