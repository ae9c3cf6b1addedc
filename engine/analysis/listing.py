"""Runs in a list: what to call each, and which to show first."""

from collections.abc import Sequence

from ..phrases import phrase, with_commas
from ..settings import spelled
from ..storage.manifest import Status
from ..storage.run import Run
from ..storage.trained import Trained
from .seeds import seeds_of

_MOST_NAMED = 3  # settings in a name
STATUS_TITLES = {
    Status.TRAINING: phrase("training"),
    Status.PAUSED: phrase("paused"),
    Status.FINISHED: phrase("finished"),
    Status.STOPPED: phrase("stopped"),
    Status.INTERRUPTED: phrase("interrupted"),
    Status.DIVERGED: phrase("diverged"),
    Status.COLLAPSED: phrase("collapsed"),
    Status.FAILED: phrase("failed"),
}


def changed_settings(run: Trained) -> dict[str, str]:
    """Those that were moved from their defaults, each with its value, as in {"window": "window 5"}."""
    if not run.has_text:
        return {}
    manifest = run.manifest
    moved = {**manifest.options.changes(), **manifest.asked}
    changed = {name: f"{name} {_short(spelled(value, 3))}" for name, value in moved.items()}
    if manifest.longer:
        changed["longer"] = phrase("longer by {epochs}", epochs=sum(manifest.longer))
    return changed


def names(runs: Sequence[Trained]) -> list[str]:
    """Each run's name, and what tells it from the others of that name: "GloVe (window 5)" beside "GloVe"."""
    traits = [{"corpus": run.manifest.corpus_title} | changed_settings(run) for run in runs]
    found = []
    for run, own in zip(runs, traits, strict=True):
        namesakes = [other for each, other in zip(runs, traits, strict=True) if each.manifest.name == run.manifest.name]
        sharing = {key: sum(other.get(key) == value for other in namesakes) for key, value in own.items()}
        rarest = sorted((key for key in own if sharing[key] < len(namesakes)), key=sharing.__getitem__)[:_MOST_NAMED]
        apart = with_commas(value for key, value in own.items() if key in rarest)
        found.append(_with_detail(run.manifest.name, apart) if apart else run.manifest.name)
    return found


def distinct_names(runs: Sequence[Trained]) -> list[str]:
    """For figures. As `names`, with how a run ended if it has not finished, and a number if that name is taken."""
    found: list[str] = []
    for run, name in zip(runs, names(runs), strict=True):
        if run.status is not Status.FINISHED:
            name = _with_detail(name, STATUS_TITLES[run.status] if run.failure else phrase("unfinished"))
        found.append(_with_detail(name, str(len(found) + 1)) if name in found else name)
    return found


def first_to_show(runs: Sequence[Run]) -> list[Run]:
    """Of runs listed newest first, those that were last started together, in their order. A lone run, as from the
    command line, is joined by the newest of another model on the same counts."""
    batch = _latest_batch(runs)
    if len(batch) > 1 or not batch[0].has_text:
        return batch
    lone = batch[0].manifest
    same_counts = [
        run for run in runs if (run.manifest.fingerprint, run.manifest.options) == (lone.fingerprint, lone.options)
    ]
    rivals = [run for run in same_counts if run.model.name != lone.model.name]
    return sorted([*batch, *rivals[:1]], key=lambda run: run.manifest.created)


def _latest_batch(runs: Sequence[Run]) -> list[Run]:
    """A batch that only adds seeds to earlier runs gives way to the batch that those came from."""
    batch = [run for run in runs if run.manifest.batch == runs[0].manifest.batch]
    earlier = [run for run in runs if run not in batch]
    originals = [next(iter(seeds_of(run, earlier)[1:]), None) for run in batch]
    if not originals[0] or not all(originals):
        return batch[::-1]
    first = next(at for at, run in enumerate(earlier) if run.manifest.batch == originals[0].manifest.batch)
    return _latest_batch(earlier[first:])


def _with_detail(name: str, detail: str) -> str:
    return phrase("{name} ({detail})", name=name, detail=detail)


def _short(value: str) -> str:
    return value if len(value) <= 24 else f"{value[:23]}…"
