"""Whether a model's fast paths still mirror its mathematics.

Fused slopes, the quick exact losses and the papers' solvers are twins of a `loss`, written by hand. Each was checked
against the very source that is named here by its digest. So a subclass that overrides that mathematics, or an edit to
the model's own file, gets no twin and trains by autograd: what you read is what runs.

After changing a built-in loss for good, change its twins, and put here the digest that the tests then report.
"""

import ast
import hashlib
import inspect
import textwrap
from collections.abc import Callable
from functools import cache

from ..models.base import Model
from ..models.glove import GloVe
from ..models.sgns import SGNS
from ..models.skipgram import SkipGram
from ..models.stepping_stones import SquaredError
from ..models.wordrank import WordRank

MIRRORED: dict[type[Model], dict[str, str]] = {
    GloVe: {"loss": "5725c0af"},
    WordRank: {"loss": "6ee2ea1a", "xi": "301e3d36", "transform": "53662213", "rival_weights": "88714743"},
    SkipGram: {"loss": "f6985cb0", "rival_weights": "88714743"},
    SGNS: {"loss": "d7315924"},
    SquaredError: {"loss": "18f7ce2e"},
}


def mirrored(model: Model) -> type[Model] | None:
    """The class whose twins serve this model, if any do."""
    for owner, digests in MIRRORED.items():
        is_inherited = all(getattr(type(model), name, None) is getattr(owner, name) for name in digests)
        if is_inherited and all(digest(getattr(owner, name)) == known for name, known in digests.items()):
            return owner
    return None


@cache
def digest(method: Callable[..., object]) -> str:
    """Of a method's statements, whatever its comments and layout. Empty if it has no source, as in a notebook."""
    try:
        statements = ast.parse(textwrap.dedent(inspect.getsource(method))).body[0].body  # type: ignore[attr-defined]
    except (OSError, TypeError, SyntaxError, AttributeError):
        return ""
    code = [ast.unparse(each) for each in statements if not isinstance(each, ast.Expr)]
    return hashlib.sha256("\n".join(code).encode()).hexdigest()[:8]
