"""Fetching a catalogue corpus on request."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import WordlabError

OnBytes = Callable[[int, int], None]  # bytes so far, and bytes in all (0 if unknown)


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch calls."""

    report: OnBytes
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        before, self.done = self.done, self.done + size
        if before >> 18 != self.done >> 18 or self.done >= self.total > 0:
            self.report(min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass


def download(url: str, sha256: str, path: Path, on_bytes: OnBytes | None = None) -> None:
    """The file appears at `path` only once it is whole and its checksum matches."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    fetch = pooch.HTTPDownloader(progressbar=_Bar(on_bytes) if on_bytes else False, chunk_size=1 << 16, timeout=20)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent, downloader=fetch)
    except ValueError:
        raise WordlabError(
            f"The download from {url} does not match its checksum, so it was discarded. Try again, or use a copy "
            "that you trust as a file of your own."
        ) from None
    except OSError as error:  # requests' errors are OSErrors too
        raise WordlabError(
            f"Could not download {url} ({type(error).__name__}). Check the connection and try again, or save the "
            f"file as {path}. The sotu corpus and the synthetic texts need no network."
        ) from None
