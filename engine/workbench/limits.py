"""The visible settings with which the workbench starts where a try of the whole text would be slow."""

from typing import Any

from ..corpus.corpus import Corpus

FRACTIONS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
VOCABULARY_CAPS = (1000, 3000, 5000, 10_000, 20_000, 50_000, 0)  # 0 keeps all
_QUICK_TOKENS = 4_000_000  # up to this many, a quick training takes a few seconds


def starting_limits(corpus: Corpus, is_crowded: bool, is_packed: bool = False) -> dict[str, Any]:
    """Values for `fraction` and `max_vocab`; empty if the whole text is quick enough."""
    tokens = corpus.tokens
    limits: dict[str, Any] = {}
    if len(tokens.ids) > _QUICK_TOKENS:
        quick = [fraction for fraction in FRACTIONS if fraction * len(tokens.ids) <= _QUICK_TOKENS]
        limits["fraction"] = max(quick, default=FRACTIONS[0])
    cap = 3000 if is_crowded else 20_000
    if is_packed:
        cap = 1000
    if (limits or is_crowded) and (tokens.frequency >= corpus.options.min_count).sum() > cap:
        limits["max_vocab"] = cap
    return limits
