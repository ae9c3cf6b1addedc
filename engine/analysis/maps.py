"""Maps of several runs that line up, so that a word is in about the same place on each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, unit_rows
from ..memo import memo
from .compare import nearest_places, overlap, rows_of, shared_words
from .projection import Linear, alignment, clusters, glide, kept_neighbours, pca, place_beside
from .view import View


@dataclass(frozen=True, eq=False)
class Sheet:
    """The most frequent words that the runs share, and each run's unit vectors for them."""

    words: list[str]
    units: list[Array]
    key: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Map:
    words: list[str]  # the sheet's, and then any others that were asked for
    points: Array


@memo(16)
def sheet(views: Sequence[View], most: int) -> Sheet:
    words = shared_words(views)[:most]
    return Sheet(words, [rows_of(view, words) for view in views], (*(view.key for view in views), most))


def lay_out(
    views: Sequence[View], sheet: Sheet, dims: int, extra: Sequence[str], umaps: Sequence[Array] | None
) -> list[Map]:
    """By UMAP's points if they are given, and else by PCA. `extra` words are added without moving the rest."""
    maps, target = [], None
    for at, (view, unit) in enumerate(zip(views, sheet.units, strict=True)):
        others = _beyond(view, sheet, extra)
        more = rows_of(view, others)
        if umaps:
            points, added = umaps[at], place_beside(more, unit, umaps[at])
        else:
            linear = _linear(sheet, dims)[at]
            points, added = linear(unit), linear(more)
        target = points if target is None else target
        maps.append(Map(sheet.words + others, alignment(points, target)(np.concatenate([points, added]))))
    return maps


@memo(16)
def _linear(sheet: Sheet, dims: int) -> list[Linear]:
    return [pca(unit, dims) for unit in sheet.units]


def _beyond(view: View, sheet: Sheet, extra: Sequence[str]) -> list[str]:
    shown = set(sheet.words)
    return [word for word in dict.fromkeys(extra) if word not in shown and word in view.corpus.index]


@memo(8)
def film(view: View, words: Sequence[str], first: View, sheet: Sheet) -> tuple[list[int], list[Array]]:
    """The kept epochs up to the view's, and these words' PCA points at each, lined up with the `first` run's map."""
    run, index = view.run, view.corpus.index
    epochs, numbers = (
        [epoch for epoch in run.manifest.snapshots if epoch <= view.epoch],
        [index[word] for word in words],
    )
    snapshots = [unit_rows(run.vectors(epoch).pick(view.kind)[numbers]) for epoch in epochs]
    frames = glide(snapshots, pca(snapshots[-1], 2))
    target = rows_of(first, sheet.words)
    turn = alignment(frames[-1][: len(sheet.words)], pca(target, 2)(target))
    return epochs, [turn(frame) for frame in frames]


def faithfulness(sheet: Sheet, dims: int, umaps: Sequence[Array] | None) -> list[float]:
    tables = umaps or [linear(unit) for linear, unit in zip(_linear(sheet, dims), sheet.units, strict=True)]
    return [_kept(sheet, at, points.astype(np.float32).tobytes()) for at, points in enumerate(tables)]


@memo(32)
def _kept(sheet: Sheet, at: int, points: bytes) -> float:
    return kept_neighbours(sheet.units[at], np.frombuffer(points, np.float32).reshape(len(sheet.words), -1))


@memo(16)
def colouring(sheet: Sheet, by: str) -> tuple[Array | None, str]:
    """A number for each of the sheet's words, and what it means; no meaning is given for clusters. Those are the
    first run's, so colouring every map by them shows whether the others keep them together."""
    every = np.arange(len(sheet.words))
    if by == "frequency":
        return np.log10(every + 1), "log₁₀ of the place by frequency"
    if by == "disagreement" and len(sheet.units) > 1:
        return 1 - overlap(
            *(nearest_places(unit, every) for unit in sheet.units[:2])
        ), "Share of neighbours that differ"
    return clusters(sheet.units[0]) if by == "cluster" else None, ""
