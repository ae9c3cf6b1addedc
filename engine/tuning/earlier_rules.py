"""What auto meant in earlier formats of a study's plan. A study's new trials must train as its old ones did."""

from typing import Any

from ..corpus.corpus import Corpus
from ..models.base import Model
from ..models.skipgram import SkipGram
from ..models.wordrank import WordRank
from ..storage.manifest import FIXED_IN_FORMAT_1
from ..training.presets import schedule, tuned


def earlier_rules(format: int, corpus: Corpus, model: Model) -> dict[str, Any]:
    """The values that auto had in that format, where they differ now."""
    if format < 3 and isinstance(model, SkipGram):
        return {"rate": 0.04, "decay": 0.003, "max_slope": 8.0}
    if format < 2 and isinstance(model, WordRank) and (model.preset, model.solver) == ("quick", "sampled"):
        return {
            **FIXED_IN_FORMAT_1[model.name],
            "draws": schedule(model, corpus, (6,), 14)["draws"],
            "rivals": tuned(model, corpus)["rivals"] - 32,
        }
    return {}
