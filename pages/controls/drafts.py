"""What a visitor has pasted, uploaded or pointed to. It outlasts a reload: the server holds it, for its owner only,
and the view holds its name."""

import hashlib
import threading
from pathlib import Path
from typing import Any

import streamlit as st
from cachetools import LRUCache

from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.phrases import phrase
from wordlab.engine.reading.source import Source

from ..language import translated
from ..shell.visit import visit
from ..shell.visitor import workspace

Draft = Source | Path | Corpus
_MOST = 200_000_000  # bytes, of all visitors together


def _size(draft: Draft) -> int:
    if isinstance(draft, Source):
        return 1000 + sum(len(data) for _, data in draft.files)
    return draft.memory if isinstance(draft, Corpus) else 1000


_drafts: LRUCache[tuple[str, str, str], Draft] = LRUCache(_MOST, _size)  # by owner, kind and name
_lock = threading.Lock()


def keep(kind: str, draft: Draft | None) -> str:
    """Gives its name. One that is too large for the server lasts as long as it is this tab's last of its kind."""
    if draft is None:
        visit().drafts.pop(kind, None)
        return ""
    name = hashlib.sha256(ascii(getattr(draft, "key", draft)).encode()).hexdigest()[:16]
    visit().drafts[kind] = name, draft
    if _size(draft) <= _MOST // 5:
        with _lock:
            _drafts[workspace().owner, kind, name] = draft
    return name


def last_name(kind: str) -> str:
    return visit().drafts.get(kind, ("", None))[0]


def recall(kind: str, name: str) -> Any:
    """None if it is another's, or is no longer held."""
    if name and name == last_name(kind):
        return visit().drafts[kind][1]
    with _lock:
        return _drafts.get((workspace().owner, kind, name))


def uploader(label: str, kind: str, field: str, **options: Any) -> Source | None:
    """Files whose name goes into that field of the view. Gives the view's files if the box does not list them."""
    tab = visit()
    name = tab.view.get(field)
    boxes, in_box = st.session_state.get(f"box-{kind}", (0, ""))
    if in_box and in_box != name:  # a box can only be emptied by drawing a new one
        boxes += 1
        st.session_state[f"box-{kind}"] = boxes, ""
    key = f"{kind}-{boxes}"

    def take() -> None:
        files = tuple(sorted((file.name, file.getvalue()) for file in st.session_state[key]))
        title, _ = max(files, key=lambda file: len(file[1]), default=("", b""))
        if len(files) > 1:
            title = phrase("{file} and {count} more", file=title, count=len(files) - 1)
        before = recall(kind, name)
        if field == "draft" and before and not dict(before.files).keys() & dict(files).keys():
            tab.show(tab.view.without("where"))  # that test was for the columns of files that have all gone
        taken = keep(kind, Source(title, files) if files else None)
        tab.change(**{field: taken})
        st.session_state[f"box-{kind}"] = boxes, taken

    options = {option: translated(each) for option, each in options.items()}
    listed = st.file_uploader(translated(label), accept_multiple_files=True, key=key, on_change=take, **options)
    return None if listed else recall(kind, name)
