"""Whether a model's fast paths still mirror its mathematics.

Fused slopes, the quick exact losses and the papers' solvers are twins of a `loss`, written by hand. Each was checked
against the very code that is named here by its digest. So a model whose mathematics is overridden, wrapped, patched
or edited in its own file gets no twin and trains by autograd: what you read is what runs.

After changing a built-in loss for good, change its twins, and put here the digest that the tests then report.
"""

import numpy as np

from ..models.base import Model
from ..models.code import members_digest
from ..models.glove import GloVe
from ..models.gradient import GradientModel
from ..models.sgns import SGNS
from ..models.skipgram import SkipGram
from ..models.stepping_stones import SquaredError
from ..models.wordrank import WordRank

_LOSS = ("loss", "has_rivals", "rival_count", "needs_own_importance")  # and what decides the Group that it is given
MIRRORED: dict[type[GradientModel], tuple[tuple[str, ...], str]] = {
    GloVe: (_LOSS, "40d4f22451e29350"),
    WordRank: ((*_LOSS, "targets", "rival_weights", "xi", "transform"), "ced269db0f21181d"),
    SkipGram: ((*_LOSS, "targets", "rival_weights"), "ba648c26980625c6"),
    SGNS: ((*_LOSS, "targets"), "260b6d405e729ba0"),
    SquaredError: (_LOSS, "429a706f96b572d5"),
}


def mirrored(model: Model) -> type[Model] | None:
    """The class whose twins serve this model, if any do."""
    for owner, (names, digest) in MIRRORED.items():
        if isinstance(model, owner) and members_digest(model, names) == digest:
            lacks_targets = not owner.has_rivals and model.targets(np.ones(1, np.float32)) is None
            return None if lacks_targets else owner
    return None
