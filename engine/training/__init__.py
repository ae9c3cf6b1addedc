"""Solvers, and the trainer that runs one an epoch at a time."""
