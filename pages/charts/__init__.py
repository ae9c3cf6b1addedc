"""Charts, each a pure function from arrays to a figure."""
