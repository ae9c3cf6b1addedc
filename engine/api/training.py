"""Training and saving runs."""

import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from ..corpus.corpus import Corpus
from ..corpus.options import READING_OPTIONS, CorpusOptions
from ..errors import WordlabError
from ..models import make_model
from ..models.base import Model
from ..paths import user_path
from ..service.runtime import runtime
from ..storage.manifest import Status
from ..storage.run import Run
from .texts import as_corpus


def train(
    corpus: Corpus | str | Path,
    model: str | type[Model] | Model = "wordrank",
    *,
    out: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> Run:
    """Train a model and save the run.

    Args:
        corpus: From `load_corpus`, or a path or catalogue name.
        model: A name such as "glove", or a class or an instance, which may be your own.
        out: The run's folder; by default it goes among the saved runs, where the app finds it.
        progress: Whether to show a progress bar.
        **settings: The model's settings, such as `dim`, `preset` or `seed`. `wordlab settings MODEL` lists them.

    Returns:
        The run. One that diverges or collapses is returned too: see its `status` and `message`.
    """
    chosen = make_model(model, **settings)
    (run,) = runtime.start(as_corpus(corpus), [chosen], folder=user_path(out) if out else None)
    return _follow(run, progress)


def resume(run: Run, epochs: int = 0, *, progress: bool = True, model: type[Model] | Model | None = None) -> Run:
    """Finish a run that was stopped or interrupted, or train a finished one for longer.

    Args:
        run: The run, which is also returned.
        epochs: How many to add to a finished run.
        progress: Whether to show a progress bar.
        model: The class again, for a run of your own model that was opened from disk.
    """
    if model is not None:
        run.adopt(model)
    runtime.resume(run, epochs)
    return _follow(run, progress)


def sweep(
    corpus: Corpus | str | Path,
    model: str | type[Model] | Model,
    values: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int = 1,
    progress: bool = True,
    **settings: Any,
) -> list[Run]:
    """Train and save a run for every combination of some settings' values, from each of several seeds.

    Args:
        corpus: As in `train`.
        model: As in `train`.
        values: The values to try for each setting of the model or of counting, as in {"window": [2, 10]}.
        seeds: How many seeds, counted from `seed`, which is 0 unless given.
        progress: Whether to show a progress bar.
        **settings: The model's other settings, the same in every run.

    Returns:
        The runs, with each combination's seeds together. Pass them to `table`.
    """
    values = values or {}
    corpus = as_corpus(corpus)
    usual = make_model(model, **settings)
    plans = []
    if reading := [name for name in values if name in READING_OPTIONS]:
        raise WordlabError(f"{reading[0]} changes how the text is read. Load a corpus for each of its values instead.")
    if (
        not isinstance(seeds, int)
        or seeds < 1
        or any(isinstance(v, str | int | float) or not len(v) for v in values.values())
    ):
        raise WordlabError('Give a list for each setting, as in {"window": [2, 10]}, and 1 or more seeds.')
    for *chosen, offset in product(*values.values(), range(seeds)):  # so that a mistake is found before any training
        tried = dict(zip(values, chosen, strict=True))
        counting = {name: tried.pop(name) for name in CorpusOptions.specs() if name in tried}
        varied = usual.with_values(tried)
        plans.append((corpus.with_options(**counting), varied.with_values({"seed": varied.seed + offset})))
    return [train(*plan, progress=False) for plan in tqdm(plans, usual.title, disable=not progress)]


def _follow(run: Run, progress: bool) -> Run:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    pace = 0.1 if sys.stderr.isatty() or "ipykernel" in sys.modules else 5  # spare a log file
    try:
        with tqdm(
            total=1, desc=run.model.title, bar_format=layout, disable=not progress, mininterval=pace, miniters=0
        ) as bar:
            while not runtime.wait(run, 0.1):
                if job := runtime.job(run):
                    loss = f"J {run.history[-1]['loss']:.5g}" if run.history and "loss" in run.history[-1] else ""
                    bar.set_postfix_str(job.doing or loss, refresh=False)
                    bar.update(job.progress - bar.n)
            bar.set_postfix_str(run.status, refresh=False)
            bar.n = 1 if run.status is Status.FINISHED else bar.n
    except KeyboardInterrupt:
        if job := runtime.job(run):
            job.stop()
        runtime.wait(run, 1)
        print(f"Stopped. To go on: wordlab resume {run.folder}", file=sys.stderr)
        raise
    if run.status is Status.FAILED:
        raise WordlabError(run.message)
    return run
