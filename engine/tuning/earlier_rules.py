"""What the defaults were in earlier formats of a study's plan. A study's new trials must train as its old ones did."""

from typing import Any

from ..corpus.corpus import Corpus
from ..models.base import Model
from ..models.formula import Formula
from ..models.glove import GloVe
from ..models.skipgram import SkipGram
from ..models.wordrank import WordRank
from ..storage.manifest import FIXED_IN_FORMAT_1, FIXED_UP_TO_FORMAT_3
from ..training.presets import schedule, tuned, two_figures, usual_decay


def earlier_rules(format: int, corpus: Corpus, model: Model) -> dict[str, Any]:
    """The values that settings had in that format unless they were given, where they differ now."""
    if format < 3 and isinstance(model, SkipGram):
        return {"rate": 0.04, "decay": 0.003, "max_slope": 8.0}
    if format < 2 and isinstance(model, WordRank) and (model.preset, model.solver) == ("quick", "sampled"):
        return {
            **FIXED_IN_FORMAT_1[model.name],
            "draws": schedule(model, corpus, (6,), 14)["draws"],
            "rivals": tuned(model, corpus)["rivals"] - 32,
        }
    if format < 5 and isinstance(model, Formula):
        return {**_glove_in_format_4(corpus, model), "step": "torch"}
    if format < 5 and type(model) is GloVe:
        return _glove_in_format_4(corpus, model)
    if format < 5:
        return FIXED_UP_TO_FORMAT_3.get(model.name, {})  # run.json's format 3 is of the same release as the plan's 4
    return {}


def _glove_in_format_4(corpus: Corpus, model: GloVe | Formula) -> dict[str, Any]:
    if model.has_rivals or not model.bias or model.solver == "adagrad":
        return {}
    decay = min(two_figures(0.6 * usual_decay(corpus)), 0.012)
    return {"rate": 0.04, "decay": decay} if model.solver == "sampled" else {"decay": decay}
