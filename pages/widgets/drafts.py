"""Pasted text and uploads that outlast a reload. The server holds them, for their owner only, and the address holds
their name."""

import threading

from cachetools import LRUCache
from wordlab.engine.reading.source import PASTED, Source

from ..shell.visitor import workspace
from . import link

_MOST = 200_000_000  # bytes, of all visitors together


def _size(source: Source) -> int:
    return 200 + sum(len(data) for _, data in source.files)


_drafts: LRUCache[tuple[str, str], Source] = LRUCache(_MOST, _size)
_lock = threading.Lock()


def _recall() -> Source | None:
    """What the address named when this visit began, if the server still has it."""
    key = workspace().owner, "".join(link.opened("draft")[-1:])
    with _lock:
        return _drafts.get(key)


def recall_pasted() -> str:
    return source.files[0][1].decode() if (source := _recall()) and source.name == PASTED else ""


def recall_upload() -> Source | None:
    return source if (source := _recall()) and source.name != PASTED else None


def keep_draft(source: Source | None) -> None:
    if not source or _size(source) > _MOST // 5:
        link.publish("draft", [])
        return
    key = workspace().owner, source.digest[:16]
    with _lock:
        _drafts[key] = source
    link.publish("draft", [key[1]])
