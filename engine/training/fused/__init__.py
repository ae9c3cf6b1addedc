"""The compiled CPU step, and each model's slopes for it."""
