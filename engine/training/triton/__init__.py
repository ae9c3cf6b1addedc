"""The fused step on an NVIDIA GPU, for GloVe and WordRank. Only this package imports Triton."""
