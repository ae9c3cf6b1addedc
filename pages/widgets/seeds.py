"""Further seeds of the runs on show. A saved run's are saved too, and join it without being chosen. A try's are in
memory, and the address says how many there are."""

from collections.abc import Sequence
from functools import partial

from wordlab.engine.analysis.seeds import more_seeds, reseeded, seeds_of
from wordlab.engine.settings import Spec
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.run import Run
from wordlab.engine.storage.trained import Trained

from ..charts.look import GREY, Pen
from ..shell.visitor import workspace
from . import actions, link, tasks
from .forms import folded_value
from .progress import follow
from .run_picker import Shown, start

MOST_SEEDS = 5
_SEEDS_OF_A_TRY = Spec(1, "Seeds", "", int, low=1, high=MOST_SEEDS)


def _saved_seeds(run: Trained, *statuses: Status) -> list[Trained]:
    return seeds_of(run, [other for other in workspace().runs()[0] if workspace().status(other) in statuses])


def finished_seeds(run: Trained) -> list[Trained]:
    """The run itself first. One that is unfinished stands alone, since its seeds have trained for longer."""
    if workspace().status(run) is not Status.FINISHED:
        return [run]
    if isinstance(run, Run):
        return _saved_seeds(run, Status.FINISHED)
    count = folded_value("repeated", _SEEDS_OF_A_TRY, 1) - 1 if run.manifest.legs else 0
    return [
        run,
        *tasks.result_of(f"seeds {run.model.name}", "Training more seeds", more_seeds, workspace(), run, count),
    ]


def add_seeds(runs: Sequence[Trained], count: int) -> None:
    if not all(isinstance(run, Run) for run in runs):
        link.kept()["repeated"] = min(MOST_SEEDS, link.kept().get("repeated", 1) + count)
    for run in [run for run in runs if isinstance(run, Run)]:
        models = reseeded(_saved_seeds(run, Status.FINISHED, *ACTIVE), count)
        start(run.corpus, models, longer=run.manifest.longer)


def offer_seeds(runs: Sequence[Shown]) -> None:
    """Shows those that are training, or else a button for more."""
    training = [
        (seed, Pen(f"{each.label}, seed {seed.model.seed}", GREY))
        for each in runs
        for seed in _saved_seeds(each.run, *ACTIVE)[1:]
        if isinstance(seed, Run)
    ]
    if training:
        follow(training)
        return
    wanting: list[Trained] = []
    for run in [each.run for each in runs if each.run.manifest.legs and each.run.is_built_in]:
        is_wanted = run.status is Status.FINISHED and len(finished_seeds(run)) < MOST_SEEDS
        if is_wanted and len(seeds_of(run, wanting)) == 1:
            wanting.append(run)
    if wanting:
        count = 1 if workspace().in_class else 2
        label = "Train another seed of each" if count == 1 else "Train two more seeds of each"
        on = [(run.id, len(finished_seeds(run))) for run in wanting]
        actions.button(label, partial(add_seeds, wanting, count), on, icon=":material/casino:")
