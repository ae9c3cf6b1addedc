"""Whether previews order settings as full runs do, by content rank on pairs within the usual window.

python -m benchmarks.previews [CORPUS]
"""

import math
import sys
from typing import Any

from scipy.stats import spearmanr
from wordlab.engine.api import load_corpus
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.measures.battery import battery
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.training.loop import fit
from wordlab.engine.training.solver import Diverged
from wordlab.engine.workbench.results import preview
from wordlab.engine.workbench.size import preview_size
from wordlab.engine.workbench.tries import RANK

from .measure import print_table

_SHARED: dict[str, list[Any]] = {"window": [2, 5], "dim": [3, 8, 200], "rate": [0.002, 0.01, 0.2], "decay": [0, 0.1]}
GRID: dict[str, dict[str, list[Any]]] = {
    "glove": {**_SHARED, "x_max": [1, 100], "power": [0, 0.5, 1.25]},
    "wordrank": {**_SHARED, "rho": ["identity", "inverse-log"], "alpha": [1000, 10_000], "bound": ["logistic"]},
}


def both_ranks(corpus: Corpus, name: str, **settings: Any) -> tuple[float, float]:
    counted = corpus.with_options(window=settings.pop("window")) if "window" in settings else corpus
    model = make_model(name, **settings)
    small = runtime.call(preview, counted, model, preview_size(runtime.machine)).last(RANK) or math.inf
    try:
        return small, battery(corpus).measure(fit(counted, model, measured=False).vectors)[RANK]
    except Diverged:
        return small, math.inf


def main() -> None:
    corpus, rows, every = load_corpus(sys.argv[1] if len(sys.argv) > 1 else "sotu"), [], {}
    for name, settings in GRID.items():
        every[name] = [usual := both_ranks(corpus, name)]
        for setting, values in settings.items():
            found = [both_ranks(corpus, name, **{setting: value}) for value in values]
            every[name] += found
            small, full = zip(usual, *found, strict=True)
            ranks = [", ".join(f"{rank:,.0f}" for rank in each) for each in (small, full)]
            rows.append(
                [name, setting, ", ".join(["default", *map(str, values)]), *ranks, f"{spearmanr(small, full)[0]:.2f}"]
            )
    print_table(["Model", "Setting", "Values", "Preview's ranks", "Full run's", "Spearman"], rows)
    every["both"] = [each for found in every.values() for each in found]
    print_table(["Model", "Settings", "Spearman"], [[n, len(f), f"{spearmanr(f)[0]:.2f}"] for n, f in every.items()])


if __name__ == "__main__":
    main()
