"""Each starter formula beside the built-in model that it spells out, at `quick`, measured every epoch.
Times are of the training alone, and the median of three.

    python -m benchmarks.formulas [CORPUS]
"""

import time
from argparse import ArgumentParser
from statistics import median

from wordlab.engine import load_corpus
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.models import make_model
from wordlab.engine.models.base import Model
from wordlab.engine.models.formula import STARTERS
from wordlab.engine.training.loop import Trainer
from wordlab.engine.training.placement import place

from .measure import print_table

BUILT_IN = {"GloVe": "glove", "WordRank": "wordrank", "Skip-gram": "skipgram"}
ROUNDS = 3


def cost(corpus: Corpus, model: Model) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and the content rank that they buy."""
    began = time.perf_counter()
    began_cpu = time.process_time()
    history = Trainer(corpus, place(model, corpus)).run().history
    return time.perf_counter() - began, time.process_time() - began_cpu, history[-1]["content_median"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="sotu")
    corpus = load_corpus(parser.parse_args().corpus)
    rows = []
    for title, name in BUILT_IN.items():
        models = {
            title: make_model(name, preset="quick", device="cpu"),
            f"{title}, typed": make_model("formula", preset="quick", device="cpu", **STARTERS[title]),
        }
        for label, model in models.items():
            costs = [cost(corpus, model) for _ in range(ROUNDS)]
            seconds, cpu_seconds, rank = map(median, zip(*costs, strict=True))
            rows.append([label, f"{seconds:.1f}", f"{cpu_seconds:.1f}", f"{rank:.0f}"])
    print_table(["Model", "Seconds", "CPU seconds", "Content rank"], rows)


if __name__ == "__main__":
    main()
