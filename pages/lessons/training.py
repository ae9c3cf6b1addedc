"""How a lesson gets its models: through the queue, and once for everyone."""

from collections.abc import Sequence
from typing import Any

from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.errors import WordlabError
from wordlab.engine.lessons import samples
from wordlab.engine.models.base import Model
from wordlab.engine.phrases import phrase
from wordlab.engine.storage.trained import Trained

from ..display import tasks
from ..shell.visitor import workspace


def allow(corpus: Corpus, models: Sequence[Model]) -> None:
    """Longer trainings are held to a visitor's limits, except on the usual text, where everyone shares them."""
    if not samples.is_usual(corpus):
        workspace().allow(corpus, models)


def trained(corpus: Corpus, name: str, **settings: Any) -> Trained:
    model = samples.brief(corpus, name, **settings)
    fitted = tasks.result_of(f"lesson {corpus.name} {model}", phrase("Training"), samples.trained, corpus, model)
    if fitted.failure:
        raise WordlabError("Its numbers grew too large for the computer. {advice}", advice=model.overflow)
    return fitted
