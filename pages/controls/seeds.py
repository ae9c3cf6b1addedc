"""Further seeds of the runs on show. A saved run's are saved too, and join it without being chosen. The view lists
the seeds, and any that are not saved here are trained in memory, so that a link gives the same figures anywhere."""

from collections.abc import Sequence
from functools import partial

from wordlab.engine.analysis.seeds import more_seeds, reseeded, seeds_of
from wordlab.engine.phrases import phrase
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.pins import Credit
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.trained import Trained

from ..charts.look import GREY, Pen
from ..display import tasks
from ..display.progress import follow
from ..language import tr
from ..shell.visit import change, visit
from ..shell.visitor import workspace
from . import actions
from .run_picker import MOST, Shown, start

MOST_SEEDS = 5
_KEY_LENGTH = 8


def _saved_seeds(run: Trained, *statuses: Status) -> list[Trained]:
    return seeds_of(run, [other for other in workspace().runs()[0] if workspace().status(other) in statuses])


def _key(run: Trained) -> str:
    return run.manifest.request_key(seed=0)[:_KEY_LENGTH]


def _with_seed(label: str, run: Trained) -> str:
    return phrase("{run}, seed {seed}", run=label, seed=run.model.seed)


def _listed(run: Trained) -> list[int]:
    for entry in visit().shared.seeded:
        key, *seeds = entry.split(" ")
        if key == _key(run):
            return [int(seed) for seed in seeds[:MOST_SEEDS] if seed.isdecimal()]
    return []


def _list(seeds: Sequence[tuple[Trained, Sequence[int]]]) -> None:
    entries = {entry.partition(" ")[0]: entry for entry in visit().shared.seeded}
    for run, numbers in seeds:
        if len(numbers) > 1:
            entries[_key(run)] = " ".join([_key(run), *map(str, numbers)])
    change(seeded=tuple(entries.values())[-MOST:])


def _finished_seeds(run: Trained) -> list[Trained]:
    """One that is unfinished stands alone, since its seeds have trained for longer."""
    if workspace().status(run) is not Status.FINISHED or not run.has_text:
        return [run]
    found = _saved_seeds(run, Status.FINISHED) if isinstance(run, Run) else [run]
    missing = sorted(set(_listed(run)) - {each.model.seed for each in found})
    if missing and run.is_built_in:
        found += tasks.result_of(f"seeds {run.id}", tr("Training more seeds"), more_seeds, workspace(), run, missing)
    return seeds_of(run, found)


def finished_seeds(runs: Sequence[Shown]) -> list[list[Trained]]:
    """For each run, itself and then its other seeds. Pins from here on name them all."""
    sides = [_finished_seeds(each.run) for each in runs]
    _list([(side[0], [run.model.seed for run in side]) for side in sides])
    visit().drawing.credits = [
        Credit.of(run, _with_seed(each.label, run) if len(side) > 1 else each.label)
        for each, side in zip(runs, sides, strict=True)
        for run in side
    ]
    return sides


def _add_seeds(sides: Sequence[Sequence[Trained]], count: int) -> None:
    in_memory = []
    for side in sides:
        run = side[0]
        seeds = [each.model.seed for each in side]
        if isinstance(run, Run):
            models = reseeded([*_saved_seeds(run, Status.FINISHED, *ACTIVE), *side], count)
            start(run.corpus, models, longer=run.manifest.longer)
        else:
            seeds += [model.seed for model in reseeded(side, count)]
        in_memory.append((run, seeds))
    _list(in_memory)


def offer_seeds(runs: Sequence[Shown], sides: Sequence[Sequence[Trained]]) -> None:
    """Shows those that are training, or else a button for more."""
    training = [
        (seed, Pen(_with_seed(each.label, seed), GREY))
        for each in runs
        for seed in _saved_seeds(each.run, *ACTIVE)[1:]
        if isinstance(seed, Run)
    ]
    if training:
        follow(training)
        return
    wanting = {
        _key(side[0]): side
        for side in sides
        if side[0].manifest.legs
        and side[0].is_built_in
        and side[0].status is Status.FINISHED
        and len(side) < MOST_SEEDS
    }
    if wanting:
        count = 1 if workspace().in_class else 2
        label = phrase("Train another seed of each") if count == 1 else phrase("Train two more seeds of each")
        on = [(side[0].id, len(side)) for side in wanting.values()]
        actions.button(label, partial(_add_seeds, list(wanting.values()), count), on, icon=":material/casino:")
