"""Any run's measures, for whatever shows them.

A run that was trained before a measure existed gets it from its stored text and snapshots. Its ranks are taken again
too, on today's sample, so that one measure has one value. Nothing is written to the run.
"""

from typing import Any

from ..measures.battery import battery
from ..memo import memo
from ..storage.run import Run
from .snapshot import Snapshot

Record = dict[str, float]

LABELS = {
    "content_median": "Content rank",
    "content_unseen_median": "Content rank, unseen pairs",
    "relatedness": "Relatedness",
    "content_mrr": "Content MRR",
    "content_hits": "Content hits in the top 10",
    "median": "Rank over all pairs",
    "mrr": "MRR over all pairs",
    "hits": "Hits in the top 10 over all pairs",
}
_FROM_AN_OLDER_SAMPLE = ("median", "mrr", "hits")


def curve(run: Run) -> list[Record]:
    """The history. Epochs that were trained without today's measures have them only where a snapshot is kept."""
    manifest = run.manifest
    return [_up_to_date(run, record, manifest.snapshots) for record in manifest.history]


def latest(run: Run) -> Record:
    """The last record of the curve; empty before there is one."""
    manifest = run.manifest
    return _up_to_date(run, manifest.history[-1], manifest.snapshots) if manifest.history else {}


def basis(run: Run) -> dict[str, Any]:
    """As Battery.basis. Empty for imported vectors, and before a run's first record."""
    manifest = run.manifest
    if "common" in manifest.basis or not run.has_text or not manifest.history:
        return manifest.basis
    return battery(run.corpus).basis()


def _up_to_date(run: Run, record: Record, snapshots: tuple[int, ...]) -> Record:
    if "median_low" in record or "relatedness" in record or not run.has_text:
        return record
    kept = {name: value for name, value in record.items() if name not in _FROM_AN_OLDER_SAMPLE}
    if record["epoch"] not in snapshots:
        return kept
    return {**kept, **_measured(Snapshot(run, int(record["epoch"]), "sum"))}


@memo(4096)
def _measured(snapshot: Snapshot) -> Record:
    return battery(snapshot.corpus).measure(snapshot.run.vectors(snapshot.epoch))
