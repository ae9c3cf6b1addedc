"""What live measures and snapshots cost: a run beside the same training with neither, in turns.

    python -m benchmarks.watching CORPUS… [--only MODEL-PRESET…] [--rounds N]

A run's own `watching` is only the time for which training stood still. This also counts the cores and the cache
that measuring takes from training meanwhile.
"""

import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from statistics import quantiles

from wordlab.engine.corpus.corpus import Corpus, load_corpus
from wordlab.engine.models import make_model
from wordlab.engine.models.base import Model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.solver_settings import PRESETS
from wordlab.engine.training.loop import Trainer
from wordlab.engine.training.placement import place

from .measure import print_table


def watched(corpus: Corpus, model: Model) -> tuple[float, Model]:
    """Seconds until a run has finished, and its model with nothing left on auto."""
    (run,) = runtime.start(corpus, [model])
    began = time.perf_counter()
    runtime.wait(run)
    seconds = time.perf_counter() - began
    if run.status != "finished":
        sys.exit(f"{model.title} did not finish. {run.message}")
    run.delete()
    return seconds, run.model


def bare(corpus: Corpus, model: Model) -> float:
    """Seconds until the same vectors are in memory, with nothing measured or saved."""
    began = time.perf_counter()
    Trainer(corpus, place(model, corpus), measured=False).run()
    return time.perf_counter() - began


def compare(corpus: Corpus, asked: Model, rounds: int) -> list[str]:
    """Each run is set against the mean of the bare trainings on either side of it, since machines drift."""
    _, model = watched(corpus, asked)  # counts the pairs and loads the kernels
    alone = [bare(corpus, model)]
    costs = []
    for _ in range(rounds):
        seconds, _ = watched(corpus, asked)
        alone.append(bare(corpus, model))
        costs.append(2 * seconds / sum(alone[-2:]) - 1)
    low, middle, high = quantiles(costs, method="inclusive")
    return [f"{quantiles(alone)[1]:.1f}", f"{middle:.1%}", f"{low:.1%} to {high:.1%}"]


def main() -> None:
    known = [f"{name}-{preset}" for name in ("wordrank", "glove") for preset in PRESETS]
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="paths or catalogue names")
    parser.add_argument(
        "--only", nargs="+", choices=known, default=["wordrank-quick", "wordrank-standard", "glove-standard"]
    )
    parser.add_argument("--device", default="cpu", help="cpu, cuda or mps")
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    rows = []
    if args.rounds < 2:
        parser.error("quartiles need two rounds or more")
    with tempfile.TemporaryDirectory() as os.environ["WORDLAB_HOME"]:
        for source, system in product(args.corpora, args.only):
            name, preset = system.split("-")
            model = make_model(name, preset=preset, device=args.device)
            rows.append([Path(source).name, system, *compare(load_corpus(source), model, args.rounds)])
            print(*rows[-1], file=sys.stderr, flush=True)
    print_table(["Corpus", "System", "Seconds alone", "Median cost", "Quartiles"], rows)


if __name__ == "__main__":
    main()
