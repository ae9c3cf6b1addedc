"""Maps of several runs that line up, so that a word is in about the same place on each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, unit_rows
from ..errors import WordlabError
from ..memo import memo
from ..phrases import phrase
from ..service.task import Task
from .compare import nearest_places, overlap, rows_of, shared_words
from .layout import as_they_are, place, shared_layout
from .projection import alignment, kept_neighbours, pca, place_beside
from .snapshot import Snapshot
from .topics import Clusters, named_clusters, telling, topical_words

MOST_PLAYED = 500  # words


@dataclass(frozen=True, eq=False)
class Sheet:
    """The words to draw, which all of the runs have, and each run's unit vectors for them."""

    words: list[str]
    units: list[Array]
    key: tuple[object, ...]
    places: list[int]  # each word's, in the first run's order of frequency

    @cached_property
    def clusters(self) -> Clusters:
        return named_clusters(self.words, self.units)


@dataclass(frozen=True, eq=False)
class Map:
    words: list[str]  # the sheet's, and then any others that were asked for
    points: Array
    kept: float  # the share of each word's true neighbours that are its neighbours in the picture


@memo(16)
def sheet(snapshots: Sequence[Snapshot], most: int, topical: bool = True, only: Sequence[str] = ()) -> Sheet:
    """Topical words, or else the most frequent; or `only` these. Imported vectors have no counts to tell topics by."""
    shared = shared_words(snapshots)
    texts = [snapshot.corpus for snapshot in snapshots if snapshot.run.has_text]
    if only:
        words = [word for word in only if all(word in snapshot.corpus.index for snapshot in snapshots)]
        if len(words) < 3:
            raise WordlabError("A map needs at least three words that every run has. Add some to your list.")
    elif topical and texts:
        among = np.sort([texts[0].index[word] for word in shared])
        if len(better := among[telling(texts[0])[among]]) >= most:
            among = better
        words = [texts[0].words[number] for number in topical_words(texts[0].counts, most, among=among)]
    else:
        words = shared[:most]
    units = [rows_of(snapshot, words) for snapshot in snapshots]
    index = snapshots[0].corpus.index
    key = (*(snapshot.key for snapshot in snapshots), *words)
    return Sheet(words, units, key, [index[word] for word in words])


def is_flat(snapshot: Snapshot) -> bool:
    """Such vectors need no projection."""
    return snapshot.run.model.dim <= 2


def lay_out(
    snapshots: Sequence[Snapshot], sheet: Sheet, dims: int, extra: Sequence[str], layouts: Sequence[Array] | None
) -> list[Map]:
    """By these layouts of the sheet, or else by PCA. `extra` words are added without moving the rest."""
    maps = []
    target = None
    for at, (snapshot, unit) in enumerate(zip(snapshots, sheet.units, strict=True)):
        words = list(dict.fromkeys([*sheet.words, *(word for word in extra if word in snapshot.corpus.index)]))
        if is_flat(snapshot):
            points = as_they_are(snapshot.embedding.matrix[[snapshot.corpus.index[word] for word in words]])
            points = np.pad(points, ((0, 0), (0, dims - 2)))
        else:
            more = rows_of(snapshot, words[len(unit) :])
            linear = pca(unit, dims)
            fitted = layouts[at] if layouts else linear(unit)
            added = place_beside(more, unit, fitted) if layouts else linear(more)
            target = fitted if target is None else target
            points = alignment(fitted, target)(np.concatenate([fitted, added]))
        maps.append(Map(words, points, _kept(sheet, at, points[: len(unit)].astype(np.float32).tobytes())))
    return maps


@memo(32)
def _kept(sheet: Sheet, at: int, points: bytes) -> float:
    return kept_neighbours(sheet.units[at], np.frombuffer(points, np.float32).reshape(len(sheet.words), -1))


@memo(8)
def _start(sheet: Sheet) -> Array:
    return shared_layout(sheet.units)


@memo(16)
def t_sne(task: Task, sheet: Sheet) -> list[Array]:
    """A picture for each run that needs nothing compiled, and so can stand in for UMAP's at once."""
    with task.turn():
        return [place(unit, _start(sheet)) for unit in sheet.units]


@memo(8)
def films(task: Task, snapshots: Sequence[Snapshot], sheet: Sheet) -> list[dict[int, Array]]:
    """For each run, the sheet's points at every kept epoch up to its snapshot's. All start from one picture."""
    found: list[dict[int, Array]] = []
    for snapshot in snapshots:
        numbers = [snapshot.corpus.index[word] for word in sheet.words]
        found.append({})
        for epoch in [epoch for epoch in snapshot.run.manifest.snapshots if epoch <= snapshot.epoch]:
            with task.turn():
                vectors = snapshot.run.vectors(epoch).pick(snapshot.kind)[numbers]
                found[-1][epoch] = place(vectors if is_flat(snapshot) else unit_rows(vectors), _start(sheet), 40)
        task.progress = len(found) / len(snapshots)
    return found


def with_more_words(
    snapshot: Snapshot, sheet: Sheet, film: dict[int, Array], extra: Sequence[str]
) -> tuple[list[str], dict[int, Array]]:
    """Each other word travels with the sheet's words that it ends nearest to."""
    more = [word for word in dict.fromkeys(extra) if word in snapshot.corpus.index and word not in sheet.words]
    tables = rows_of(snapshot, more), rows_of(snapshot, sheet.words)
    return sheet.words + more, {epoch: np.vstack([at, place_beside(*tables, at)]) for epoch, at in film.items()}


@memo(16)
def colouring(sheet: Sheet, by: str) -> tuple[Clusters | None, str]:
    """Groups of the sheet's words, and if they are ordered bands, what those mean."""
    every = np.arange(len(sheet.words))
    if by == "frequency":
        names = [
            phrase("commonest quarter"),
            phrase("second quarter"),
            phrase("third quarter"),
            phrase("rarest quarter"),
        ]
        quarters = 4 * np.argsort(np.argsort(sheet.places)) // len(every)
        return Clusters(sheet.words, quarters, names), phrase("Frequency among these words:")
    if by == "disagreement" and len(sheet.units) > 1:
        shared = overlap(*(nearest_places(unit, every) for unit in sheet.units[:2]))
        names = [phrase("70% or more"), "40–60%", phrase("under 40%")]
        bands = np.digitize(-shared, (-0.65, -0.35))
        return Clusters(sheet.words, bands, names), phrase("Neighbours that both runs share:")
    return sheet.clusters if by == "cluster" else None, ""
