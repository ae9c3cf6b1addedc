"""UMAP's layouts for a page, which never waits for them."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from wordlab.engine.analysis.maps import Sheet
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.analysis.umap_client import LayoutJob, UmapSettings, projector
from wordlab.engine.arrays import Array
from wordlab.engine.errors import WordlabError
from wordlab.engine.phrases import phrase, sentences
from wordlab.engine.storage.manifest import Status

from ..display.progress import until
from ..display.text import caption
from ..shell.visitor import workspace


@dataclass(frozen=True)
class UmapFit:
    snapshots: Sequence[Snapshot]
    sheet: Sheet
    requests: Sequence[LayoutJob]

    @property
    def has_ended(self) -> bool:
        return all(request.has_ended for request in self.requests)

    @property
    def layouts(self) -> list[Array] | None:
        points = [request.points for request in self.requests if request.points is not None]
        return points if len(points) == len(self.requests) else None


def umap_fit(
    snapshots: Sequence[Snapshot], sheet: Sheet, dims: int, settings: UmapSettings, stand_in: str
) -> UmapFit | None:
    """The latest fit that is ready. While runs train, each fit is left to finish, and the last stays up."""
    kept = st.session_state
    about = ([(snapshot.run.id, snapshot.kind) for snapshot in snapshots], len(sheet.words), dims, settings)
    is_live = kept.get("umap_about") == about and any(workspace().status(v.run) is Status.TRAINING for v in snapshots)
    earlier: list[UmapFit] = kept["umap_fits"] if is_live else []
    if earlier and not earlier[-1].has_ended:
        fits = earlier
    else:
        asker = kept.setdefault("asker", uuid.uuid4().hex)
        fits = [
            *earlier[-1:],
            UmapFit(snapshots, sheet, projector.ask(sheet.units, dims, settings, asker, workspace().owner)),
        ]
    kept.update(umap_about=about, umap_fits=fits)
    if problem := next((request.error for request in fits[-1].requests if request.error), ""):
        raise WordlabError(problem)
    ready = next((fit for fit in reversed(fits) if fit.layouts), None)
    if ready is not fits[-1]:
        if ready:
            meanwhile = phrase("Meanwhile, this is an earlier epoch.")
        else:
            meanwhile = phrase("Meanwhile, this is {method}.", method=stand_in)
        until(lambda: fits[-1].has_ended, partial(_waiting, fits[-1], meanwhile))
    return ready


def _waiting(fit: UmapFit, meanwhile: str) -> None:
    doing = phrase("UMAP is working.")
    if not projector.is_ready:
        doing = phrase("UMAP is starting, which takes longest the first time.")
    elif place := min((request.place for request in fit.requests if not request.has_ended), default=0):
        doing = phrase("UMAP is number {place} in the queue.", place=place)
    caption(sentences(doing, meanwhile))
