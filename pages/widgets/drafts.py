"""Pasted text that outlasts a reload. It is too long for the address, so the server holds it, for its owner only, and
the address holds its name."""

import hashlib
import threading

from cachetools import LRUCache

from ..shell.visitor import workspace
from . import link

_MOST = 50_000_000  # characters, of all visitors together
_drafts: LRUCache[tuple[str, str], str] = LRUCache(_MOST, lambda text: len(text) + 200)
_lock = threading.Lock()


def recall_draft() -> str:
    """The text that the address named when this visit began, if the server still has it."""
    key = workspace().owner, "".join(link.opened("draft")[-1:])
    with _lock:
        return _drafts.get(key, "")


def keep_draft(text: str) -> None:
    is_kept = 0 < len(text) < _MOST // 5
    name = hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]
    if is_kept:
        key = workspace().owner, name
        with _lock:
            _drafts[key] = text
    link.publish("draft", [name] if is_kept else [])
