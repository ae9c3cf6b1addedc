"""A model of your own, raced against GloVe: python examples/own_model.py [CORPUS]"""

import sys

import numpy as np

from wordlab import engine


class Absolute(engine.GradientModel):
    """Fits log counts by absolute error, so that one odd count pulls no harder than any other."""

    def weights(self, counts):
        return np.sqrt(counts.values)

    def targets(self, values):
        return np.log(values)

    def loss(self, group):
        return (group.score - group.target).abs()


corpus = engine.load_corpus(sys.argv[1] if len(sys.argv) > 1 else "sotu", max_vocab=3000)
for model in (Absolute, engine.GloVe):
    run = engine.train(corpus, model, preset="quick")
    print(f"{run.model.title}: content rank {engine.ranks(run, words='content')['median']:.0f}")
