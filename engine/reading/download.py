"""Fetching a catalogue corpus or a test set on request."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import WordlabError
from ..phrases import phrase, sentences

OnBytes = Callable[[int, int], None]  # bytes so far, and bytes in all (0 if unknown)


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch calls."""

    report: OnBytes
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        before = self.done
        self.done = self.done + size
        if before >> 18 != self.done >> 18 or self.done >= self.total > 0:
            self.report(min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass


def download(url: str, sha256: str, path: Path, on_bytes: OnBytes | None = None, otherwise: str = "") -> None:
    """The file appears at `path` only once it is whole and its checksum matches. `otherwise` is a sentence on what
    can be done without it."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    over_http = pooch.HTTPDownloader(progressbar=_Bar(on_bytes) if on_bytes else False, chunk_size=1 << 16, timeout=20)

    def fetch(*arguments: Any) -> None:
        """Keeps its failures apart from a wrong checksum, which pooch reports as a plain ValueError."""
        try:
            over_http(*arguments)
        except (requests.RequestException, ValueError) as error:
            is_refused = isinstance(error, requests.HTTPError) and error.response is not None
            cause = str(error).partition(" for url")[0] if is_refused else type(error).__name__
            problem = phrase(
                "Could not download {url} ({cause}). Check the connection and any proxy and try again, or save the "
                "file as {path}.",
                url=url,
                cause=cause,
                path=path,
            )
            raise WordlabError(sentences(problem, otherwise)) from None

    try:
        pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent, downloader=fetch)
    except OSError as error:
        raise WordlabError(
            "Could not save the download in {folder}: {cause}. Free some space, or set WORDLAB_HOME to another folder.",
            folder=path.parent,
            cause=error.strerror or error,
        ) from None
    except ValueError:
        raise WordlabError(
            "The download from {url} does not match its checksum, so it was discarded. Try again, or use a "
            "copy that you trust as a file of your own.",
            url=url,
        ) from None
