"""The batched step, on any torch device."""
