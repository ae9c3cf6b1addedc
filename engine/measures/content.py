"""Content words: all but the commonest. The rule needs no list of stop words, so it serves any language."""

MOST_COMMON = 100


def n_common(vocabulary: int) -> int:
    """How many of the most frequent words are left out: 100, or a tenth of a vocabulary of under 1,000.
    Words are numbered from the most frequent, so this is also the number of the first content word."""
    return min(MOST_COMMON, vocabulary // 10)
