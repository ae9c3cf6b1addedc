"""Measures of trained vectors, on plain arrays: true ranks, the fit of counts, similarity and analogy scores."""
