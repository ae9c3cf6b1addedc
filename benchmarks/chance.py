"""How often the verdict names a winner between two seeds of one model, and how many words drift beyond chance between
random halves of one text's documents.

    python -m benchmarks.chance sotu wiki2m.txt.bz2 --seeds 7
"""

from argparse import ArgumentParser
from dataclasses import replace
from itertools import combinations

import numpy as np

from wordlab.engine.analysis import verdict
from wordlab.engine.analysis.drift import drift, random_halves
from wordlab.engine.analysis.snapshot import Snapshot
from wordlab.engine.api.comparing import standard_sets
from wordlab.engine.api.texts import load_corpus
from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.corpus.tokenise import Tokens
from wordlab.engine.models import make_model
from wordlab.engine.service.runtime import runtime
from wordlab.engine.service.training import train
from wordlab.engine.storage.request import Request

from .measure import print_table


def trained(corpus: Corpus, model: str, preset: str, seed: int = 0) -> Snapshot:
    request = Request(corpus, make_model(model, preset=preset, seed=seed), watched=False)
    return Snapshot.of(runtime.call(train, request))


def seeds_against_seeds(corpus: Corpus, preset: str, seeds: int) -> list[list[object]]:
    """Each seed's figures are resampled once, and then paired as the verdict pairs them."""
    rows: list[list[object]] = []
    firsts = []
    for model in ("glove", "wordrank"):
        snapshots = [trained(corpus, model, preset, seed) for seed in range(seeds)]
        firsts.append(snapshots[0])
        figures = verdict.resampled_figures(snapshots, standard_sets())
        named = [
            [
                verdict.difference(name, [each[a]], [each[b]], len(figures)).verdict != "unclear"
                for name, each in figures.items()
            ]
            for a, b in combinations(range(seeds), 2)
        ]
        spreads = [f"{name} {np.std([one[0] for one in each], ddof=1):.2g}" for name, each in figures.items()]
        rows.append([corpus.name, model, len(named), np.any(named, axis=1).sum(), ", ".join(spreads)])
    print(
        *verdict.sentences(("GloVe", "WordRank"), verdict.verdict(firsts[:1], firsts[1:], standard_sets())), flush=True
    )
    return rows


def drift_by_chance(corpus: Corpus, seed: int) -> list[object]:
    tokens = corpus.tokens
    middle = len(tokens.starts) // 2
    parts = [
        Tokens(tokens.words, tokens.ids[starts[0] : starts[-1]], starts - starts[0])
        for starts in (tokens.starts[: middle + 1], tokens.starts[middle:])
    ]
    halves = [replace(corpus, tokens=each, origin="") for each in random_halves(parts[0], parts[1], seed)]
    found = runtime.call(drift, *(trained(half, "wordrank", "quick") for half in halves))
    return [corpus.name, seed, len(found), f"{np.mean([each.drift > each.noise for each in found]):.1%}"]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--seeds", type=int, default=7)
    parser.add_argument("--preset", default="quick")
    parser.add_argument("--splits", type=int, default=3)
    args = parser.parse_args()
    corpora = [load_corpus(name) for name in args.corpora]
    rows = [row for corpus in corpora for row in seeds_against_seeds(corpus, args.preset, args.seeds)]
    print_table(["Text", "Model", "Pairs of seeds", "With any winner", "Standard deviation over seeds"], rows)
    rows = [drift_by_chance(corpus, seed) for corpus in corpora for seed in range(1, args.splits + 1)]
    print_table(["Text", "Split", "Words", "Beyond chance"], rows)


if __name__ == "__main__":
    main()
