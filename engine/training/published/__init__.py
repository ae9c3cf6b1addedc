"""The papers' own solvers: AdaGrad for GloVe, and two stages for WordRank."""
