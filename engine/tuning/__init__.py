"""Sweeps over settings, on Optuna."""
