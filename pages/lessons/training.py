"""How a lesson gets its models: through the queue, and once for everyone."""

from typing import Any

from wordlab.engine.corpus.corpus import Corpus
from wordlab.engine.errors import WordlabError
from wordlab.engine.lessons import samples
from wordlab.engine.storage.trained import Trained

from ..display import tasks


def trained(corpus: Corpus, name: str, **settings: Any) -> Trained:
    model = samples.brief(corpus, name, **settings)
    fitted = tasks.result_of(f"lesson {corpus.name} {model}", "Training", samples.trained, corpus, model)
    if fitted.failure:
        raise WordlabError(f"Its numbers grew too large for the computer. {model.overflow}")
    return fitted
