"""From text to counts: catalogue, read, tokenise, vocabulary, split, co-occurrence."""
