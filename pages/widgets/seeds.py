"""Further seeds of the runs on show. They are saved runs too, and join their model without being chosen."""

from collections.abc import Sequence
from functools import partial

from wordlab.engine.analysis.compare import reseeded, seeds_of
from wordlab.engine.storage.manifest import ACTIVE, Status
from wordlab.engine.storage.run import Run

from ..charts.look import GREY, Pen
from ..shell.visitor import workspace
from . import actions
from .progress import follow
from .run_picker import Shown, start

MOST_SEEDS = 5


def _seeds(run: Run, *statuses: Status) -> list[Run]:
    return seeds_of(run, [other for other in workspace().runs()[0] if workspace().status(other) in statuses])


def finished_seeds(run: Run) -> list[Run]:
    """The run itself first. One that is unfinished stands alone, since its seeds have trained for longer."""
    return _seeds(run, Status.FINISHED) if workspace().status(run) is Status.FINISHED else [run]


def add_seeds(runs: Sequence[Run], count: int) -> None:
    for run in runs:
        models = reseeded(_seeds(run, Status.FINISHED, *ACTIVE), count)
        start(run.corpus, models, longer=run.manifest.longer)


def offer_seeds(runs: Sequence[Shown]) -> None:
    """Shows those that are training, or else a button for more."""
    if training := [
        (run, Pen(f"{e.label}, seed {run.model.seed}", GREY)) for e in runs for run in _seeds(e.run, *ACTIVE)[1:]
    ]:
        follow(training)
        return
    wanting: list[Run] = []
    for run in [each.run for each in runs if each.run.manifest.legs and each.run.is_built_in]:
        if len(finished_seeds(run)) < MOST_SEEDS and len(seeds_of(run, wanting)) == 1:
            wanting.append(run)
    if wanting:
        count, label = (
            (1, "Train another seed of each") if workspace().in_class else (2, "Train two more seeds of each")
        )
        on = [(run.id, len(finished_seeds(run))) for run in wanting]
        actions.button(label, partial(add_seeds, wanting, count), on, icon=":material/casino:")
