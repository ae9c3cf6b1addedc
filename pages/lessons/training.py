"""How a lesson gets its models: through the queue, and once for everyone."""

from typing import Any

from wordlab.engine.errors import WordlabError
from wordlab.engine.lessons import samples
from wordlab.engine.training.loop import Fitted

from ..widgets import tasks


def trained(corpus: str, name: str, **settings: Any) -> Fitted:
    model = samples.brief(corpus, name, **settings)
    fitted = tasks.result_of(f"lesson {corpus} {model}", "Training", samples.trained, corpus, model)
    if fitted is None:
        raise WordlabError(f"It overflowed. {model.overflow}")
    return fitted
