"""From documents to tokens, splits and counts."""
