"""A GPU beside the same machine's CPU, at the standard preset, for each corpus and model.

    python -m benchmarks.devices CORPUS… [--seeds 3] [--torch] [--max-vocab N…]

Seconds are of training itself, and then with each epoch's measures; kernels are compiled beforehand.
"""

from argparse import ArgumentParser
from statistics import fmean
from typing import Any

from engine.api import load_corpus
from engine.corpus.corpus import Corpus
from engine.measures.questions import standard_questions
from engine.measures.scores import Embedding, score
from engine.models import make_model
from engine.training.loop import Trainer, fit
from engine.training.placement import place

from .measure import print_table

WAYS = {"CPU": {"device": "cpu"}, "GPU": {"device": "cuda"}, "GPU, torch step": {"device": "cuda", "step": "torch"}}


def figures(corpus: Corpus, model: str, **settings: Any) -> list[float]:
    fitted = Trainer(corpus, place(make_model(model, **settings), corpus), overlap=True).run()
    embedding, last = Embedding(corpus.words, fitted.vectors.pick()), fitted.history[-1]
    *similarity, analogies = (score([embedding], each, False)[0].value or 0 for each in standard_questions().values())
    return [last["seconds"] - last["watching"], last["seconds"], 100 * fmean(similarity), 100 * analogies]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="paths or catalogue names")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--torch", action="store_true", help="also time the torch step on the GPU")
    parser.add_argument("--max-vocab", type=int, nargs="+", default=[0], help="to find where the GPU starts to win")
    args, rows = parser.parse_args(), []
    ways = list(WAYS.items())[: 3 if args.torch else 2]
    for corpus in (load_corpus(name, max_vocab=most) for name in args.corpora for most in args.max_vocab):
        for model in ("wordrank", "glove"):
            found = {}
            for way, settings in ways:
                fit(load_corpus("ice-steam"), make_model(model, epochs=1, draws=1000, **settings))
                runs = [figures(corpus, model, seed=seed, **settings) for seed in range(args.seeds)]
                found[way] = training, whole, similarity, analogies = [fmean(each) for each in zip(*runs, strict=True)]
                seconds = f"{training:.2f}", f"{whole:.2f}", f"{found['CPU'][1] / whole:.1f}×"
                rows.append(
                    [
                        corpus.name,
                        f"{corpus.counts.n_pairs:,}",
                        model,
                        way,
                        *seconds,
                        f"{similarity:.1f}",
                        f"{analogies:.1f}",
                    ]
                )
    print_table(
        ["Corpus", "Pairs", "Model", "On", "Training s", "With measures s", "Against CPU", "Similarity", "Analogies"],
        rows,
    )


if __name__ == "__main__":
    main()
