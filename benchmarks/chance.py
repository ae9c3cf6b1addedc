"""How often the verdict names a winner between two seeds of one model, and how many words drift beyond chance between
two random halves of one text.

    python -m benchmarks.chance
"""

import os
import tempfile
from dataclasses import replace
from itertools import combinations

import pandas as pd
from wordlab.engine.analysis.drift import random_halves
from wordlab.engine.api.comparing import compare, drift
from wordlab.engine.api.texts import load_corpus
from wordlab.engine.api.training import train

from .measure import print_table


def main() -> None:
    with tempfile.TemporaryDirectory() as os.environ["WORDLAB_HOME"]:
        rows, corpus = [], load_corpus("sotu")
        for model in ("glove", "wordrank"):
            runs = [train(corpus, model, seed=seed, preset="quick", progress=False) for seed in range(7)]
            named = pd.DataFrame([compare(a, b).verdict != "unclear" for a, b in combinations(runs, 2)])
            rows.append([model, len(named), f"{named.to_numpy().sum()} of {named.size}", named.any(axis=1).sum()])
        print_table(["Model", "Pairs of seeds", "Measures with a winner", "Pairs with any winner"], rows)

        rows, eras = [], [load_corpus(name) for name in ("sotu-early", "sotu-modern")]
        for seed in (1, 2, 3):
            halves = [replace(corpus, tokens=each) for each in random_halves(eras[0].tokens, eras[1].tokens, seed)]
            a, b = (train(half, "wordrank", preset="quick", progress=False) for half in halves)
            found = drift(a, b)
            rows.append([seed, len(found), f"{(found.drift > found.noise).mean():.1%}"])
        print_table(["Split", "Words", "Beyond chance"], rows)


if __name__ == "__main__":
    main()
