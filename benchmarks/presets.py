"""The search behind the presets: GloVe and WordRank over one grid of learning rates and weight decays, by the same
measures. docs/methods.md says how the presets follow from it.

    python -m benchmarks.presets sotu wiki2m.txt.bz2
    python -m benchmarks.presets sotu --rates auto 0.04 --decays auto --seeds 1 2 3
"""

import sys
from argparse import ArgumentParser
from itertools import product

import pandas as pd

from wordlab import engine
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.measures.questions import standard_questions
from wordlab.engine.measures.scores import Embedding, score
from wordlab.engine.models import make_model
from wordlab.engine.models.base import Model
from wordlab.engine.training.loop import Trainer
from wordlab.engine.training.monitor import Monitor
from wordlab.engine.training.placement import place

from .measure import print_table

SETTINGS = ["model", "preset", "decay", "rate"]


def trial(corpus: Corpus, monitor: Monitor, model: Model) -> dict[str, float]:
    """The measures of one training. All but the rank are × 100."""
    vectors = Trainer(corpus, model, measured=False).run().vectors
    record = monitor.measure(vectors)
    embedding = Embedding(corpus.words, vectors.pick())
    shares = {"Relatedness": record["relatedness"], "Fit of ratios": record["ratio_fit"]}
    for name, questions in standard_questions().items():
        shares[name] = score([embedding], questions, intervals=False)[0].value or float("nan")
    shares["Mean similarity"] = (shares["WS-353"] + shares["SimLex-999"]) / 2
    return {"Content rank": record["content_median"], **{name: 100 * share for name, share in shares.items()}}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="paths or catalogue names")
    parser.add_argument("--models", nargs="+", default=["glove", "wordrank"])
    parser.add_argument("--presets", nargs="+", default=["quick", "standard"])
    parser.add_argument("--rates", nargs="+", default=[0.005, 0.01, 0.02, 0.04, 0.08], help="numbers, or auto")
    parser.add_argument("--decays", nargs="+", default=[0.003, 0.006, 0.012, 0.024], help="numbers, or auto")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    args = parser.parse_args()

    for source in args.corpora:
        corpus = engine.load_corpus(source)
        monitor = Monitor(corpus)
        rows = []
        for name, preset, decay, rate, seed in product(args.models, args.presets, args.decays, args.rates, args.seeds):
            asked = make_model(name, preset=preset, decay=decay, rate=rate, seed=seed, device="cpu", threads=1)
            model = place(asked, corpus)
            settings = {"model": name, **model.values()}
            rows.append({key: settings[key] for key in SETTINGS} | trial(corpus, monitor, model))
            print(f"seed {seed}:", rows[-1], file=sys.stderr, flush=True)
        frequency = monitor.basis()["baselines"]["frequency"]["content_median"]
        print(f"{corpus.name}, means of {len(args.seeds)} seeds. Frequency's content rank is {frequency:.0f}.\n")
        means = pd.DataFrame(rows).groupby(SETTINGS).mean().round(1).reset_index()
        print_table(list(means.columns), means.to_numpy().tolist())


if __name__ == "__main__":
    main()
